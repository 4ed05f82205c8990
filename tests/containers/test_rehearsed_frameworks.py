"""The programs in tests/programs, on the oldest and the newest releases. Other tests rehearse those between."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PROGRAMS = Path(__file__).parents[1] / "programs"
SAVES = {
    "accelerate_epochs": "saved/model.safetensors",
    "fabric_and_accelerate": "last.pt",
    "flax_optim": "checkpoint",
    "jax_by_hand": "params.pkl",
    "jax_on_cuda": "params.pkl",
    "jax_optax": "saved",
    "keras_fit": "best.weights.h5",
    "lightning_trainer": "saved/last.ckpt",
    "tensorflow_queries": "saved",
    "tensorflow_session": "saved/model",
    "tensorflow_tape": "saved/ckpt-1",
    "torch_by_hand": "weights.pt",
    "torch_cuda": "runs/last.pt",
    "torch_idioms": "last.pt",
    "torch_distributed": "last.pt",
    "torch_unusual": "model.pt",
    "transformers_trainer": "saved/checkpoint-5",
}
STACKS = {
    "framework: torch==1.4.0\npython: '3.7'\nas_of: 2020-03-01": (
        "torch_cuda torch_idioms torch_by_hand torch_idle"
    ),
    "framework: torch==2.13.0\npackages: [lightning, transformers, accelerate, wandb]": (
        "torch_cuda torch_distributed lightning_trainer transformers_trainer "
        "accelerate_epochs torch_unusual torch_idioms fabric_and_accelerate"
    ),
    "framework: tensorflow==1.15.5\ncuda: none\nas_of: 2021-01-10\npackages: [keras==2.2.5]": (
        "tensorflow_session keras_fit keras_idle"
    ),
    "framework: tensorflow\ncuda: none": "tensorflow_tape tensorflow_queries keras_fit",
    "framework: jax\ncuda: none\npackages: [optax, orbax-checkpoint]": (
        "jax_by_hand jax_on_cuda jax_optax jax_idle"
    ),
    "framework: jax==0.2.26\ncuda: none\npython: '3.9'\nas_of: 2021-12-31\nconda: [jaxlib=0.1.75]\n"
    "packages: [jaxlib==0.1.75, flax==0.3.6]": "flax_optim",
}


@pytest.mark.parametrize(("keys", "programs"), STACKS.items(), ids=STACKS.values())
def test_each_program_reaches_its_checkpoint(large, envbuild, write, tmp_path, keys, programs):
    large.image(write("envbuild.yaml", f"{keys}\nbase_image: {large.base}\n"))
    for program in programs.split():
        shutil.copy(PROGRAMS / f"{program}.py", tmp_path)
        if program.endswith("_idle"):
            report = envbuild("rehearse", "--json", "--", "python", f"{program}.py", status=1).json
            assert "no-training-seen" in [finding["cause"] for finding in report["findings"]]
            assert report["rehearsal"]["checkpoints"] == []
            continue
        launcher = (
            ["torchrun", "--standalone", "--nproc_per_node=8"] if "distributed" in program else ["python"]
        )
        seen = envbuild("rehearse", "--json", "--", *launcher, f"{program}.py").json["rehearsal"]
        assert (seen["reached"], seen["checkpoints"]) == ("checkpoint", [SAVES[program]])
