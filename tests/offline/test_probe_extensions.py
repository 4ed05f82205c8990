"""The probe on a package like torch-scatter, whose CPU and CUDA libraries abort when both are loaded."""

import json
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

REGISTERS = """#include <stdlib.h>
__attribute__((constructor)) static void take(void) { if (getenv("TAKEN")) abort(); setenv("TAKEN", "1", 1); }
"""
SOURCES = {"_cpu": REGISTERS, "_cuda": REGISTERS, "_stale": "void gone(void); void call(void) { gone(); }"}


@pytest.fixture
def probe(write, tmp_path):
    write("twins/__init__.py", "import ctypes; ctypes.CDLL(__path__[0] + '/_cuda.so')")
    write("twins-1.dist-info/RECORD", "".join(f"twins/{name}.so,,\n" for name in SOURCES))
    for name, text in SOURCES.items():
        command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / f"twins/{name}.so"]
        subprocess.run(command, input=text, text=True, check=True)

    def call(expression):
        script = (
            f"import sys, json; sys.path.append({str(tmp_path)!r}); from envbuild.probe.extensions import *"
        )
        command = [sys.executable, "-c", f"{script}; print(json.dumps({expression}))"]
        return json.loads(subprocess.check_output(command))

    return call


def test_the_package_chooses_which_library_to_load(probe):
    assert probe("imported('twins')") == {"summary": "twins; compiled libraries: 3"}


def test_each_library_is_tried_alone(probe, tmp_path):
    errors = probe("load_errors(list(map(str, libraries_of('twins'))))")
    assert list(errors) == [str(tmp_path / "twins/_stale.so")]
    assert "undefined symbol: gone" in errors[str(tmp_path / "twins/_stale.so")]
