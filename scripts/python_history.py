"""Writes the table of the names in Python's standard library: python_history.py PYTHON…

Give it one interpreter of each version, oldest first. docs/development.md describes the table.
"""

import subprocess
import sys

from envbuild.apis import PYTHON
from name_history import lines, presence_in, write_rows

# Run by each interpreter, the oldest of which is 3.6. It prints its version, and then its names.
_LIST_NAMES = """
import importlib, os, pkgutil, sys, sysconfig, types

def public(names):
    return [name for name in names if not name.startswith("_")]

def describe(name):
    try:
        module = importlib.import_module(name)
    except Exception:
        return
    print(name)
    for attribute in public(dir(module)):
        value = getattr(module, attribute, None)
        if not isinstance(value, types.ModuleType):
            print(name + "." + attribute)
        if isinstance(value, type) and value.__name__ == attribute:
            print(*(attribute + "#" + member for member in ["", *public(dir(value))]), sep="\\n")
    for inner in public(info.name for info in pkgutil.iter_modules(getattr(module, "__path__", []))):
        if inner not in skipped:
            describe(name + "." + inner)

# These act when they are imported, or nobody imports from them.
skipped = "antigravity this idlelib turtledemo turtle tkinter test tests encodings fixes pydoc_data".split()
print("%d.%d" % sys.version_info[:2])
library = sysconfig.get_path("stdlib")
names = [info.name for info in pkgutil.iter_modules([library, os.path.join(library, "lib-dynload")])]
for name in public(sorted({*names, *sys.builtin_module_names} - set(skipped))):
    describe(name)
"""


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    options = ["-I", "-S", "-W", "ignore", "-c", _LIST_NAMES]
    outputs = [subprocess.check_output([python, *options], text=True).split() for python in sys.argv[1:]]
    series = [output[0] for output in outputs]
    presence = presence_in(output[1:] for output in outputs)
    # A constant, such as those of os and socket, depends on the system that Python was built on.
    kept = {key: bits for key, bits in presence.items() if "_" not in key or not key.split(".")[-1].isupper()}
    rows = [row for row in lines(kept, series) if "# " not in row]
    write_rows(PYTHON, rows)
    print(f"Python {series[0]} to {series[-1]}: {len(rows)} names")


if __name__ == "__main__":
    main()
