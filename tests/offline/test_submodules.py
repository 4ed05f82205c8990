import subprocess

import pytest

from envbuild.lock import git
from envbuild.machine.settings import Settings
from serving import commit


@pytest.mark.parametrize("declares", [True, False])
def test_submodules_are_filled_and_a_link_without_a_url_stays_empty(tmp_path, monkeypatch, declares):
    for name, value in {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)

    def with_child(name, child, path):
        subprocess.run(["git", "clone", "-q", tmp_path / child, tmp_path / name / path], check=True)
        commit(tmp_path / name / "stray", {"lost.py": ""})
        modules = {".gitmodules": f'[submodule "a"]\npath = {path}\nurl = ../{child}\n'}
        commit(tmp_path / name, {"own.py": ""} | (modules if declares else {}))

    commit(tmp_path / "inner", {"deep.py": ""})
    with_child("middle", "inner", "in")
    with_child("paper", "middle", "third party")
    tree = git.working_tree(git.pin((tmp_path / "paper").as_uri(), None, None, Settings()), Settings())
    nested = {"third party/own.py", "third party/in/deep.py"} if declares else set()
    assert {str(path.relative_to(tree)) for path in tree.rglob("*.py")} == {"own.py", *nested}
