"""Tests the locking of compiled packages whose sources can be read without an engine."""

import pytest
import yaml

from envbuild.core.progress import Progress
from envbuild.host import Host
from envbuild.lock.built.prebuilt import find_prebuilt
from envbuild.lock.store import read_lock
from envbuild.machine.settings import load_settings
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.request import request_from_flags
from extensions import torch_extension
from serving import commit, make_wheel, served

TORCH = 'framework: torch==2.1.2\ntarget: {gpu: RTX 4090, driver: "535"}\npython: "3.10"\nas_of: 2024-01-31\n'
TAGS = "cp310-cp310-linux_x86_64"


@pytest.fixture
def locked(envbuild, write, tmp_path):
    def run(text, *flags):
        ran = envbuild(
            "lock", write("p.yaml", TORCH + text), "--json", *flags, env={"DOCKER_HOST": "unix:///no/engine"}
        )
        return read_lock(tmp_path / "p.lock.yaml"), ran

    return run


def test_a_known_package_is_locked_as_source_with_dated_tools_when_its_wheels_are_unreachable(locked):
    lock, ran = locked("packages: [torch-scatter==2.1.2, numpy==1.25.2]")
    (extension,) = lock.extensions
    assert (extension.package.version, extension.cuda, len(extension.package.sha256)) == ("2.1.2", True, 1)
    tools = {tool.name: tool.version for tool in extension.tools}
    assert (tools["setuptools"], tools["numpy"], "torch" in tools) == ("69.0.3", "1.25.2", False)
    assert lock.conda["toolchain"].version_of("cuda-nvcc-impl").startswith("12.1.")
    assert extension.prebuilt == "unreachable"
    assert ran.causes()[0] == "compiled-from-source"
    assert "`wheel_mirror`" in ran.json["findings"][0]["fix"]


def test_the_prebuilt_wheel_for_this_torch_cuda_python_and_abi_is_preferred(locked, write, tmp_path):
    pyg = tmp_path / "site/data.pyg.org/whl"
    flash = tmp_path / "site/github.com/Dao-AILab/flash-attention"
    wheels = [
        make_wheel(pyg / "files", "torch_scatter", "2.1.2+pt21cu121", tags=tags)
        for tags in (TAGS.replace("310", "39"), TAGS)
    ]
    write(
        "site/data.pyg.org/whl/torch-2.1.0+cu121.html",
        "".join(f'<a href="files/{wheel.name}">x</a>' for wheel in wheels),
    )
    for abi in ("TRUE", "FALSE"):
        make_wheel(
            flash / "releases/download/v2.5.0", "flash_attn", f"2.5.0+cu122torch2.1cxx11abi{abi}", tags=TAGS
        )
    with served(tmp_path / "site") as url:
        lock, ran = locked(
            "extensions: [torch-scatter==2.1.2, flash-attn==2.5.0, torch-cluster]", "--wheel-mirror", url
        )
    prebuilt = {wheel.name: wheel for wheel in lock.wheels if wheel.prebuilt}
    assert prebuilt["torch-scatter"].url == f"https://data.pyg.org/whl/files/{wheels[1].name}"
    assert prebuilt["flash-attn"].version == "2.5.0+cu122torch2.1cxx11abifalse"
    assert all(wheel.sha256 for wheel in prebuilt.values())
    assert "einops" in {wheel.name for wheel in lock.wheels}
    assert [(entry.package.name, entry.prebuilt) for entry in lock.extensions] == [
        ("torch-cluster", "no-match")
    ]
    (note,) = [finding for finding in ran.json["findings"] if finding["cause"] == "compiled-from-source"]
    assert "torch-cluster 1.6.3" in note["message"]


def test_a_repository_is_locked_under_its_real_name_with_its_requirements(locked, tmp_path):
    files = torch_extension("lab_kernels", requires="['six']")
    revision = commit(tmp_path / "Kernels", {f"bindings/torch/{name}": text for name, text in files.items()})
    commit(
        tmp_path / "LongName", {"setup.py": "from setuptools import setup\nsetup(name='short', version='2')"}
    )
    entry = {"git": (tmp_path / "Kernels").as_uri(), "subdirectory": "bindings/torch", "env": {"FP16": "1"}}
    lock, _ = locked(
        yaml.safe_dump({"extensions": [entry], "packages": [f"git+{(tmp_path / 'LongName').as_uri()}"]})
    )
    (extension,) = lock.extensions
    assert (extension.package.name, extension.package.git.commit, extension.env) == (
        "lab-kernels",
        revision,
        {"FP16": "1"},
    )
    assert {"six", "short"} <= {wheel.name for wheel in lock.wheels}


def test_cuda_11_takes_nvcc_from_the_devel_image(lock, write, tmp_path):
    for name, text in torch_extension("ops").items():
        write(f"code/{name}", text)
    lock(TORCH.replace("2.1.2", "2.0.1") + "source: {path: code}\nextensions: [{path: .}]")
    result = read_lock(tmp_path / "p.lock.yaml")
    assert result.nvcc_image == "nvidia/cuda:11.8.0-devel-ubuntu22.04"
    assert result.conda["toolchain"].version_of("gxx_linux-64").startswith("10.")


def test_a_folder_without_a_setup_script_is_named(envbuild, write):
    write("code/ops/kernel.cu", "")
    write("p.yaml", f"{TORCH}source: {{path: code}}\nextensions: [{{path: ops}}]")
    assert "/src/ops has no setup.py" in envbuild("lock", "p.yaml", status=2).err


def test_constraints_bound_the_build_tools(locked):
    lock, _ = locked("packages: [torch-scatter==2.1.2]\nconstraints: [wheel<0.41]")
    assert {tool.name: tool.version for tool in lock.extensions[0].tools}["wheel"] == "0.40.0"


def test_a_listed_package_is_compiled_though_it_has_a_wheel_unless_that_takes_hours(locked):
    lock, _ = locked("extensions: [pycocotools==2.0.7, xformers, six]")
    assert [entry.package.name for entry in lock.extensions] == ["pycocotools"]
    assert {"xformers", "six"} <= {wheel.name for wheel in lock.wheels if not wheel.sdist}


def test_a_new_dependency_of_a_path_extension_is_locked(locked, write):
    profile = "source: {path: code}\nextensions: [{path: ops}]"
    for name in ("six", "idna"):
        write("code/ops/pyproject.toml", f"[project]\nname = 'ops'\nversion = '1'\ndependencies = ['{name}']")
        lock, _ = locked(profile)
        assert {"six", "idna"} & lock.versions.keys() == {name}


@pytest.mark.parametrize(("version", "is_prebuilt"), [("2.7.4.post1", True), ("2.8.3", False)])
def test_a_prebuilt_wheel_with_the_wrong_cxx_abi_is_passed_over(tmp_path, version, is_prebuilt):
    release = tmp_path / f"site/github.com/Dao-AILab/flash-attention/releases/download/v{version}"
    make_wheel(release, "flash_attn", f"{version}+cu12torch2.6cxx11abiFALSE", tags=TAGS)
    request = request_from_flags("torch==2.6.0+cu124", Host(), python="3.10")
    with served(tmp_path / "site") as url:
        settings = load_settings({"wheel_mirror": url})
        prebuilt = find_prebuilt(
            "flash-attn", version, plan_for(request, choose(request).stack), settings, Progress()
        )
    assert (prebuilt != "no-match") is is_prebuilt
