"""What the profile's keys do to a real image."""

import json
import re

import pytest

from envbuild.lock.store import beside, read_lock
from serving import commit, make_sdist, make_wheel, served

AWKWARD = "a \"b\" 'c' $HOME `id` \\ #d ${X:-y} é\\"
DIFF = """--- a/opt_einsum/__init__.py
+++ b/opt_einsum/__init__.py
@@ -1,3 +1,4 @@
 \"\"\"
+Patched.
 Main init function for opt_einsum.
 \"\"\"
"""


def test_source_patches_setup_and_text(bench, small, write, tmp_path):
    first = commit(tmp_path / "paper", {"model.py": "A = 'old'\nB = 'old'\n"})
    commit(tmp_path / "paper", {"model.py": "too new"})
    write("tools/helper.py", "")
    write("tools/secret.key", "")
    write("tools/.gitignore", "*.key")
    write("einsum.diff", DIFF)
    profile = small(f"""
description: {json.dumps(AWKWARD)}
source:
  - {{git: "{(tmp_path / "paper").as_uri()}", rev: {first[:8]}}}
  - {{path: tools, into: third_party/tools}}
patches:
  - {{file: model.py, replace: old, with: new, count: 2}}
  - {{package: opt-einsum, diff: einsum.diff}}
setup: ["echo 'one\\nRUN two' > made.txt"]
env: {{AWKWARD: {json.dumps(AWKWARD)}}}
command: [python, report.py, {json.dumps(AWKWARD)}]
""")
    write(
        "work/report.py",
        """import json, os, sys, model, opt_einsum, pathlib
pathlib.Path.home().joinpath("written").touch()
files = sorted(os.listdir("/src/third_party/tools"))
text = [sys.argv[1], os.environ["AWKWARD"], open("/src/made.txt").read()]
print(json.dumps([model.A, model.B, opt_einsum.__doc__.split()[0], files, text]))""",
    )
    image = bench.image(profile)
    said = bench.run(image, flags=["--user", "4321", "--volume", f"{tmp_path / 'work'}:/workspace"])
    text = [AWKWARD, AWKWARD, "one\nRUN two\n"]
    assert json.loads(said) == ["new", "new", "Patched.", [".gitignore", "helper.py"], text]
    config = bench.api.inspect_image(image)["Config"]
    assert "description" not in config["Labels"]["envbuild.profile"]
    assert not [variable for variable in config["Env"] if "CERT" in variable or "PROXY" in variable.upper()]
    assert str(tmp_path / "tools") not in str(config["Labels"])


def test_a_patch_that_matches_another_number_of_times_shows_where(bench, small, write):
    write("code/model.py", "x = old\n\ny = old\n")
    profile = small("source: {path: code}\npatches: [{file: model.py, replace: old, with: new}]")
    error = bench.build(profile, status=3).json["error"]
    assert "occurs 2 times in model.py, not 1" in error["message"]
    assert "model.py:3: y = old" in error["message"]
    assert "Correct the patch" in error["fix"]


def test_a_diff_that_does_not_apply_shows_where(bench, small, write):
    write("einsum.diff", DIFF.replace("Main init", "Another"))
    profile = small("patches: [{package: opt-einsum, diff: einsum.diff}]")
    message = bench.build(profile, status=3).json["error"]["message"]
    assert "einsum.diff does not apply" in message
    assert "Hunk #1 FAILED" in message


def test_a_failing_step_is_named_with_its_last_lines_and_leaves_no_container(bench, small):
    profile = small("setup: ['seq 1000 1100; exit 7']")
    message = bench.build(profile, status=3).json["error"]["message"]
    assert "seq 1000 1100" in message.splitlines()[0]
    assert message.endswith("  1099\n  1100\n  (exit status 7)")
    assert not [
        container for container in bench.api.containers(all=True) if "seq 1000" in container["Command"]
    ]


def test_packages_from_indexes_sdists_and_git(bench, small, tmp_path):
    setup = """import setuptools, sys
setuptools.setup(name="{}", version="1.0", py_modules=["{}"], install_requires=["{}"] * (sys.version[:4] == "3.10"))"""
    make_wheel(tmp_path / "site/labtools", "labtools", "1.0")
    make_sdist(tmp_path / "site", "old", "1.0", {"setup.py": setup.format("old", "old", "six"), "old.py": ""})
    commit(tmp_path / "inner", {"setup.py": setup.format("inner", "inner", "tqdm"), "inner.py": ""})
    inner = f"inner @ git+file://localhost{tmp_path}/inner"
    commit(tmp_path / "lab", {"setup.py": setup.format("lab", "lab", inner), "lab.py": ""})
    with served(tmp_path / "site") as url:
        profile = small(f"""
packages: ["lab @ git+{(tmp_path / "lab").as_uri()}"]
indexes: [{{url: "{url}", packages: [labtools]}}, {{find_links: "{url}/", packages: [old]}}]
""")
        image = bench.image(profile, "--build-network", "host")
    assert (
        bench.run(
            image, "python", "-c", "import inner, lab, labtools, old, six, tqdm; print(six.__version__)"
        )
        == "1.16.0\n"
    )


def test_a_wheel_that_differs_from_the_lock_is_not_installed(bench, envbuild, small, tmp_path):
    make_wheel(tmp_path / "site", "labtools", "1.0")
    with served(tmp_path / "site") as url:
        profile = small(f"indexes: [{{find_links: '{url}/', packages: [labtools]}}]")
        envbuild("lock", profile)
        make_wheel(tmp_path / "site", "labtools", "1.0", code="changed = True")
        error = bench.build(profile, "--build-network", "host", status=3).json["error"]
    assert "differs from the lock" in error["fix"]


@pytest.mark.parametrize("name", ["jax", "jaxlib"])
def test_nor_is_one_of_those_that_are_installed_side_by_side(bench, envbuild, small, name):
    profile = small()
    envbuild("lock", profile)
    lock, text = beside(profile), beside(profile).read_text()
    (wheel,) = [wheel for wheel in read_lock(lock).wheels if wheel.name == name]
    lock.write_text(re.sub("|".join(wheel.sha256), "f" * 64, text))
    error = bench.build(profile, status=3).json["error"]
    assert "--side-by-side" in error["message"]
    assert f"Hash mismatch for `{name}==" in error["message"]
    assert "differs from the lock" in error["fix"]


def test_what_is_installed_in_parts_is_whole_and_leaves_nothing_behind(bench, small):
    image = bench.image(small())
    files = """import curses, importlib.metadata as m
curses.setupterm("xterm")
print({file.locate().exists() for name in ("jax", "jaxlib") for file in m.files(name)})"""
    assert bench.run(image, "python", "-c", files) == "{True}\n"
    assert bench.run(image, "find", "/opt/python", "-maxdepth", "1", "-name", "tmp*") == ""
    assert "mamba" not in bench.run(image, "ls", "/tmp")
    records = bench.run(image, "ls", "/opt/python/conda-meta").split()
    locked = read_lock(beside(bench.small)).conda["python"].packages
    assert {name.rsplit("-", 2)[0] for name in records} - {"history"} == {package.name for package in locked}
