"""Runs as sitecustomize in a build whose setup.py has bounds that today's tools refuse, such as >=3. or >=5.1.*."""

import contextlib
import importlib
import re
from typing import Any

_KEYS = ("install_requires", "extras_require", "setup_requires", "tests_require", "python_requires")


def fixed(value: Any) -> Any:
    if isinstance(value, str):
        return re.sub(r"([<>]=?\s*[\d.]*\d)\.(\*|(?![\w*]))", r"\1", value)
    if isinstance(value, dict):
        return {key: fixed(item) for key, item in value.items()}
    return value and [fixed(item) for item in value]


def wrap(setuptools: Any) -> None:
    setup = setuptools.setup
    setuptools.setup = lambda **keywords: setup(
        **{key: fixed(value) if key in _KEYS else value for key, value in keywords.items()}
    )


with contextlib.suppress(ImportError):
    wrap(importlib.import_module("setuptools"))
