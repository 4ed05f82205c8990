from envbuild.plan.frameworks.base import Framework
from envbuild.plan.frameworks.jax import Jax
from envbuild.plan.frameworks.tensorflow import TensorFlow
from envbuild.plan.frameworks.torch import Torch

FRAMEWORKS: dict[str, Framework] = {framework.name: framework for framework in (Jax(), TensorFlow(), Torch())}
