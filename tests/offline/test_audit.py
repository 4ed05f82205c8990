"""The audit's judgement, on made-up environments. It meets real files in tests/wheels and tests/containers."""

import os
import struct
import zipfile

import pytest

from binaries import fatbin, library
from envbuild.catalog.gpu_names import cards_named
from envbuild.checks.audit.container import admits
from envbuild.checks.audit.evidence import Library, Load, Survey, Trials
from envbuild.checks.audit.judge import Evidence, judge
from envbuild.checks.audit.linkage import duplicated
from envbuild.checks.audit.path import audit_path
from envbuild.core.errors import InputError
from envbuild.core.findings import verdict
from envbuild.core.platforms import Platform
from envbuild.host import Host
from envbuild.probe.fatbin import MARK

SITE = "env/lib/python3.10/site-packages"
ALL = library(fatbin("sm_50", "sm_60", "sm_70", "sm_80", "sm_90", "compute_90@8.3"))
CUDNN_PARTS = "graph ops cnn adv heuristic engines_precompiled engines_runtime_compiled"
SONAMES = "cudart.so.12 cublas.so.12 cublasLt.so.12 cufft.so.11 cusolver.so.11 cusparse.so.12 cupti.so.12"
OF_11_8 = "cuda>=11.8 brand=tesla,driver>=470,driver<471 brand=geforce,driver>=515,driver<516"


@pytest.fixture
def audit(tmp_path):
    """Return a function that gives the findings for a path."""

    def run(gpu="v100", driver="550", path="env"):
        return audit_path(tmp_path / path, Host.named([gpu], driver), None).findings

    return run


def causes(findings, *severities):
    return [finding.cause for finding in findings if not severities or finding.severity in severities]


def write_wheel(path, files):
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)


@pytest.fixture
def jax(write):
    """Write a complete conda-style environment of JAX 0.4.30."""
    for name in ("jaxlib-0.4.30", "jax_cuda12_plugin-0.4.30", "jax_cuda12_pjrt-0.4.30"):
        write(f"{SITE}/{name}.dist-info/METADATA", "")
    write(f"{SITE}/nvidia_cuda_nvcc_cu12-12.4.131.dist-info/METADATA", "")
    write(f"{SITE}/nvidia/cuda_nvcc/bin/ptxas", f"#!/bin/sh\ntouch {write('x', '').parent}/ran").chmod(0o755)
    write(f"{SITE}/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc", "")
    write(f"{SITE}/jax_plugins/xla_cuda12/xla_cuda_plugin.so", ALL)
    for name in [*SONAMES.split(), "cudnn.so.9", *(f"cudnn_{part}.so.9" for part in CUDNN_PARTS.split())]:
        write(f"env/lib/lib{name}", ALL)


def test_a_complete_environment_has_no_known_obstacle_and_nothing_in_it_runs(jax, audit, envbuild, tmp_path):
    assert audit() == []
    output = envbuild("audit", "--path", "env", "--gpu", "v100", "--driver", "550").out
    row = next(line for line in output.splitlines() if line.startswith("libcudnn_ops"))
    assert row.split()[1:] == ["*", "-", *["yes"] * 8, "PTX", "PTX"]
    assert output.endswith("Verdict: ok (no known obstacle)\n")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("name", "severity"), [("cudnn_ops.so.9", "error"), ("cufft.so.11", "warning")])
def test_each_file_is_judged_alone_and_by_its_role(jax, audit, write, name, severity):
    write(f"env/lib/lib{name}", library(fatbin("sm_75"), fatbin("sm_80")))
    (finding,) = audit()
    assert (finding.cause, finding.severity) == ("gpu-too-old", severity)
    assert f"lib{name}, only for sm_75, sm_80" in finding.message


@pytest.mark.parametrize(
    ("targets", "gpu", "driver", "outcome", "expected"),
    [
        ("sm_80", "8.6", "550", "ok", []),
        ("sm_86", "8.0", "550", "fail", ["gpu-too-old"]),
        ("sm_70 sm_75", "8.0", "550", "fail", ["gpu-too-new"]),
        ("compute_70@8.4", "8.0", "550", "warning", ["gpu-too-new"]),
        ("compute_70@8.5", "8.0", "550", "fail", ["compiler-too-new"]),
        ("compute_70@12.0", "8.0", "550", "fail", ["compiler-too-new"]),
        ("sm_100f", "10.3", "580", "ok", []),
        ("sm_100a", "10.3", "580", "fail", ["gpu-too-new"]),
        ("compute_90a@8.0 compute_100f@8.8", "12.0", "580", "fail", ["gpu-too-new"]),
    ],
)
def test_which_code_reaches_which_gpu(audit, tmp_path, targets, gpu, driver, outcome, expected):
    write_wheel(tmp_path / "ext.whl", {"ext/_C.so": library(fatbin(*targets.split()))})
    findings = audit(gpu, driver, path="ext.whl")
    assert (verdict(findings), causes(findings)) == (outcome, expected)


def test_a_framework_needs_the_driver_for_the_kernels_that_have_only_ptx(jax, audit, write):
    mostly_ptx = library(fatbin("sm_90"), *[fatbin("sm_80", "compute_90@8.5")] * 4)
    write("env/lib/libcublas.so.12", mostly_ptx)
    assert causes(audit("h100")) == []
    write(f"{SITE}/jax_plugins/xla_cuda12/xla_cuda_plugin.so", mostly_ptx)
    assert causes(audit("h100"), "error") == ["compiler-too-new"]
    assert causes(audit("h100", "555")) == []


def test_the_driver_and_ptxas_are_judged_too(jax, audit):
    assert causes(audit(driver="470"), "error") == ["driver-too-old"]
    assert any("ptxas 12.4" in finding.message for finding in audit("k80", "470"))


def test_a_cpu_only_framework(audit, write):
    write(f"{SITE}/torch-2.5.1+cpu.dist-info/METADATA", "")
    write(f"{SITE}/torch/lib/libtorch.so", library())
    assert causes(audit(), "error") == ["cpu-only-build"]


def test_a_second_framework_for_the_cpu_is_no_fault(jax, audit, envbuild, write):
    write(f"{SITE}/tensorflow_cpu-2.17.0.dist-info/METADATA", "")
    assert causes(audit()) == []
    envbuild("audit", "--path", "env", "--framework", "tensorflow", status=1)


def test_a_plugin_that_does_not_match_jaxlib(jax, audit, tmp_path):
    (tmp_path / SITE / "jax_cuda12_plugin-0.4.30.dist-info").rename(
        tmp_path / SITE / "jax_cuda12_plugin-0.4.28.dist-info"
    )
    (finding,) = audit()
    assert all(fact in finding.message for fact in ("jax-cuda12-plugin 0.4.28", "jaxlib 0.4.30"))
    assert [(remedy.action, remedy.value) for remedy in finding.remedies] == [
        ("constrain", "jax-cuda12-plugin==0.4.30")
    ]


def test_of_two_copies_only_the_winner_is_judged(jax, audit, write):
    write(f"{SITE}/other/libcublas.so.12", library(fatbin("sm_90")))
    (finding,) = audit()
    assert finding.cause == "library-duplicated"
    loaded, shadowed = (finding.message.index(f"{folder}/libcublas.so.12") for folder in ("env/lib", "other"))
    assert loaded < shadowed


@pytest.mark.parametrize(
    ("framework", "other", "expected"),
    [
        ("torch", "/usr/local/cuda-12.4/targets/x86_64-linux/lib", []),
        ("torch", "/opt/cuda/lib", []),
        ("torch", "/site/torch/lib", []),
        ("torch", "/opt/vendor/lib", ["library-duplicated"]),
        (None, "/opt/cuda/lib", ["library-duplicated"]),
    ],
)
def test_the_copies_that_envbuild_installs_are_no_finding(framework, other, expected):
    copies = [
        Library(path=f"{folder}/libcublas.so.12", size=len(folder))
        for folder in ("/site/nvidia/cublas/lib", other)
    ]
    survey = Survey(sites=["/site"], packages={}, libraries=copies, framework=framework)
    trials = Trials(loads=[Load(name="libcublas.so.12", path=copies[0].path)])
    assert causes(duplicated(survey, trials)) == expected


def test_a_wheel_is_not_failed_for_a_wrapper_that_comes_with_its_library(audit, tmp_path):
    wrapper = {"nvidia/cufft/lib/libcufftw.so.11": library(fatbin("sm_52"))}
    write_wheel(tmp_path / "both.whl", {"nvidia/cufft/lib/libcufft.so.11": ALL, **wrapper})
    write_wheel(tmp_path / "alone.whl", wrapper)
    assert verdict(audit("h100", path="both.whl")) == "ok"
    assert verdict(audit("k80", "470", path="both.whl")) == "fail"
    assert verdict(audit("h100", path="alone.whl")) == "fail"


@pytest.mark.parametrize(
    ("platform", "expected"), [(Platform.AMD64, ["wrong-platform"]), (Platform.ARM64, []), (None, [])]
)
def test_files_for_x86_64_fail_on_an_arm_machine(platform, expected):
    evidence = Evidence("image", Survey(sites=(), packages={}, libraries=()), [], Trials(), platform=platform)
    assert causes(judge(evidence, Host.named(["GH200"], "580")).findings, "error") == expected


@pytest.mark.parametrize(("gpu", "driver", "release"), [("v100", "470", "0.4.25"), ("k80", "470", "0.4.3")])
def test_a_refusal_offers_the_nearest_stack(jax, audit, gpu, driver, release):
    first = audit(gpu, driver)[0]
    assert [(remedy.key, remedy.value) for remedy in first.remedies] == [("framework", f"jax=={release}")]
    assert f"The nearest stack that fits is jax {release}" in first.fix


@pytest.mark.parametrize(("version", "warns"), [("12.9.1.4", True), ("12.6.4.1", False)])
def test_the_version_of_cublas_itself_decides_its_known_fault(jax, audit, tmp_path, version, warns):
    link = tmp_path / "env/lib/libcublas.so.12"
    link.symlink_to(link.rename(link.with_name(f"libcublas.so.{version}")))
    assert ("wrong-result" in causes(audit("b200", "580"), "warning")) is warns


def test_what_a_folder_lacks_the_machine_may_have(jax, audit, tmp_path):
    (tmp_path / "env/lib/libcudnn.so.9").unlink()
    findings = audit()
    assert (verdict(findings), causes(findings)) == ("unknown", ["library-missing"])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (ALL[:-30], "truncated"),
        (b"", "empty"),
        (b"version https://git-lfs.example.org/spec/v1" * 3, "not a 64-bit ELF"),
        (library(fatbin("sm_70"), MARK + struct.pack("<Q", 2**63)), "corrupt headers"),
    ],
    ids=["truncated", "empty", "text", "absurd size"],
)
def test_a_damaged_library_is_a_finding(jax, audit, write, content, words):
    write("env/lib/libcublas.so.12", content)
    (finding,) = audit()
    assert (finding.cause, finding.severity) == ("library-damaged", "error")
    assert words in finding.message


def test_loops_and_pipes_end_in_findings(jax, audit, tmp_path):
    (tmp_path / SITE / "again").symlink_to("..")
    (tmp_path / SITE / "libcudnn_x.so.9").symlink_to("libcudnn_x.so.9")
    os.mkfifo(tmp_path / SITE / "pipe.so")
    cufft = tmp_path / "env/lib/libcufft.so.11"
    cufft.unlink()
    cufft.symlink_to(cufft.name)
    assert causes(audit()) == ["library-missing", "library-damaged"]


def test_a_path_without_cuda_code_is_unknown(audit, write):
    write("env/notes.txt", "")
    assert verdict(audit()) == "unknown"


def test_what_is_no_wheel_or_folder_is_refused(audit, write):
    write("cut.whl", b"PK\x03\x04")
    with pytest.raises(InputError, match=r"cut\.whl is not a valid wheel"):
        audit(path="cut.whl")
    with pytest.raises(InputError, match="no folder or wheel"):
        audit(path="absent")


@pytest.mark.parametrize(
    ("requirement", "gpu", "driver", "starts"),
    [
        (OF_11_8, "k80", "470.82.01", True),
        (OF_11_8, "3090", "470.82.01", False),
        (OF_11_8, "3090", "515.65", True),
        (OF_11_8, "k80", "510", False),
        (OF_11_8, "3090", "550", True),
        (OF_11_8, "8.6", "470", True),
        ("CUDA>=11.3 driver>=450", "3090", "460", True),
        ("arch>=7.0,cuda>=10.0", "k80", "470", False),
        ("", "k80", "470", True),
        ("cuda>=x nonsense", "k80", "470", True),
    ],
)
def test_nvidia_require_cuda(requirement, gpu, driver, starts):
    assert admits(requirement, cards_named(gpu)[0], driver) is starts
