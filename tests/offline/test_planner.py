import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from envbuild import catalog
from envbuild.catalog.gpu_names import known_names
from envbuild.core.findings import verdict
from envbuild.core.platforms import Platform
from envbuild.host import Host
from envbuild.plan import advice
from envbuild.plan.choose import best_form, choose
from envbuild.plan.compat import needs_forward_compatibility
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import judge
from envbuild.plan.releases import UnknownReleaseError, offers
from envbuild.plan.request import Request, request_for
from envbuild.plan.rules import coverage
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.profile.schema import Profile


def request(framework, gpu=(), driver=None, **keys):
    target = {"gpu": [gpu] if isinstance(gpu, str) else list(gpu), "driver": driver}
    return request_for(Profile.model_validate({"framework": framework, "target": target, **keys}))


def plan(*arguments, **keys):
    asked = request(*arguments, **keys)
    return plan_for(asked, choose(asked).stack)


def causes(findings, severity):
    return [finding.cause for finding in findings if finding.severity == severity]


@pytest.mark.parametrize(
    ("sm", "machine_code", "ptx", "expected"),
    [
        (37, [35], [], "native"),
        (89, [80], [], "native"),
        (50, [52], [], "none"),
        (80, [86], [], "none"),
        (120, [100], [], "none"),
        (120, [90], [90], "ptx"),
        (75, [80], [80], "none"),
    ],
)
def test_machine_code_stays_within_a_major_and_ptx_goes_forward(sm, machine_code, ptx, expected):
    assert coverage(sm, machine_code, ptx) == expected


@pytest.mark.parametrize(
    ("framework", "gpu", "driver", "version", "build", "cuda", "cudnn"),
    [
        ("jax", "k80", "470.82.01", "0.4.3", "cuda11.cudnn82", "11.4", "8.2.4.15"),
        ("tensorflow", "k80", "470.82.01", "2.14.1", "cuda11.8", "11.8", "8.7.0.84"),
        ("torch", "k80", "470.82.01", "2.3.1", "cu118", "11.8", "8.7.0.84"),
        ("jax", "v100", "580", "0.12.1", "cuda12-plugin", "12.9", "9.10.2.21"),
        ("torch", "v100", "580", "2.14.1", "cu126", "12.6", "9.10.2.21"),
        ("tensorflow", "gtx 980", "550", "2.16.2", "cuda12.3", "12.4", "8.9.7.29"),
        ("jax", "h100", "580.65.06", "0.12.1", "cuda13-plugin", "13.0", "9.28.1.4"),
        ("torch", "5090", "570.86", "2.11.0", "cu128", "12.8", "9.19.0.56"),
        ("torch==1.12.1", "a100", "470", "1.12.1", "cu113", "11.3", "8.3.2"),
        ("torch==1.12.1+cu113", (), None, "1.12.1", "cu113", "11.3", "8.3.2"),
        ("jax[cuda12]==0.4.23", "3090", "550", "0.4.23", "cuda12-plugin", "12.3", "8.9.7.29"),
        # PyPI has jax-cuda12-plugin 0.4.22, but not the jax-cuda12-pjrt that it needs.
        ("jax[cuda12]==0.4.22", "3090", "550", "0.4.22", "cuda12.cudnn89", "12.3", "8.9.7.29"),
        ("tensorflow-gpu<2", "p100", "418", "1.15.5", "cuda10.0", "10.0", "7.6"),
    ],
)
def test_the_planner_chooses(framework, gpu, driver, version, build, cuda, cudnn):
    chosen = plan(framework, gpu, driver, as_of="2026-12-24")
    assert (chosen.framework.version, chosen.framework.build, chosen.cuda, chosen.cudnn) == (
        version,
        build,
        cuda,
        cudnn,
    )
    assert {"framework", "build", "python", "cuda", "cudnn", "base_image"} <= set(chosen.reasons)


def test_the_date_and_python_bound_the_release():
    assert plan("jax", as_of=datetime.date(2021, 6, 26)).framework.model_dump(
        include={"version", "binary"}
    ) == {
        "version": "0.2.16",
        "binary": "0.1.68",
    }
    assert plan("torch", python="3.8").framework.version == "2.4.1"
    assert plan("tensorflow==2.11.0", as_of="2020-01-01").python == "3.10"
    assert plan("jax", packages=["jax==0.2.14", "jaxlib==0.1.69+cuda110"]).framework.build == "cuda110"


def test_the_reason_for_an_arm_plan_names_the_gpu_or_the_machine():
    assert "GH200" in plan("jax", "gh200", "580").reasons["platform"]
    on_arm = Request("jax", host=Host(origin="this machine", machine=Platform.ARM64))
    assert "this machine" in plan_for(on_arm, choose(on_arm).stack).reasons["platform"]


def test_the_bounds_that_wheels_forget_are_added():
    assert plan("jax==0.4.23").bounds == ["numpy<2", "scipy<1.13"]
    assert plan("jax==0.4.24").bounds == ["numpy<2"]
    assert plan("jax==0.4.26").bounds == []


def test_the_base_is_the_smallest_that_serves():
    assert plan("jax==0.4.30", "3090", "550").base_image == "nvidia/cuda:12.4.1-base-ubuntu22.04"
    runtime = plan("tensorflow==2.11.0", "k80", "470")
    assert runtime.base_image == "nvidia/cuda:11.4.3-cudnn8-runtime-ubuntu20.04"
    assert runtime.toolkit_image == "nvidia/cuda:11.4.3-devel-ubuntu20.04"
    devel = plan("torch==2.5.1", ["3090", "h100"], "550", compilers=True)
    assert (devel.base_image, devel.apt) == ("nvidia/cuda:12.4.1-devel-ubuntu22.04", [])
    assert (devel.env["TORCH_CUDA_ARCH_LIST"], devel.env["CUDAARCHS"]) == ("8.6;9.0+PTX", "86;90")


def test_parallel_compilation_is_turned_off_only_where_xla_has_the_flag():
    assert "XLA_FLAGS" in plan("tensorflow==2.11.0", "k80", "470", cuda={"from": "conda"}).env
    assert "XLA_FLAGS" not in plan("tensorflow==2.11.0", "v100", "520", cuda={"from": "conda"}).env
    assert "XLA_FLAGS" not in plan("tensorflow==2.4.4", "k80", "470", cuda={"from": "conda"}).env


@pytest.mark.parametrize(
    ("framework", "cuda", "gpu", "driver", "errors", "warning"),
    [
        ("torch==2.1.0", "12.1", "v100", "470.182.03", ["driver-too-old"], None),
        ("torch==2.1.0", "12.1", "v100", "525.60.13", [], None),
        ("torch==2.0.1", "11.7", "t4", "450.51.06", ["driver-too-old"], None),
        ("torch==2.4.1", "11.8", "k80", "470", ["gpu-too-old"], None),
        ("torch==1.12.1", "10.2", "a100", "525", ["gpu-too-new"], None),
        ("torch==2.8.0", None, "1080", "550", [], "gpu-too-old"),
        ("torch==2.16.0", None, "v100", "580", ["gpu-too-old"], None),
        ("torch==2.5.1", "12.2", "3090", "535", [], "cuda-mismatch"),
        ("torch==2.0.1", None, "k80", "535", ["gpu-too-old"], None),
        ("torch==2.0.1", None, "4090", "470", ["driver-too-old"], None),
        ("torch==2.6.0.dev20241101", "12.6", "5090", "570", [], "gpu-too-new"),
        ("tensorflow==2.20.0", None, "5090", "580", ["gpu-too-new"], None),
        ("tensorflow==2.20.0", None, "b200", "580", [], "gpu-too-new"),
        ("tensorflow==2.11.0", None, "5090", "580", [], "gpu-too-new"),
        ("tensorflow==1.15.5", None, "a100", "535", ["gpu-too-new"], None),
        ("jax==0.4.30", None, "5090", "580", ["gpu-too-new"], None),
        ("jax==0.4.30", None, "h100", "580", [], None),
        ("jax==0.5.3", None, "5090", "580", [], "gpu-too-new"),
        ("tensorflow==2.11.0", None, "h100", "525", [], "gpu-too-new"),
        ("tensorflow==2.1.0", "10.2", "t4", "440", ["cuda-mismatch"], None),
        ("tensorflow==2.2.0", None, "Tesla K10", "470", [], "gpu-too-old"),
        ("jax==0.4.4", None, "k80", "470", ["gpu-too-old"], None),
        ("jax==0.3.15", "11.6", "v100", "470", [], "compiler-too-new"),
        ("jax==0.3.25", {"version": "11.4", "from": "image"}, "4090", "535", [], "gpu-too-new"),
        ("jax==0.3.25", "11.4", "4090", "535", [], "gpu-too-new"),
        ("jax==0.3.25", "11.8", "4090", "535", [], None),
        ("torch==2.6.0", None, "RTX 5090", "580", ["gpu-too-new"], None),
        ("torch==2.6.0", "11.8", "RTX 5090", "580", [], "gpu-too-new"),
        ("torch==2.7.1", None, "v100", "470", [], "driver-too-old"),
    ],
)
def test_check(framework, cuda, gpu, driver, errors, warning):
    findings = advice.check_request(request(framework, gpu, driver, cuda=cuda or {})).findings
    assert causes(findings, "error") == errors
    assert verdict(findings) == ("fail" if errors else "warning" if warning else "ok")
    assert warning is None or warning in causes(findings, "warning")


@pytest.mark.parametrize(
    ("image", "gpu", "driver", "error"),
    [
        ("11.2.2", "1080", "460", None),
        ("11.3.1", "1080", "460", None),
        ("11.3.1", "v100", "460", None),
        ("11.4.3", "v100", "460", "driver-too-old"),
        ("11.8.0", "v100", "470", None),
        ("11.8.0", "k80", "470", None),
        ("11.8.0", "v100", "510", "driver-too-old"),
        ("12.5.1", "3090", "550", "driver-too-old"),
        ("12.5.1", "a100", "550", None),
    ],
)
def test_the_base_images_own_demands_on_the_driver(image, gpu, driver, error):
    asked = request("torch==2.0.1", gpu, driver, base_image=f"nvidia/cuda:{image}-base-ubuntu22.04")
    assert causes(choose(asked).findings, "error") == ([error] if error else [])


@pytest.mark.parametrize(
    ("gpus", "driver", "needed"),
    [
        (["v100"], "470", True),
        (["v100"], "520", False),
        (["v100"], None, False),
        (["3090"], "470", False),
        (["v100", "3090"], "470", False),
        (["k80"], "470", False),
        ([], "470", False),
    ],
)
def test_only_a_data_center_target_with_an_older_driver_keeps_the_bases_libcuda(gpus, driver, needed):
    planned = plan("torch==2.0.1", base_image="nvidia/cuda:11.8.0-base-ubuntu22.04")
    assert needs_forward_compatibility(planned, Host.named(gpus, driver)) is needed


@pytest.mark.parametrize(
    ("gpu", "errors"), [("3090", ["driver-mismatch"]), ("k80", ["driver-mismatch"]), ("v100", [])]
)
def test_a_libcuda_that_was_kept_for_the_target_fails_on_other_gpus(gpu, errors):
    planned = plan("torch==2.0.1", "v100", "470", base_image="nvidia/cuda:11.8.0-base-ubuntu22.04")
    assert causes(judge(planned.stack(keeps_compat=True), Host.named([gpu], "470")), "error") == errors


@pytest.mark.parametrize(
    ("keys", "gpu", "driver", "changes"),
    [
        ({"framework": "torch==2.1.0", "cuda": "12.1"}, "k80", "470", {"cuda": "11.8"}),
        ({"framework": "torch==2.6.0"}, "5090", "580", {"framework": "torch==2.7.0"}),
        ({"framework": "torch==1.13.1"}, "4090", "535", {"framework": "torch==2.0.1"}),
        ({"framework": "jax==0.12.1", "cuda": "13.0"}, "b200", "590", {"cuda": "13.1"}),
        ({"framework": "tensorflow==2.3.0"}, "a100", "535", {"framework": "tensorflow==2.4.0"}),
        ({"framework": "tensorflow==2.10.0", "python": "3.11"}, "t4", "535", {"python": "3.10"}),
        ({"framework": "tensorflow==2.20.0", "python": "3.8"}, "t4", "570", {"python": "3.9"}),
        ({"framework": "tensorflow==2.1.0", "cuda": "10.2"}, "t4", "440", {"cuda": "10.1"}),
    ],
)
def test_the_remedy_of_a_finding_fixes_it(keys, gpu, driver, changes):
    first = advice.check_request(request(gpu=gpu, driver=driver, **keys)).findings[0]
    assert {remedy.key: remedy.value for remedy in first.remedies} == changes
    assert first.remedies[0].profile_line in first.fix
    after = advice.check_request(request(gpu=gpu, driver=driver, **keys | changes))
    assert after.fits
    assert first.message not in [finding.message for finding in after.findings]


def test_ptx_from_a_newer_toolkit_than_the_driver_is_an_error():
    stack = choose(request("tensorflow==2.20.0")).stack
    stack = replace(stack, build=stack.build.model_copy(update={"sm": (70,), "ptx": (70,)}))
    assert causes(judge(stack, Host.named(["a100"], "535")), "error") == ["compiler-too-new"]
    assert causes(judge(stack, Host.named(["a100"], "555")), "error") == []


def test_python_outside_the_range_is_an_error():
    assert causes(choose(request("tensorflow==2.10.0", python="3.11")).findings, "error") == [
        "wheel-unavailable"
    ]


def test_a_refusal_names_the_nearest_stack_and_the_driver_that_would_do():
    (error, *_) = advice.check_request(request("jax==0.4.30", "v100", "470.82.01")).findings
    assert "jax 0.4.25 with CUDA 11.8" in error.fix
    assert "driver 525.60.13" in error.fix
    stack, (error,) = advice.suggest(request("jax", "1080", "396.37"))
    assert stack is None
    assert "With driver 418.39" in error.fix


def test_mixed_gpus_are_judged_one_by_one():
    (error,) = [
        f for f in choose(request("torch==2.11.0", ["v100", "a100"], "580", cuda="13")).findings if f.blocks
    ]
    assert "V100" in error.message
    assert "A100" not in error.message


def test_an_ambiguous_name_asks_only_when_its_candidates_disagree():
    assert verdict(advice.check_request(request("tensorflow==2.16.2", "Titan X", "550")).findings) == "ok"
    assert verdict(advice.check_request(request("torch==2.16.0", "Titan X", "580")).findings) == "fail"
    findings = advice.check_request(request("tensorflow==2.17.1", "Titan X", "550")).findings
    assert (verdict(findings), findings[0].cause) == ("unknown", "ambiguous-gpu")


def test_a_release_beyond_the_catalog_is_unknown_and_needs_an_explicit_cuda():
    with pytest.raises(UnknownReleaseError, match=r"jax==9\.0"):
        plan("jax==9.0")
    beyond = plan("jax==9.0", "h100", "580", cuda="13.0")
    assert (beyond.framework.build, beyond.cudnn) == ("cuda13-plugin", None)
    assert verdict(judge(beyond.stack(), Host.named(["h100"], "580"))) == "unknown"
    assert verdict(judge(beyond.stack(), Host.named(["h100"], "550"))) == "fail"


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_every_release_can_be_planned(name):
    for release in FRAMEWORKS[name].releases():
        assert choose(request(f"{name}=={release.version}")).fits, release


@pytest.mark.parametrize("name", shipped_profiles())
def test_each_shipped_profile_fits_its_target(name):
    assert choose(request_for(load_profile(name).profile)).fits


drivers = st.none() | st.builds(
    "{}.{}".format,
    st.sampled_from(list(catalog.cuda().drivers)) | st.integers(380, 640),
    st.integers(10, 200),
)
names = st.sampled_from([*known_names(), "Titan X", "NVIDIA GeForce ...", "3.7", "sm_86"])
hosts = st.builds(Host.named, st.lists(names, max_size=2), drivers)


@given(hosts, st.sampled_from(list(FRAMEWORKS)))
def test_whatever_suggest_offers_passes_check_and_nothing_newer_does(host, framework):
    asked = Request(framework, host=host)
    stack, findings = advice.suggest(asked)
    newer = offers(asked)
    if stack is None:
        assert findings[0].blocks
    else:
        newer = newer[: [offer.version for offer in newer].index(stack.version)]
        pinned = replace(
            request(f"{framework}=={stack.version}", cuda=stack.cuda, python=stack.python), host=host
        )
        assert advice.check_request(pinned).fits
        planned = judge(plan_for(asked, stack).stack(), host)
        assert {finding.cause for finding in planned if finding.blocks} <= {"wrong-platform"}
    # The search skips releases; the three just above its answer are tried in full.
    assert not any(best_form(asked, offer).fits for offer in newer[-3:])
