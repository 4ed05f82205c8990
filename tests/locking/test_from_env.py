"""`init --from-env`, on real environments."""

import json
import subprocess
import sys

import yaml
from uv import find_uv_bin

from rig.downloads import conda_programs, download_wheel

PROJECT = """[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "lab"
version = "1"
dependencies = ["tabulate"]
"""


def uv(*arguments):
    return subprocess.run([find_uv_bin(), *arguments], check=True, capture_output=True, text=True).stdout


def locked_versions(path):
    return {package["name"]: package["version"] for package in yaml.safe_load(path.read_text())["wheels"]}


def test_a_venv_is_locked_at_its_exact_versions(envbuild, write, tmp_path):
    write("lab/pyproject.toml", PROJECT)
    write("lab/src/lab/__init__.py", "")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    install = ("pip", "install", "--python", tmp_path / "venv")
    uv(*install, "jax==0.4.38", "jaxlib==0.4.38", "numpy==2.1.3", "requests==2.31.0", "tabulate==0.8.10")
    uv(*install, "-e", tmp_path / "lab", download_wheel("six==1.16.0", "3.10", tmp_path / "wheel"))
    # This version is outside the range that requests allows.
    uv(*install, "--no-deps", "idna==2.1")
    ran = envbuild("init", "--from-env", "venv", "--python", "3.12", "--json")
    (warning,) = (finding for finding in ran.json["findings"] if finding["severity"] == "warning")
    assert (warning["cause"], warning["message"].split()[0]) == ("line-dropped", "six")
    profile = yaml.safe_load(ran.json["profile"])
    assert (profile["source"], profile["env"]) == ([{"path": "lab"}], {"PYTHONPATH": "/src:/src/src"})
    assert profile["overrides"] == ["idna==2.1"]
    envbuild("lock")
    listed = json.loads(uv("pip", "list", "--format=json", "--python", tmp_path / "venv"))
    installed = {
        package["name"]: package["version"] for package in listed if package["name"] not in ("lab", "six")
    }
    assert locked_versions(tmp_path / "envbuild.lock.yaml") == installed


def test_a_conda_environment_keeps_its_python_packages_and_programs(envbuild, tmp_path):
    specs = [
        "python=3.10.13",
        "jax=0.4.23",
        "jaxlib ==0.4.23 cpu*",
        "numpy=1.26.2",
        "scipy=1.11.4",
        "jq=1.7.1",
    ]
    ran = envbuild("init", "--from-env", conda_programs(specs).parent, "--json")
    profile = yaml.safe_load(ran.json["profile"])
    assert (profile["python"], profile["cuda"], profile["conda"]) == ("3.10.13", "none", ["jq=1.7.1"])
    envbuild("lock")
    versions = locked_versions(tmp_path / "envbuild.lock.yaml")
    assert [versions[name] for name in ("jaxlib", "numpy", "scipy")] == ["0.4.23", "1.26.2", "1.11.4"]


def test_a_folder_that_is_no_environment_or_has_no_framework_is_refused(envbuild, tmp_path):
    assert "neither a venv nor a conda" in envbuild("init", "--from-env", ".", status=2).err
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    assert "has no jax, torch or tensorflow" in envbuild("init", "--from-env", "venv", status=2).err
