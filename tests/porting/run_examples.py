"""Runs examples in one process of any Python from 3.7 on: run_examples.py EXAMPLES_JSON RESULTS_JSON."""

import ctypes
import json
import os
import sys
import tempfile
import traceback
from pathlib import Path


def plain(value):
    if hasattr(value, "tolist"):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def run_python(code):
    variables = {}
    exec(code, variables)
    return plain(variables["result"])


def run_cpp(code):
    from torch.utils.cpp_extension import load

    name = f"example{abs(hash(code))}"
    Path("example.cpp").write_text(code)
    load(name, ["example.cpp"], ["-O0"], build_directory=".", is_python_module=False)
    function = ctypes.CDLL(f"./{name}.so").result
    function.restype = ctypes.c_double
    return function()


def main(examples, output):
    results = {}
    for key, language, code in json.loads(Path(examples).read_text()):
        os.chdir(tempfile.mkdtemp(dir=Path(output).parent))
        try:
            results[key] = {"value": (run_python if language == "python" else run_cpp)(code)}
        except Exception:
            results[key] = {"error": traceback.format_exc()}
    Path(output).write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
