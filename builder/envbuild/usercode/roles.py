"""Reads what a module does with each framework: computing gradients, using the GPU or defining a model."""

import ast
import re
from enum import IntEnum
from functools import cache

from envbuild.probe.scan.guards import dotted


class Role(IntEnum):
    """A use of a framework, ordered from the weakest evidence of training to the strongest."""

    MODEL = 0
    GPU = 1
    GRADIENTS = 2


# Keras 3 stands for whichever framework is its backend.
KERAS = "keras"

# Patterns for the start of a name, after its import is resolved.
_NAMES = {
    ("jax", Role.GRADIENTS): (
        r"jax\.(?:grad|value_and_grad|vjp|jacrev|jacfwd|(?:example_libraries|experimental)\.optimizers)\b",
        r"(?:equinox|flax\.nnx)\.(?:filter_)?(?:grad|value_and_grad)\b|flax\.(?:optim|nnx\.Optimizer)\b",
        r"optax\.(?:apply_updates|adam|sgd|chain)|flax\.training\.train_state|objax\.(?:Grad|optimizer)",
        r"trax\.supervised|brax\.training\.agents|numpyro\.infer|kfac_jax\.Optimizer|jaxopt\.|sbx\.[A-Z]",
    ),
    ("jax", Role.GPU): (r"jax\.(?:jit|pmap)\b|mujoco\.mjx\.|brax\.envs\.",),
    ("jax", Role.MODEL): (r"(?:flax|haiku|equinox|optax|objax|trax)\.|transformers\.Flax",),
    ("torch", Role.GRADIENTS): (
        r"torch\.(?:autograd\.(?:grad|backward)\b|func\.grad|optim\.[A-Z])",
        r"(?:pytorch_lightning|lightning)\.(?:\w+\.)*(?:Trainer|Fabric|LightningCLI)\b",
        r"(?:transformers\.(?:trainer\.)?(?:Seq2Seq)?|trl\.\w*|sentence_transformers\.\w*|composer\.)Trainer\b",
        r"deepspeed\.initialize|ignite\.engine|fastai\.[\w.]*[lL]earner|mm(?:engine|cv)\.runner|detectron2\.engine",
        r"(?:stable_baselines3|sb3_contrib)\.[A-Z]|skorch\.Neural|fairseq_cli\.train|pyro\.infer|tianshou\.trainer",
    ),
    ("torch", Role.MODEL): (r"torch\.nn\.(?!functional)|timm\.create_model|transformers\.AutoModel",),
    ("tensorflow", Role.GRADIENTS): (
        r"tensorflow\.(?:compat\.v[12]\.)?(?:GradientTape|gradients|train\.\w+Optimizer|optimizers\.[A-Z])",
        r"tensorflow\.(?:[\w.]+\.)?(?:keras\.optimizers\.(?!schedules)|(?:TPU)?Estimator\b|train_and_evaluate)",
        r"tf_keras\.optimizers|transformers\.TFTrainer|tf_agents\.agents|tensorpack\.\w*[tT]rain",
    ),
    ("tensorflow", Role.MODEL): (
        r"(?:tensorflow\.(?:compat\.v[12]\.)?(?:keras\.)?|tf_keras\.)(?:layers|models|Model|Sequential)\b",
        r"sonnet\.|tf_slim\.|transformers\.TF",
    ),
    (KERAS, Role.GRADIENTS): (r"keras(?:_core)?\.optimizers\.(?!schedules)",),
    (KERAS, Role.MODEL): (
        r"keras(?:_core)?\.(?:layers|models|Model|Sequential|applications)\b|keras_(?:hub|cv|nlp)\.",
    ),
}
# In a module that imports one of these, a method such as `backward` need not be PyTorch's.
_NOT_TORCH = (
    "jax",
    "tensorflow",
    KERAS,
    "mxnet",
    "paddle",
    "chainer",
    "tinygrad",
    "jittor",
    "oneflow",
    "megengine",
)
_CHAIN = re.compile(rb"\b\w+(?:\.\w+)+")
_KERAS_BACKEND = re.compile(r"""KERAS_BACKEND["']?\]?\s?[=:, ]\s*["']?(jax|torch|tensorflow)\b""")


@cache
def _roles_of_name(name: str) -> list[tuple[str, Role]]:
    return [role for role, patterns in _NAMES.items() if re.match("|".join(patterns), name)]


def keras_backend_in(text: str) -> str | None:
    match = _KERAS_BACKEND.search(text)
    return match[1] if match else None


def may_have_roles(source: bytes, aliases: dict[str, str]) -> bool:
    """Return False if a quick search of the text shows that the far slower `read_roles` would find nothing."""
    if b".backward(" in source or b"cuda" in source or any(map(_roles_of_name, aliases.values())):
        return True
    chains = (chain.decode().partition(".") for chain in set(_CHAIN.findall(source)))
    return any(_roles_of_name(f"{aliases[first]}.{rest}") for first, _, rest in chains if first in aliases)


def read_roles(syntax: ast.Module, aliases: dict[str, str]) -> dict[tuple[str, Role], int]:
    """Return each framework's roles, with the first line that shows each. `aliases` resolves imported names."""
    first_lines: dict[tuple[str, Role], int] = {}
    fit_lines: list[int] = []
    imported = {name.partition(".")[0] for name in aliases.values()}
    may_use_torch = "torch" in imported or imported.isdisjoint(_NOT_TORCH)
    for node in ast.walk(syntax):
        roles = []
        if isinstance(node, ast.Attribute | ast.Name):
            first, dot, rest = dotted(node).partition(".")
            roles = _roles_of_name(aliases[first] + dot + rest) if first in aliases else []
        elif isinstance(node, ast.Call):
            roles = _roles_of_call(node) if may_use_torch else []
            if getattr(node.func, "attr", "") in ("fit", "fit_generator", "train_on_batch"):
                fit_lines.append(node.lineno)
        else:
            continue
        for role in roles:
            first_lines[role] = min(first_lines.get(role, node.lineno), node.lineno)
    for framework in (KERAS, "tensorflow"):
        if fit_lines and (framework, Role.MODEL) in first_lines:
            first_lines.setdefault((framework, Role.GRADIENTS), min(fit_lines))
    return first_lines


def _roles_of_call(call: ast.Call) -> list[tuple[str, Role]]:
    """Recognise PyTorch by the methods of its tensors, which no import names."""
    method = getattr(call.func, "attr", "")
    # Layers written by hand have a `backward` too, but it takes the gradient as an argument.
    if method == "backward" and (
        not call.args or dotted(call.func) in ("accelerator.backward", "fabric.backward")
    ):
        return [("torch", Role.GRADIENTS)]
    if method == "cuda":
        return [("torch", Role.GPU)]
    devices = [keyword.value for keyword in call.keywords if keyword.arg == "device"]
    devices += call.args[:1] if method in ("to", "device") else []
    constants = (node for device in devices for node in ast.walk(device) if isinstance(node, ast.Constant))
    return [("torch", Role.GPU)] if any(str(node.value).startswith("cuda") for node in constants) else []
