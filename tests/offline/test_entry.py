"""Loading a script's imports without starting it."""

import json
import subprocess
import sys

import pytest

LOAD = """
import json, sys
from pathlib import Path
from envbuild.probe import entry, outcome
try:
    entry.load(Path(sys.argv[1], sys.argv[2]), Path(sys.argv[1]))
    print("[]")
except outcome.CheckError as error:
    # One whose log also held an earlier failure would be given that one's remedy.
    print(json.dumps([part["summary"] for part in error.parts if part["log"].count("Traceback") == 1]))
"""


@pytest.fixture
def failures(write, tmp_path):
    """Return a function that loads a script's imports in a child process, and lists those that fail."""

    def load(script, name="train.py", **others):
        for path, text in {
            name: script,
            **{f"{key.replace('__', '/')}.py": text for key, text in others.items()},
        }.items():
            write(path, text)
        printed = subprocess.check_output([sys.executable, "-c", LOAD, tmp_path, name], text=True)
        return [summary.rpartition(" ")[2].strip("'") for summary in json.loads(printed)]

    return load


def test_the_script_is_not_started(failures, tmp_path):
    script = """import os
def train(): open('ran', 'w')
train()
for _ in [1]: open('ran', 'w')
import json
open('ran', 'w')"""
    assert failures(script) == []
    assert not (tmp_path / "ran").exists()


def test_every_missing_import_is_found_also_behind_the_repositorys_modules(failures):
    missing = failures(
        "import one, two\nfrom lab import model\nimport five",
        lab__model="import three\nfrom . import data",
        lab__data="import four",
    )
    assert missing == ["one", "two", "three", "four", "five"]


def test_paths_and_version_checks_between_the_imports_count_and_missing_data_does_not(failures):
    script = """import sys
sys.path.append('core')
open('data.bin')
import raft
assert raft.V == 2, 'version'
import os"""
    assert failures(script, core__raft="V = 1") == ["version"]


def test_imports_of_the_main_block_count_and_optional_ones_do_not(failures):
    script = """try:
    import one
except ImportError:
    pass
if __name__ == '__main__':
    import two
    if 0:
        import three"""
    assert failures(script) == ["two"]


def test_a_script_in_a_folder_finds_its_neighbours_and_the_root(failures):
    assert failures("import near, top\nfrom . import near", "impls/main.py", impls__near="", top="") == []
