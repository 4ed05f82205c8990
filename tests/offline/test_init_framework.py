"""The framework that computes the gradients gets the GPU."""

from functools import partial

import pytest

import adopting
from adopting import MAIN
from envbuild.adopt.options import InitOptions
from envbuild.commands.init import initialize
from envbuild.host import Host

KERAS = "import keras\nkeras.Sequential().fit(x)"


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path, gpu="a100", driver="550", day="2024-09-01")


def project(training, helper):
    """Return a project whose helper modules outnumber its training script."""
    helpers = {f"helper{number}.py": helper for number in range(4)}
    return {"train.py": f"import helper0, helper1, helper2, helper3\n{training}{MAIN}", **helpers}


@pytest.mark.parametrize(
    ("training", "helper", "framework"),
    [
        ("import jax\njax.value_and_grad(f)", "import torch\ntorch.utils.data.DataLoader(x)", "jax"),
        ("from jax import grad as g\ng(f)", "import torch.nn as nn\nnn.Linear(1, 1)", "jax"),
        ("from flax import nnx\nnnx.grad(f)", "import tensorflow as tf\ntf.data.Dataset", "jax"),
        ("import equinox as eqx\n@eqx.filter_value_and_grad\ndef f(): pass", "import torch", "jax"),
        ("import flax.linen as nn\nnn.Dense(1)", "import torch  # loss.backward()", "jax"),
        ("import jax", "from torch.utils.data import Dataset", "jax"),
        ("import torch\nloss.backward()", "import tensorflow as tf\ntf.summary.scalar", "torch"),
        ("import lightning as L\nL.Trainer().fit(m)", "import jax.numpy", "torch"),
        ("from transformers import Trainer\nTrainer().train()", "import tensorflow", "torch"),
        ("import tensorflow as tf\ntf.GradientTape()", "import torch", "tensorflow"),
        ("from tensorflow import keras\nkeras.Model().fit(x)", "import torch", "tensorflow"),
        (KERAS, "import torch", "tensorflow"),
    ],
)
def test_imports_for_data_and_logs_do_not_outvote_the_gradients(adopt, training, helper, framework):
    got = adopt(project(training, helper))
    assert (got.draft.plan.framework.name, got.messages("wrong-device")) == (framework, "")
    assert got.draft.plan.cuda


@pytest.mark.parametrize(
    ("files", "options", "backend"),
    [
        ({"train.py": f"import os, tensorflow\nos.environ['KERAS_BACKEND'] = 'jax'\n{KERAS}"}, {}, "jax"),
        ({"train.py": KERAS, "README.md": "export KERAS_BACKEND=torch"}, {}, "torch"),
        ({"train.py": KERAS, "requirements.txt": "keras\njax[cuda12]"}, {}, "jax"),
        ({"train.py": KERAS}, {"framework": "jax"}, "jax"),
        ({"train.py": KERAS}, {}, None),
        ({"train.py": KERAS, "requirements.txt": "keras==2.3.1\ntorch"}, {}, None),
    ],
)
def test_keras_trains_with_its_backend(adopt, files, options, backend):
    got = adopt(files, **options)
    assert got.draft.plan.framework.name == (backend or "tensorflow")
    assert got.profile.env.get("KERAS_BACKEND") == backend


@pytest.mark.parametrize("helper", ["import torch\nloss.backward()", "import torch\nencoder.to('cuda')"])
def test_two_frameworks_that_need_the_gpu_are_refused_until_one_is_chosen(adopt, tmp_path, helper):
    files = project("import jax\njax.grad(f)", helper)
    chosen = adopt(files, framework="jax")
    assert chosen.severities("wrong-device") == ["warning"]
    draft = initialize(
        str(tmp_path / "repo"), InitOptions(Host.named(["a100"], "550")), tmp_path / "new.yaml"
    )
    assert [(finding.cause, finding.severity) for finding in draft.findings] == [("wrong-device", "error")]
    assert not (tmp_path / "new.yaml").exists()
    assert initialize(str(tmp_path / "repo"), InitOptions(Host(), cpu=True), None).plan


def test_a_framework_that_is_only_loaded_on_demand_does_not_stop_init(adopt):
    training = f"import jax\njax.grad(f)\ndef score(): import fid{MAIN}"
    got = adopt({"train.py": training, "fid.py": "import torch\nnet.cuda()"})
    assert got.draft.plan.framework.name == "jax"
    assert got.severities("wrong-device") == ["warning"]


def test_a_library_for_several_frameworks_counts_only_with_what_it_loads(adopt):
    files = {
        "train.py": f"import torch, library\nloss.backward(){MAIN}",
        "library/__init__.py": "def __getattr__(name): return importlib.import_module(name, globals()['__name__'])",
        "library/trainer_tf.py": "import tensorflow as tf\ntf.GradientTape()",
    }
    got = adopt(files)
    assert (got.draft.plan.framework.name, got.messages("wrong-device")) == ("torch", "")


def test_a_frozen_environment_keeps_the_framework_that_has_cuda(write, tmp_path):
    packages = "env/lib/python3.10/site-packages"
    write("env/pyvenv.cfg", "version = 3.10.12")
    write(f"{packages}/torch/version.py", "cuda = '12.1'")
    for name, version in {"torch": "2.4.0", "jax": "0.4.30", "jaxlib": "0.4.30"}.items():
        write(f"{packages}/{name}-{version}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n")
    draft = initialize(None, InitOptions(Host(), environment=tmp_path / "env"), None)
    assert (draft.plan.framework.name, draft.plan.cuda) == ("torch", "12.1")
