"""Scenic counts a model's flops before it trains, and crashes there when the cost analysis is None."""

import sys

import jax.numpy as jnp
from scenic.common_lib import debug_utils

flops = debug_utils.compute_flops(lambda values: values * values, [((1, 64), jnp.float32)], False)
if not flops > 0:
    sys.exit(f"Scenic counted {flops} flops")
