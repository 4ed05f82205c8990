"""The shipped profiles, as far as they can be built from the package registries alone."""

from pathlib import Path

import pytest
from packaging.version import Version

from bench import require_catalogs_architectures, statuses
from command import K80

pytestmark = pytest.mark.slow

TWINS = Path(__file__).with_name("twins")
# Their source is on GitHub, which tests do not reach.
WITHOUT_SOURCE = "source: null\npatches: null\nsmoke: null\n"
KERNEL = (
    "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }\nint main() { twice<<<1, 1>>>(nullptr); }\n"
)


def failures(ran):
    return [finding["message"] for finding in ran.json["findings"] if finding["severity"] == "error"]


@pytest.mark.parametrize(
    "name", ["cuda12-jax0.12", "cuda13-jax0.12", "cuda12-tf2.22", "cuda12-torch2.10", "cuda13-torch2.16"]
)
def test_a_current_stack_builds_from_its_lock(large, envbuild, name):
    ran = large.build(name, "--locked", *large.stand_ins_for(name))
    assert "gpu-not-exercised" in ran.causes("warning")
    assert "passed  train-step" in ran.err
    audit = envbuild("audit", name, "--gpu", "h100", "--driver", "595", "--json")
    assert audit.json["verdict"] == "ok", audit.json["findings"]
    require_catalogs_architectures(audit, name)


@pytest.mark.parametrize(
    ("name", "more"),
    [("cuda11.8-jax0.4.23-zipnerf", ""), ("cuda12.4-jax0.4.30-owlvit", "exclude: [clip]")],
)
def test_a_storys_packages_work_together(large, write, name, more):
    profile = write("p.yaml", f"extends: {name}\n{WITHOUT_SOURCE}{more}")
    assert "saved and restored with flax and orbax" in large.build(profile, *large.stand_ins_for(name)).err


def test_the_zipnerf_twin_saves_a_checkpoint(large, write):
    profile = write("p.yaml", f"extends: {TWINS}/zipnerf.yaml\nbase_image: {large.base}\n{WITHOUT_SOURCE}")
    assert "saved and restored with flax\n" in large.build(profile).err


def test_the_trax_twin_passes_and_the_next_trax_is_caught(large, write):
    twin = f"extends: {TWINS}/trax.yaml\nbase_image: {large.base}\n"
    assert "passed  script trax_trainer.py" in large.build(write("good.yaml", twin)).err
    (message,) = failures(large.build(write("bad.yaml", f"{twin}packages: [trax==1.3.9]"), status=1))
    assert "after one step of Trax's trainer, the weights are on" in message


def test_the_k80_with_cuda_from_conda(large, envbuild):
    variant = (K80, "--cuda-from", "conda", "--base-image", large.base)
    large.build(*variant)
    audit = envbuild("audit", *variant, "--json").json
    assert audit["verdict"] == "ok"
    assert Version("8.1") <= Version(audit["found"]["cudnn"]) < Version("8.8")


def test_the_cpu_variant_has_the_same_framework_and_no_cuda(large):
    ran = large.build("cuda12-jax0.12", "--cpu", "--base-image", large.base)
    listed = large.run(ran.json["images"][0]["ref"], "python", "-m", "pip", "freeze")
    assert ran.json["verdict"] == "ok"
    assert "jax==0.12.1" in listed
    assert "nvidia" not in listed


def test_nvcc_compiles_for_the_target(large, write):
    write("code/twice.cu", KERNEL)
    profile = write(
        "p.yaml",
        f"""framework: jax==0.4.30
target: {{gpu: RTX 3090, driver: "550"}}
base_image: {large.base}
as_of: 2024-07-25
compilers: true
source: {{path: code}}
setup: ["nvcc -arch=sm_$CUDAARCHS -o twice twice.cu"]
""",
    )
    said = large.run(large.image(profile), "sh", "-c", "echo $TORCH_CUDA_ARCH_LIST; grep -c sm_86 /src/twice")
    architectures, mentions = said.split()
    assert (architectures, int(mentions) > 0) == ("8.6+PTX", True)


def test_the_smoke_test_runs_under_python_3_7(large, envbuild, write):
    keys = f"framework: tensorflow==1.15.5\ncuda: none\nas_of: 2021-01-10\nbase_image: {large.base}"
    ran = envbuild("smoke", "--image", large.image(write("p.yaml", keys)), "--json")
    assert ran.json["checks"][0]["details"]["python"].startswith("3.7.")
    assert {statuses(ran)[name] for name in ("jit", "convolution", "train-step", "checkpoint")} == {"passed"}
