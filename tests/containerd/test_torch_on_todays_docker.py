"""One PyTorch image with an extension, from its build to `prune`. The tests run in order."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
import requests

from bench import statuses
from extensions import WITHOUT_CUDA, torch_extension
from logins import LOOKS_FOR_A_LOGIN, SECRET
from rig.registry import local_registry
from serving import commit, make_sdist, make_wheel, served

# The smallest release that PyPI has for today's Pythons.
FRAMEWORK = """framework: torch==1.12.1
target: {{gpu: V100, driver: "440"}}
base_image: {base}
as_of: 2022-09-01
"""
PROJECT = """packages: [{packages}]
source: {{path: code}}
extensions: [{{path: ops}}]
smoke: {{entry: train.py}}
"""
PROFILE = FRAMEWORK + PROJECT
# No reading of these tells their requirements, so each is run for the lock.
SETUP = "setuptools.setup(name='{}', version='1.0', install_requires='labtools'.split(), ext_modules=[{}])\n"
MODULE = """#include <Python.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast", NULL, -1, NULL};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&module); }
"""


@pytest.fixture(scope="module")
def project(bench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    # Only running the script, with torch, tells its requirements.
    files = torch_extension("fast_ops", WITHOUT_CUDA, requires='["six"] if torch.__version__ else []')
    (folder / "code/ops").mkdir(parents=True)
    for name, text in files.items():
        (folder / "code/ops" / name).write_text(text)
    (folder / "code/train.py").write_text("import torch, fast_ops, six\nprint(fast_ops.name())\n")
    (folder / "p.yaml").write_text(PROFILE.format(base=bench.base, packages="idna, tqdm==4.64.0"))
    return folder


@pytest.fixture(scope="module")
def built(bench, project):
    return bench.build(project / "p.yaml")


def test_it_builds_with_buildx_unasked_and_passes(built):
    assert "] The framework and its libraries" in built.err
    assert "Step " not in built.err
    assert built.causes("error") == []
    for check in ("train-step", "extension fast-ops", "entry train.py"):
        assert f"passed  {check}" in built.err


def test_push_pull_and_export(bench, envbuild, project, built, tmp_path):
    """This comes before any edit, so that the image is neither built nor tested again."""
    profile = project / "p.yaml"
    with local_registry() as address:
        at = ("--registry", f"{address}/lab", "--json")
        (pushed,) = bench.build(profile, "--push", *at[:2]).json["images"]
        accepted = (
            "application/vnd.docker.distribution.manifest.v2+json, application/vnd.oci.image.manifest.v1+json"
        )
        manifest = requests.get(f"http://{address}/v2/lab/manifests/p", headers={"Accept": accepted}).json()
        # Podman refuses an image that mixes Docker's media types with OCI's.
        assert (
            len({"oci" in part["mediaType"] for part in [manifest, manifest["config"], *manifest["layers"]]})
            == 1
        )
        bench.api.remove_image(pushed["ref"])
        assert envbuild("pull", profile, *at).json["ref"] == pushed["ref"]
    assert statuses(envbuild("smoke", profile, "--only", "entry", "--json"))["entry train.py"] == "passed"
    envbuild("export", "archive", profile, "-o", "image.tar")
    with tarfile.open(tmp_path / "image.tar") as archive:
        assert json.load(archive.extractfile("manifest.json"))[0]["RepoTags"] == [pushed["ref"]]
    (tmp_path / "image.tar").unlink()


def test_the_image_has_the_extension_and_no_compiler(envbuild, project, built):
    script = "python /src/train.py; command -v gcc || ls /var/cache/envbuild || echo none"
    assert (
        envbuild("run", project / "p.yaml", "--gpus", "none", "--", "sh", "-c", script).out == "CPU\nnone\n"
    )


def test_hard_coded_cuda_is_rehearsed_on_the_cpu(envbuild, project, built, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "programs/torch_cuda.py", tmp_path)
    ran = envbuild("rehearse", project / "p.yaml", "--json", "--", "python", "torch_cuda.py")
    assert (ran.json["rehearsal"]["checkpoints"], ran.causes("warning")) == (
        ["runs/last.pt"],
        ["gpu-not-exercised"],
    )


def test_an_all_reduce_joins_two_processes(envbuild, project, built):
    ran = envbuild("smoke", project / "p.yaml", "--only", "all-reduce", "--json")
    assert ran.json["checks"][-1]["summary"] == "across 2 processes, with gloo"


def test_a_changed_lock_and_source_fetch_only_what_is_new_and_compile_nothing(bench, project, built):
    (project / "p.yaml").write_text(PROFILE.format(base=bench.base, packages="idna, tqdm==4.63.0"))
    (project / "code/train.py").write_text("import absent, torch, other\nraise SystemExit('started')\n")
    (project / "code/other.py").write_text("import also_absent\nimport third_absent\n")
    log = Path(bench.build(project / "p.yaml", "--no-verify").json["log"]).read_text()
    assert ("Prepared 1 package" in log, " + idna" in log, " + tqdm==4.63.0" in log) == (True, True, True)
    assert "Compiling with" not in log
    assert "setup script" not in log


def test_all_missing_imports_of_the_entry_are_reported_at_once(envbuild, project, built):
    ran = envbuild("smoke", project / "p.yaml", "--only", "entry", "--json", status=1)
    messages = [finding["message"] for finding in ran.json["findings"] if finding["severity"] == "error"]
    assert [text.split("'")[1] for text in messages] == ["absent", "also_absent", "third_absent"]


def test_a_broken_compiler_is_a_warning_where_eager_training_works(bench, envbuild, built, write, tmp_path):
    write("sitecustomize.py", "import torch\ntorch.jit.trace = None\n")
    command = ["--user=4321", "--volume", f"{tmp_path}/sitecustomize.py:/src/sitecustomize.py"]
    said = bench.run(built.json["images"][0]["ref"], "envbuild-smoke", "--only=jit", "--json", flags=command)
    assert [finding["cause"] for finding in json.loads(said)["findings"]] == [
        "compile-failed",
        "gpu-not-exercised",
    ]


def test_no_script_sees_a_login_when_it_is_described_or_built_or_in_setup(
    bench, envbuild, built, write, tmp_path
):
    """Only BuildKit takes a login. Its cache already has this framework and its compilers."""
    env = {"NETRC": str(write("netrc", f"machine 127.0.0.1 login me password {SECRET}\n"))}
    make_wheel(tmp_path / "site/labtools", "labtools", "1.0")
    make_sdist(tmp_path / "site/old", "old", "1.0", {"setup.py": LOOKS_FOR_A_LOGIN + SETUP.format("old", "")})
    commit(tmp_path / "lab", {"setup.py": LOOKS_FOR_A_LOGIN + SETUP.format("lab", "")}, day="2022-01-01")
    extension = "setuptools.Extension('fast', ['fast.c'])"
    write("code/ops/setup.py", LOOKS_FOR_A_LOGIN + SETUP.format("fast", extension))
    write("code/ops/fast.c", MODULE)
    write("code/look.py", LOOKS_FOR_A_LOGIN.replace(", setuptools", ""))
    with served(tmp_path / "site", login=f"me:{SECRET}") as url:
        profile = write(
            "logins.yaml",
            f"""{FRAMEWORK.format(base=bench.base)}
indexes: [{{url: '{url}', packages: [labtools, old]}}]
packages: ["lab @ git+{(tmp_path / "lab").as_uri()}"]
source: {{path: code}}
extensions: [{{path: ops}}]
setup: [python look.py]
""",
        )
        locking = envbuild("lock", profile, env=env)
        assert locking.err.count("Running the setup script") == 3
        image = bench.image(profile, env=env)
    frozen = bench.run(image, "sh", "-c", "python -c 'import fast, labtools' && pip freeze").splitlines()
    assert "old==1.0" in frozen


def test_doctor_measures_the_stores_disk(bench, envbuild):
    engine = envbuild("doctor", "--json").json["engine"]
    assert engine["free_gb"] == pytest.approx(shutil.disk_usage("/var/tmp").free / 1e9, abs=10)


def test_prune_leaves_the_base_and_none_of_its_steps_or_downloads(bench, envbuild, built, tmp_path):
    assert any(record["Type"] == "exec.cachemount" for record in bench.api.df()["BuildCache"])
    envbuild("prune", "--yes", env={"ENVBUILD_CACHE_DIR": str(tmp_path)})
    assert [image["RepoTags"] for image in bench.api.images()] == [[bench.base]]
    assert [
        record["Description"] for record in bench.api.df()["BuildCache"] if " exec " in record["Description"]
    ] == []
