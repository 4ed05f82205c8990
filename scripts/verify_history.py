"""Lists the names that `envbuild.apis` calls removed although they are installed: verify_history.py PYTHON

PYTHON is the interpreter of an environment with libraries that have `verified_up_to` in the catalog. Unlike the
scripts that write the tables, this one imports them. Each name that it prints needs a correction in the catalog.
"""

import json
import subprocess
import sys
import typing

from envbuild import apis
from envbuild.apis import tables
from envbuild.catalog import distributions
from envbuild.core.versions import v

_LIST_VERSIONS = """
import importlib.metadata, json
print(json.dumps({item.name.lower().replace("_", "-"): item.version for item in importlib.metadata.distributions()}))
"""
_KEEP_EXISTING = """
import contextlib, json, pkgutil, sys

existing = []
with contextlib.redirect_stdout(sys.stderr):
    for name in json.load(sys.stdin):
        with contextlib.suppress(Exception):
            pkgutil.resolve_name(name)
            existing.append(name)
print(json.dumps(existing))
"""


def run(python: str, program: str, argument: object = None) -> str:
    command = [python, "-I", "-W", "ignore", "-c", program]
    return subprocess.check_output(command, input=json.dumps(argument), text=True)


def removed_names(distribution: str, version: str) -> list[str]:
    """Return the public names that `init` takes to be gone by this version."""
    names = []
    for key in tables.load(distribution):
        is_public = key.replace(".", "").isidentifier() and "._" not in key
        # The tables leave out what a module imports from `typing`, so a changed import looks like a removal.
        is_annotation = hasattr(typing, key.rpartition(".")[2])
        api = apis.removed_api(key) if is_public and not is_annotation else None
        if api and api.spans[-1].end <= v(version):
            names.append(key)
    return names


def wrongly_removed(python: str) -> dict[str, list[str]]:
    """Return the wrong removals of each installed library that has `verified_up_to` in the catalog."""
    versions = json.loads(run(python, _LIST_VERSIONS))
    stubs = apis.raising_stubs(versions)
    wrong = {}
    for module, distribution in apis.libraries().items():
        if distribution in versions and distributions.named(distribution).verified_up_to != "0":
            names = [
                name for name in removed_names(distribution, versions[distribution]) if name not in stubs
            ]
            # A library that fails to import would otherwise seem to have no wrong removals.
            run(python, f"import {module}")
            wrong[f"{distribution} {versions[distribution]}"] = json.loads(run(python, _KEEP_EXISTING, names))
    return wrong


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    wrong = wrongly_removed(sys.argv[1])
    for library, names in wrong.items():
        print(f"{library}: {' '.join(names) or 'no wrong removals'}")
    sys.exit(any(wrong.values()))
