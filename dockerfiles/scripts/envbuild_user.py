"""Sets the variables that depend on who runs the image, and where. Python imports this at its start."""

# pathlib would slow every start of Python.
# ruff: noqa: PTH112, PTH118, PTH120
import os
import pwd

# `getpass.getuser()` would raise. A fixed USER in the image would make all users of a node share their caches.
try:
    pwd.getpwuid(os.getuid())
except KeyError:
    os.environ.setdefault("USER", f"user{os.getuid()}")

# Where there is no GPU at all, recent JAX falls back to the CPU. An early CUDA plugin would raise instead.
_has_plugin = os.path.isdir(os.path.join(os.path.dirname(__file__), "jax_plugins"))
if _has_plugin and not any(map(os.path.exists, ("/dev/nvidia0", "/dev/nvidiactl", "/dev/dxg"))):
    os.environ.setdefault("JAX_PLATFORMS", "cpu")
