"""Checks against real installations that `init` takes no working name for a removed one."""

import subprocess
import sys

import pytest
from uv import find_uv_bin

from verify_history import wrongly_removed


@pytest.mark.parametrize("requirements", [("numpy<2.5", "pillow<13.1"), ("pillow==10.4.0",)])
def test_no_installed_name_is_said_to_be_removed(requirements, tmp_path):
    uv = [find_uv_bin(), "--no-config", "--quiet"]
    python = tmp_path / "venv/bin/python"
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "venv"], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *requirements], check=True)
    assert list(wrongly_removed(str(python)).values()) == [[]] * len(requirements)
