"""Tests the catalog's known faults, beyond whether a framework has code for a GPU."""

import pytest

from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.recipe import cuda_wheels
from envbuild.plan.request import request_from_flags


def asked(framework, gpu=None, driver=None, **keys):
    return request_from_flags(framework, Host.named([gpu] if gpu else [], driver), **keys)


@pytest.mark.parametrize("framework", ["tensorflow==1.15.5", "tensorflow==2.3.0", "torch==1.5.1"])
@pytest.mark.parametrize("gpu", ["a100", "3090", "h100"])
def test_cuda_10_is_ruled_out_from_ampere_on(framework, gpu):
    request = asked(framework, gpu, "535")
    choice = choose(request)
    assert not choice.fits
    assert "wrong numbers" in next(finding.message for finding in choice.findings if finding.blocks)
    assert advice.suggest(request)[0] is None
    assert v(advice.nearest_stack(choice.stack, request.host).cuda).major >= 11


def test_cuda_10_still_serves_turing_and_gives_way_to_a_later_build_of_the_same_release():
    assert choose(asked("tensorflow==1.15.5", "t4", "535")).fits
    assert choose(asked("jax==0.2.14", "a100", "535")).stack.cuda.startswith("11.")


@pytest.mark.parametrize(
    ("framework", "cuda", "gpu", "named"),
    [
        ("torch==1.12.1", "11.6", "4090", ["cuFFT", "NVRTC"]),
        ("torch==1.13.1", "11.7", "L4", ["cuFFT"]),
        ("tensorflow==2.11.0", "11.2", "h100", ["cuFFT"]),
        ("torch==2.0.1", "11.8", "4090", []),
        ("torch==1.12.1", "11.6", "3090", []),
        ("jax==0.12.1", "12.9", "b200", ["cuBLAS"]),
        ("jax==0.12.1", "13.0", "b300", ["cuBLAS"]),
        ("torch==2.10.0", "12.8", "b200", ["cuBLAS"]),
        ("torch==2.13.0", "13.0", "b200", []),
        ("jax==0.12.1", "13.1", "b200", []),
        ("jax==0.12.1", "12.9", "5090", []),
        ("jax==0.12.1", "12.9", "gtx 980", ["NCCL"]),
        ("torch==2.11.0", "12.6", "gtx 980", ["NCCL"]),
        ("torch==2.10.0", "12.6", "gtx 980", []),
        ("jax==0.12.1", "12.9", "1080", []),
    ],
)
def test_a_library_with_a_known_fault_warns(framework, cuda, gpu, named):
    choice = choose(asked(framework, gpu, "580", cuda=cuda))
    warnings = " ".join(finding.message for finding in choice.findings if finding.severity == "warning")
    assert choice.fits
    assert [name for name in ("cuBLAS", "cuFFT", "NCCL", "NVRTC") if name in warnings] == named


def test_the_planner_avoids_a_fault_where_a_form_lacks_it():
    assert choose(asked("torch==2.0.1", "4090", "535")).stack.build.name == "cu118"
    assert v(choose(asked("jax", "b200", "580")).stack.cuda) >= v("13.1")


@pytest.mark.parametrize(
    ("gpu", "nccl"), [("gtx 980", "nvidia-nccl-cu12<2.28"), ("1080", "nvidia-nccl-cu12")]
)
def test_an_older_framework_gets_an_nccl_with_code_for_the_gpu(gpu, nccl):
    request = asked("jax==0.4.30", gpu, "550")
    assert nccl in cuda_wheels(choose(request).stack, request.host)


@pytest.mark.parametrize(
    ("framework", "gpu", "driver", "is_needed"),
    [
        ("torch==2.2.0", "a100", "470", True),
        ("torch==2.0.1", "v100", "515", True),
        ("torch==2.2.0+cu118", "a100", "535", False),
        ("torch==2.2.0", "k80", "470", False),
        ("torch==1.13.1", "a100", "470", False),
    ],
)
def test_triton_gets_a_ptxas_whose_output_the_driver_loads(framework, gpu, driver, is_needed):
    request = asked(framework, gpu, driver)
    plan = plan_for(request, choose(request).stack)
    assert plan.env.get("TRITON_PTXAS_PATH") == ("/usr/local/cuda/bin/ptxas" if is_needed else None)
    assert cuda_wheels(plan.stack(), request.host) == (
        ["nvidia-cuda-nvcc-cu11==11.8.89"] if is_needed else []
    )


def own_index(framework, python):
    stack = choose(asked(framework, python=python)).stack
    return FRAMEWORKS[stack.framework].own_index(stack)


@pytest.mark.parametrize(
    ("torch", "name", "version", "tags"),
    [
        ("2.6.0+cu126", "torch", "2.6.0", "cp312-cp312-manylinux_2_28_x86_64"),
        ("2.6.0+cu126", "torchvision", "0.21.0", "cp312-cp312-linux_x86_64"),
        ("2.6.0+cu126", "torchaudio", "2.6.0", "cp312-cp312-linux_x86_64"),
        ("2.6.0+cpu", "torch", "2.6.0", "cp312-cp312-linux_x86_64"),
        ("2.7.1+cu118", "torchvision", "0.22.1", "cp312-cp312-manylinux_2_28_x86_64"),
        ("2.14.0+cu132", "torchaudio", "2.11.1", "py3-none-manylinux_2_28_x86_64"),
    ],
)
def test_the_names_of_files_on_pytorchs_index(torch, name, version, tags):
    build = torch.partition("+")[2]
    url = own_index(f"torch=={torch}", "3.12").url_of(name, f"{version}+{build}")
    assert url == f"{TORCH_INDEX}/{build}/{name}-{version}%2B{build}-{tags}.whl"


def test_the_name_of_a_file_on_jaxs_index():
    index = own_index("jax==0.2.16", "3.8")
    expected = f"{JAX_INDEX}/cuda111/jaxlib-0.1.68%2Bcuda111-cp38-none-manylinux2010_x86_64.whl"
    assert index.url_of("jaxlib", index.version) == expected


def test_torchaudio_before_0_10_has_one_wheel_for_every_build():
    assert own_index("torch==1.8.1+cu111", "3.8").companions == ("torchvision",)
    assert own_index("torch==1.10.0+cu111", "3.8").companions == ("torchvision", "torchaudio")
