"""Runs the smoke test as `python path/to/probe`, with nothing installed."""

import importlib
import importlib.util
import sys
from pathlib import Path

folder = Path(__file__).resolve().parent
# If this folder stayed on the path, its modules would shadow those of the code under test.
sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
spec = importlib.util.spec_from_file_location("envbuild_probe", folder / "__init__.py")
assert spec is not None
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
sys.exit(importlib.import_module("envbuild_probe.main").main())
