"""`init` keeps the index of a private package, so that its name is never looked for on PyPI."""

import json
from functools import partial

import pytest
from pypi_simple import PYPI_SIMPLE_ENDPOINT as PYPI

import adopting

LAB = "https://lab.example.org/simple"
PROJECT = "[project]\ndependencies = ['torch', 'tqdm', 'Lab_Tools[fast]']\n"
UV_INDEX = f"[[tool.uv.index]]\nname = 'lab'\nurl = '{LAB}'\n"
POETRY = f"[[tool.poetry.source]]\nname = 'lab'\nurl = '{LAB}'\n"
POETRY_LIST = "[tool.poetry.dependencies]\ntorch = '*'\ntqdm = '*'\n"
LIST = "torch\ntqdm\nlab-tools\n"
SECRET = "Zx9" + "Qw8Er7Ty6Ui5Op4As3Df2"


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path)


def packages_by_index(got):
    return {index.url or f"links {index.find_links}": index.packages for index in got.profile.indexes}


ONE_PRIVATE = {
    "uv": {
        "pyproject.toml": f"{PROJECT}{UV_INDEX}explicit = true\n[tool.uv.sources]\nlab-tools = {{index = 'lab'}}"
    },
    "uv, by platform": {
        "pyproject.toml": f"{PROJECT}{UV_INDEX}explicit = true\n[tool.uv.sources]\nlab_tools = ["
        "{index = 'pypi', marker = \"sys_platform == 'darwin'\"}, {index = 'lab'}]"
    },
    "uv, extra": {"pyproject.toml": PROJECT + UV_INDEX},
    "uv.toml": {"pyproject.toml": PROJECT, "uv.toml": f"extra-index-url = ['{LAB}']"},
    "poetry": {
        "pyproject.toml": f"{POETRY}priority = 'explicit'\n{POETRY_LIST}lab-tools = {{version = '*', source = 'lab'}}"
    },
    "poetry 2": {
        "pyproject.toml": f"{PROJECT}{POETRY}priority = 'explicit'\n"
        "[tool.poetry.dependencies]\nlab-tools = {source = 'lab'}"
    },
    "pipfile": {
        "Pipfile": f"[[source]]\nname = 'pypi'\nurl = '{PYPI}'\n[[source]]\nname = 'lab'\nurl = '{LAB}'\n"
        "[packages]\ntorch = '*'\nother = '*'\nlab-tools = {version = '*', index = 'lab'}"
    },
    "requirements": {"requirements.txt": f"{LIST}--extra-index-url {LAB}"},
    "on one line": {"requirements.txt": f"--trusted-host lab -i {PYPI} --extra-index-url='{LAB}'\n{LIST}"},
    "conda": {
        "environment.yml": f"dependencies:\n- pytorch\n- pip:\n  - --extra-index-url {LAB}\n  - lab-tools"
    },
    "readme": {"train.py": "import torch, lab_tools", "README.md": f"pip install lab-tools -i {LAB}"},
    "readme, for the file": {
        "requirements.txt": LIST,
        "README.md": f"pip install -r requirements.txt --extra-index-url {LAB}",
    },
}


@pytest.mark.parametrize("case", ONE_PRIVATE)
def test_a_private_package_keeps_its_index(adopt, case):
    assert packages_by_index(adopt(ONE_PRIVATE[case])) == {LAB: ["lab-tools"]}


def test_a_public_name_keeps_the_index_that_is_named_for_it(adopt):
    text = f"{PROJECT}{UV_INDEX}explicit = true\n[tool.uv.sources]\ntqdm = {{index = 'lab'}}"
    assert packages_by_index(adopt({"pyproject.toml": text})) == {LAB: ["tqdm"]}


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": f"--index-url {LAB}\n{LIST}"},
        {"pyproject.toml": f"{PROJECT}{UV_INDEX}default = true"},
        {"pyproject.toml": f"{POETRY}{POETRY_LIST}lab-tools = '*'"},
    ],
)
def test_an_index_in_place_of_pypi_gets_all_but_the_framework(adopt, files):
    assert packages_by_index(adopt(files)) == {LAB: ["tqdm", "lab-tools"]}


def test_a_page_of_links_stays_one(adopt):
    assert packages_by_index(adopt({"requirements.txt": f"-f {LAB}\n{LIST}"})) == {
        f"links {LAB}": ["lab-tools"]
    }


@pytest.mark.parametrize("option", [f"-i {PYPI}", "-f https://data.pyg.org/whl/torch-1.11.0+cu113.html"])
def test_a_public_index_needs_no_entry(adopt, option):
    profile = adopt({"requirements.txt": f"{option}\n{LIST}"}).profile
    assert (profile.indexes, profile.exclude) == ([], [])


@pytest.mark.parametrize("url", [LAB.replace("//", f"//me:{SECRET}@"), f"{LAB}?token={SECRET}"])
def test_an_index_is_written_without_its_login(adopt, url):
    got = adopt({"requirements.txt": f"--extra-index-url {url}\n{LIST}"})
    assert packages_by_index(got) == {LAB: ["lab-tools"]}
    assert "login-needed" in [finding.cause for finding in got.findings]
    assert SECRET not in json.dumps([finding.as_json() for finding in got.findings])


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": f"--extra-index-url https://lab.example.org/{SECRET}/simple\n{LIST}"},
        {"requirements.txt": f"--index-url ${{LAB_INDEX}}\n{LIST}"},
        {"requirements.txt": f"-f wheels\nother\n{LIST}", "wheels/lab_tools-1.0-py3-none-any.whl": ""},
        {"pyproject.toml": f"{PROJECT}[tool.uv.sources]\nlab-tools = {{index = 'undefined'}}"},
    ],
)
def test_a_package_whose_index_cannot_be_written_is_excluded(adopt, files):
    got = adopt(files)
    assert (got.profile.indexes, got.profile.exclude) == ([], ["lab-tools"])
    assert SECRET not in got.text + got.messages("line-dropped")


@pytest.mark.parametrize(
    "text",
    [
        "dependencies: [pytorch, 'lab::labtools']",
        "dependencies: [pytorch, 'labtools[channel=lab]']",
        "dependencies: [pytorch, 'https://lab.example.org/main::labtools']",
        f"channels: ['{LAB}']\ndependencies: [pytorch, labtools]",
    ],
)
def test_a_package_of_a_private_conda_channel_is_not_taken_from_pypi(adopt, text):
    assert adopt({"environment.yml": text, "train.py": "import torch, labtools"}).profile.packages == []
