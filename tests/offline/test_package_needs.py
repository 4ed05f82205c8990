"""Tests what packages need beyond their metadata, as the planner, `explain` and the audit see it."""

import importlib.util
import io
import json
import os
import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from binaries import fatbin
from envbuild.checks.audit.image import audit_image
from envbuild.checks.known_faults import known_faults
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.core.remedies import AddConda, AddPackage, Constrain
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.lock.store import beside, read_lock
from envbuild.machine.files import shipped
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.package_needs import library_conda_specs, library_wheels
from envbuild.plan.request import request_from_flags
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.render.context import Context
from envbuild.render.extension_files import add_build_files
from envbuild.render.layers import apt_layers
from envbuild.render.recipe import recipe_for
from envbuild.render.steps import SetVariables
from envbuild.render.support_files import PROBE


def planned(framework, **keys):
    request = request_from_flags(framework, Host(), **keys)
    return plan_for(request, choose(request).stack)


def remedies(log, **facts):
    return explain(io.BytesIO(log.encode()), KnownFacts(**facts)).findings[0].remedies


def shipped_lock(name):
    loaded = load_profile(name)
    return loaded.profile, read_lock(beside(loaded.path))


@pytest.mark.parametrize(
    ("framework", "keys", "package", "wheels", "conda"),
    [
        (
            "torch==1.11.0+cu113",
            {},
            "bitsandbytes==0.37.2",
            ["cuda-toolkit[cublas,curand,cusparse]==11.8.0"],
            [],
        ),
        (
            "torch==1.12.1+cu116",
            {},
            "torch-sparse==0.6.15+pt112cu116",
            ["cuda-toolkit[cusparse]==11.8.0"],
            [],
        ),
        ("torch==1.12.1+cu116", {}, "torch-sparse==0.6.16", [], []),
        ("torch==1.12.1+cu102", {}, "torch-sparse==0.6.15", [], ["cudatoolkit=10.2"]),
        ("torch==2.0.0+cu118", {}, "six==1", ["cuda-toolkit[nvrtc]==11.8.0"], []),
        ("torch==2.0.0+cu118", {"compilers": True}, "bitsandbytes==0.39.1", [], []),
        ("torch==2.0.0+cpu", {}, "bitsandbytes==0.39.1", [], []),
    ],
)
def test_a_library_that_nothing_brings_is_added(framework, keys, package, wheels, conda):
    plan = planned(framework, **keys)
    versions = dict(text.split("==") for text in (framework, package))
    assert (library_wheels(plan, versions), library_conda_specs(plan, versions)) == (wheels, conda)


@pytest.mark.parametrize(("framework", "gpu"), [("torch==1.13.1", "h100"), ("torch==2.0.0+cu117", "4090")])
def test_the_build_that_aborts_at_its_first_convolution_is_never_recommended(framework, gpu):
    findings = advice.check_request(request_from_flags(framework, Host.named([gpu], "535"))).findings
    assert [remedy.value for finding in findings for remedy in finding.remedies] == ["torch==2.0.1"]


@pytest.mark.parametrize(("build", "is_on_own_index"), [("cu118", True), ("cpu", False)])
def test_xformers_follows_only_a_cuda_build_to_pytorchs_index(build, is_on_own_index):
    index = FRAMEWORKS["torch"].own_index(planned(f"torch==2.4.1+{build}").stack())
    assert ("xformers" in index.companions) is is_on_own_index


def test_jaxlib_0_4_12_is_asked_for_by_the_name_under_which_it_was_published():
    stack = planned("jax==0.4.12", cuda="12").stack()
    assert "jaxlib==0.4.12+cuda12.cudnn89" in FRAMEWORKS["jax"].requirements(stack)


@pytest.mark.parametrize("framework", ["torch==1.13.1", "torch==2.10.0", "jax==0.4.30"])
def test_cuda_from_conda_needs_no_image_of_nvidias(framework):
    assert planned(framework).base_image.startswith("nvidia/cuda")
    assert planned(framework, cuda={"from": "conda"}).base_image == "ubuntu:22.04"


@pytest.mark.parametrize(("gpu", "apt"), [("H100", ["ibverbs-providers"]), ("RTX 4090", [])])
def test_an_image_for_a_cluster_gpu_has_what_nccl_opens_for_infiniband(gpu, apt):
    profile, lock = shipped_lock("cuda12-torch2.10")
    profile = profile.model_copy(update={"target": profile.target.model_copy(update={"gpu": [gpu]})})
    assert apt_layers(profile, lock)[1] == apt


def test_revive_gives_compilers_to_a_package_that_another_one_brought():
    profile, lock = shipped_lock("cuda12-torch2.10")
    deepspeed = lock.wheels[-1].model_copy(update={"name": "deepspeed", "version": "0.15.4"})
    faults = known_faults(lock.model_copy(update={"wheels": [*lock.wheels, deepspeed]}), profile)
    assert [fault.cause for fault in faults] == ["compiler-missing"]


@pytest.mark.parametrize(
    ("architectures", "value"), [([86, 89], "80"), ([75, 90, 103, 121], "90;100;120"), ([75], None)]
)
def test_flash_attention_is_told_the_targets_in_the_values_that_it_knows(architectures, value):
    spec = importlib.util.spec_from_file_location(
        "script", shipped("dockerfiles") / "scripts/build_environment.py"
    )
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    assert script.flash_attention_architectures(architectures).get("FLASH_ATTN_CUDA_ARCHS") == value


@pytest.mark.parametrize(
    ("library", "framework", "remedy"),
    [
        ("libcusparse.so.11", "torch==1.13.1", AddPackage("nvidia-cusparse-cu11")),
        ("libcusparse.so.10", "torch==1.12.1", AddConda("cudatoolkit=10.2")),
        ("libnvrtc.so", "torch==2.0.0+cu118", AddPackage("nvidia-cuda-nvrtc-cu11")),
        ("libnppicc.so.12", "torch==2.4.1", AddPackage("nvidia-npp-cu12")),
    ],
)
def test_explain_supplies_a_library_of_torchs_own_cuda(library, framework, remedy):
    log = (
        'Traceback (most recent call last):\n  File "/lib/site-packages/torch_sparse/__init__.py", line 1\n'
        f"    load()\nOSError: {library}: cannot open shared object file: No such file or directory"
    )
    assert remedies(log, framework=framework) == (remedy,)


def test_explain_advises_the_companion_that_a_shipped_lock_has():
    log = "RuntimeError: operator torchvision::nms does not exist"
    locks = [shipped_lock(name)[1] for name in shipped_profiles() if "torch" in name]
    assert locks
    for lock in locks:
        (remedy,) = remedies(log, framework=f"torch=={lock.plan.framework.version}")
        assert lock.versions["torchvision"] in Requirement(remedy.value).specifier
    log = "OSError: /lib/site-packages/torchaudio/lib/libtorchaudio.so: undefined symbol: _ZN3c105ErrorC2ENS"
    assert remedies(log, framework="torch==2.16.0") == (Constrain("torchaudio>=2.11.1"),)


def test_explain_offers_headless_opencv_where_apptainer_binds_the_hosts_libgl():
    log = (
        'Traceback (most recent call last):\n  File "/src/train.py", line 1, in <module>\n    import cv2\n'
        "ImportError: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.34' not found "
        "(required by /.singularity.d/libs/libGLdispatch.so.0)"
    )
    assert remedies(log, installed={"opencv-python": "4.8.0.76"})[0] == AddPackage(
        "opencv-python-headless==4.8.0.76", excluding="opencv-python"
    )


class LocalProbe:
    """Runs the real probe, and so the real loader, on a folder of packages."""

    name = "the folder"

    def __init__(self, site):
        self.env = {**os.environ, "PYTHONPATH": str(site), "LD_LIBRARY_PATH": ""}

    def ask(self, arguments):
        return json.loads(subprocess.check_output([sys.executable, "-S", PROBE, *arguments], env=self.env))


def test_the_audit_finds_what_a_package_opens_or_links_and_the_loader_lacks(write, tmp_path):
    site = tmp_path / "site-packages"

    def compile_library(path, *flags, code=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        command = ["gcc", "-shared", "-xc", "-", "-xnone", "-Wl,--no-as-needed", *flags, "-o", path]
        subprocess.run(command, input=code, text=True, check=True)
        return path

    def findings():
        audit = audit_image(LocalProbe(site), {}, Platform.AMD64, Host(), None, Progress())
        return {
            (finding.severity, *(remedy.value for remedy in finding.remedies))
            for finding in audit.findings
            if finding.cause == "library-missing"
        }

    kernels = f'__attribute__((section(".nv_fatbin"))) char code[] = {{{str(list(fatbin("sm_80")))[1:-1]}}};'
    compile_library(site / "torch/lib/libtorch_cuda.so", code=kernels)
    runtime = compile_library(site / "torch/lib/libcudart-e409450e.so.11.0", "-Wl,-soname,libcudart.so.11.0")
    cufft = compile_library(tmp_path / "toolkit/libcufft.so.10", "-Wl,-soname,libcufft.so.10")
    compile_library(site / "lab_ops/_C.so", runtime, cufft)
    for name in ("torch-1.13.1", "torch_sparse-0.6.15", "lab_ops-1.0"):
        write(f"site-packages/{name}.dist-info/RECORD", "")
    assert findings() == {("error", "nvidia-cusparse-cu11"), ("warning", "nvidia-cufft-cu11")}

    compile_library(site / "nvidia/cusparse/lib/libcusparse.so.11")
    compile_library(site / "nvidia/cufft/lib/libcufft.so.10")
    assert findings() == set()


def test_an_image_with_dali_asks_for_the_drivers_video_libraries():
    profile, lock = shipped_lock("cuda12-torch2.10")
    dali = lock.wheels[-1].model_copy(update={"name": "nvidia-dali-cuda120"})
    recipe = recipe_for("p", profile, lock.model_copy(update={"wheels": [*lock.wheels, dali]}))
    variables = next(step.variables for step in recipe.steps if isinstance(step, SetVariables))
    assert variables["NVIDIA_DRIVER_CAPABILITIES"] == "compute,utility,video"


@pytest.mark.parametrize(
    "log",
    [
        'simple_knn.cu(90): error: identifier "FLT_MAX" is undefined',
        "c++: fatal error: Killed signal terminated program cc1plus",
    ],
)
def test_a_variable_that_fixes_a_compile_reaches_the_extensions_build(log):
    profile, lock = shipped_lock("cuda12-torch2.10")
    remedy = remedies(log)[0]
    name = remedy.key.removeprefix("env.")
    profile = profile.model_copy(update={"env": {name: remedy.value, "MUJOCO_GL": "egl"}})
    files = Context()
    add_build_files(files, "build", lock, profile, "ops", ".", {}, [])
    assert json.loads(files.entries["build/job.json"])["env"] == {name: remedy.value}
