"""The port stays in effect while the user edits the code around it, in a build as in `fix`."""

import json
import runpy

import pytest

from envbuild.machine.files import shipped
from envbuild.port.diffs import diff_between, with_diff
from envbuild.profile.load import load_profile
from envbuild.render.own_files import patch_files
from rig.system import program

PATCHER = runpy.run_path(str(shipped("dockerfiles") / "scripts/apply_patches.py"))
CODE = "import numpy as np\n\nsize = 1\nweights = np.zeros(size, np.float)\nprint(weights)\n"
DIFF = diff_between({"train.py": CODE.encode()}, {"train.py": CODE.replace("np.float", "float").encode()})


@pytest.fixture
def built(write, tmp_path, monkeypatch):
    """Return the code as the build's script patches it, or None if it refuses."""
    monkeypatch.setitem(PATCHER["apply_diff"].__globals__, "PATCH", program("patch", "patch"))
    monkeypatch.setitem(PATCHER["apply_diff"].__globals__, "__file__", str(tmp_path / "patches/apply.py"))

    def build(code, diff_name):
        script = write("code/train.py", code)
        write(diff_name, DIFF)
        path = write("p.yaml", f"framework: jax\nsource: {{path: code}}\npatches: [{{diff: {diff_name}}}]")
        files = patch_files(load_profile(str(path)).profile).entries
        write("patches/1.diff", files["patches/1.diff"])
        try:
            PATCHER["apply_diff"](json.loads(files["patches/patches.json"])[0], script.parent)
        except PATCHER["PatchError"]:
            return None
        return script.read_text()

    return build


@pytest.mark.parametrize(
    "edited",
    [
        f"{CODE}print('done')\n",
        f"import os\n{CODE}",
        CODE.replace("size = 1", "size = 2\ndepth = 3").replace("print", "repr"),
    ],
)
def test_the_lines_around_a_ported_one_may_change(built, edited):
    expected = edited.replace("np.float", "float")
    assert built(edited, "envbuild.patch") == expected
    assert with_diff({"train.py": edited.encode()}, DIFF, needs_context=False) == {
        "train.py": expected.encode()
    }


def test_a_ported_line_may_not_change(built):
    edited = CODE.replace("zeros", "ones")
    assert built(edited, "envbuild.patch") is None
    assert with_diff({"train.py": edited.encode()}, DIFF, needs_context=False) is None


def test_the_users_own_diff_needs_all_its_context(built):
    assert built(CODE, "mine.patch") == CODE.replace("np.float", "float")
    assert built(CODE.replace("size = 1", "size = 2"), "mine.patch") is None
