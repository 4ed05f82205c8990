"""Tests which edits to the folder of a `path` extension make a lock stale."""

import pytest

from envbuild.lock import model
from envbuild.profile.load import load_profile

STATIC = "[project]\nname = 'ops'\nversion = '1'\ndependencies = ['six']\n"
DYNAMIC = "[project]\nname = 'ops'\ndynamic = ['version', 'dependencies']\n[tool.setuptools.dynamic]\n"
COMPUTED = "import os\nfrom setuptools import setup\n{}\nsetup(name='ops', install_requires=needs)\n"
OTHER_FILES = ("train.py", "README.md", "kernel.cu", "ops/model.py", "configs/base.yaml")


@pytest.mark.parametrize(
    ("files", "edited"),
    [
        ({"pyproject.toml": STATIC}, "pyproject.toml"),
        (
            {"setup.py": "from setuptools import setup\nsetup(name='ops', install_requires=['six'])"},
            "setup.py",
        ),
        ({"setup.py": COMPUTED.format("needs = ['six']")}, "setup.py"),
        ({"setup.py": "", "setup.cfg": "[options]\ninstall_requires = six"}, "setup.cfg"),
        ({"setup.py": "", "setup.cfg": "[options]\ninstall_requires = file: pins", "pins": "six"}, "pins"),
        ({"pyproject.toml": DYNAMIC + "dependencies = {file = ['a/b.list']}", "a/b.list": "six"}, "a/b.list"),
        ({"setup.py": COMPUTED.format("needs = open(os.path.join('a', 'b'))"), "a/b": "six"}, "a/b"),
        ({"setup.py": COMPUTED.format("needs = open('a')"), "a": "-r b", "b": "six"}, "b"),
        (
            {"setup.py": COMPUTED.format("needs = open(f'reqs/{x}.txt')"), "reqs/gpu.txt": "six"},
            "reqs/gpu.txt",
        ),
        (
            {"setup.py": COMPUTED.format("from tools.pins import needs"), "tools/pins.py": "['six']"},
            "tools/pins.py",
        ),
    ],
)
@pytest.mark.parametrize("folder", [".", "csrc/ops"])
def test_a_new_dependency_makes_the_lock_stale_and_other_edits_do_not(write, files, edited, folder):
    for name, text in (dict.fromkeys(OTHER_FILES, "") | files).items():
        write(f"code/{folder}/{name}", text)
    path = write("p.yaml", f"framework: torch\nsource: {{path: code}}\nextensions: [{{path: {folder}}}]")
    profile = load_profile(str(path)).profile
    before = model.inputs(profile)
    for name in OTHER_FILES:
        write(f"code/{folder}/{name}", "# edited")
    assert model.inputs(profile) == before
    write(f"code/{folder}/{edited}", files[edited].replace("six", "idna"))
    assert model.inputs(profile) != before
