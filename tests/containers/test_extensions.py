"""Extensions compiled for a GPU that is not there, one for each trap, and the audit's proof."""

from pathlib import Path

import pytest

from extensions import CYTHON, WITH_CUDA, WITHOUT_CUDA, torch_extension

FOR_A_4090 = 'framework: torch==2.1.2\ntarget: {gpu: RTX 4090, driver: "535"}\nas_of: 2024-01-31\n'
INSISTS_ON_A_GPU = "assert torch.cuda.is_available() and torch.cuda.get_device_capability() == (8, 9)"
ONLY_IF_TOLD = f'{WITH_CUDA} if os.environ.get("WITH_KERNELS") else {WITHOUT_CUDA}'
OF_ANOTHER_TORCH = {"declarations": "namespace c10 { void gone(); }", "calls": "c10::gone();"}


@pytest.fixture
def extension(write):
    def add(name, files):
        for path, text in files.items():
            write(f"code/{name}/{path}", text)

    return add


@pytest.fixture
def build(bench, write):
    def run(extensions, more="", status=0):
        keys = f"base_image: {bench.base}\nsource: {{path: code}}\nextensions: {extensions}\n{more}"
        return bench.build(write("p.yaml", FOR_A_4090 + keys), "--no-verify", status=status)

    return run


def test_a_cython_module_is_compiled_with_its_patch_and_found_in_place(bench, small, extension):
    extension("align", CYTHON)
    patch = "patches: [{file: align/core.pyx, replace: 2 *, with: 3 *}]"
    image = bench.image(small(f"source: {{path: code}}\nextensions: [{{path: align}}]\n{patch}"))
    script = (
        "python -c 'import align; print(align.twice(2))'; ls /opt/python/bin/cython /usr/bin/gcc 2>&- || true"
    )
    assert bench.run(image, "sh", "-c", script) == "6\n"


@pytest.mark.slow
def test_cuda_is_compiled_for_the_target_once_and_the_gpu_is_only_pretended(
    bench, envbuild, build, extension, write
):
    extension("insists", torch_extension("insists", before=INSISTS_ON_A_GPU))
    image = build("[{path: insists}]").json["images"][0]["ref"]
    script = "import shutil, torch, insists; print(torch.cuda.is_available(), shutil.which('nvcc'))"
    assert bench.run(image, "python", "-c", script) == "False None\n"
    audit = envbuild("audit", "p.yaml", "--json").json
    assert [library["machine_code"] for library in audit["libraries"] if "insists" in library["name"]] == [
        ["sm_89"]
    ]
    assert envbuild("audit", "p.yaml", "--gpu", "v100", "--json", status=1).causes("error") == ["gpu-too-old"]
    write("code/train.py", "# An edit.")
    assert "Compiling with" not in Path(build("[{path: insists}]", "packages: [six]").json["log"]).read_text()


@pytest.mark.slow
def test_the_audit_fails_a_silent_cpu_build_and_a_missing_symbol(envbuild, build, extension):
    extension("shy", torch_extension("shy", ONLY_IF_TOLD))
    extension("stale", torch_extension("stale", WITHOUT_CUDA, **OF_ANOTHER_TORCH))
    build("[{path: shy}, {path: stale}]")
    assert sorted(envbuild("audit", "p.yaml", "--json", status=1).causes("error")) == [
        "abi-mismatch",
        "cpu-only-build",
    ]
    assert envbuild("smoke", "p.yaml", "--only=extension", "--json", status=1).causes("error") == [
        "abi-mismatch"
    ]
    build("[{path: shy, env: {WITH_KERNELS: 1}}]")
    envbuild("audit", "p.yaml")


@pytest.mark.slow
def test_a_failed_compile_shows_its_first_error_and_a_remedy(build, extension):
    extension("broken", torch_extension("broken", declarations="#include <THC/THC.h>"))
    error = build("[{path: broken}]", status=3).json["error"]
    assert "fatal error: THC/THC.h" in error["message"].partition("The first error:\n")[2].splitlines()[0]
    assert "torch<1.11" in error["fix"]
