"""Writes the locks of other tools for made-up packages, in the form that those tools give them."""

import json

from pypi_simple import PYPI_SIMPLE_ENDPOINT

PYPI = PYPI_SIMPLE_ENDPOINT.rstrip("/")
LAB = "https://lab.example.org/simple"
TOOLS = "https://git.example.org/tools.git"
COMMIT = "1234567890abcdef1234567890abcdef12345678"
BUILD_SYSTEM = "[build-system]\nrequires = ['hatchling']\nbuild-backend = 'hatchling.build'\n"


def uv_package(name, version, source=None, more=""):
    source = source or f'registry = "{PYPI}"'
    return f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = {{ {source} }}\n{more}\n'


def uv_project(versions, python=">=3.10"):
    """Return the files of a project that is no package, and depends on exactly these packages."""
    needs = ", ".join(f'{{ name = "{name}" }}' for name in versions)
    lock = f'version = 1\nrequires-python = "{python}"\n'
    lock += uv_package("paper", "1.0", 'virtual = "."', f"dependencies = [{needs}]")
    lock += "".join(uv_package(name, version) for name, version in versions.items())
    project = f"[project]\nname = 'paper'\nversion = '1.0'\ndependencies = {list(versions)}\n"
    return {"pyproject.toml": project, "uv.lock": lock}


def pipfile_lock(versions, python="3.10", **categories):
    """Return a Pipfile.lock. A version may be a complete entry."""
    tables = {
        category: {
            name: entry if isinstance(entry, dict) else {"version": f"=={entry}"}
            for name, entry in table.items()
        }
        for category, table in {"default": versions, **categories}.items()
    }
    sources = [{"name": "pypi", "url": PYPI}, {"name": "lab", "url": LAB}]
    return json.dumps(
        {"_meta": {"requires": {"python_version": python}, "sources": sources}, **tables}, indent=4
    )
