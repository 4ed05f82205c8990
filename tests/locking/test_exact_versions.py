"""envbuild's lock has the versions of the project's own, and lists each one that had to move."""

import subprocess
import sys

import pytest
import yaml
from uv import find_uv_bin

from command import SMALL
from project_locks import pipfile_lock, uv_project
from serving import commit, make_wheel, served

# These are all older than `as_of` would choose.
LOCKED = {
    "jax": "0.4.23",
    "jaxlib": "0.4.23",
    "ml-dtypes": "0.2.0",
    "numpy": "1.24.0",
    "opt-einsum": "3.2.1",
    "scipy": "1.10.0",
    "six": "1.14.0",
}
PROFILE = SMALL.replace("jax==0.4.23", "jax") + "project_lock: Pipfile.lock\n"


def versions(wheels):
    return {name: wheel["version"] for name, wheel in wheels.items()}


@pytest.fixture
def moved(tmp_path):
    return lambda: {
        move["name"]: move for move in yaml.safe_load((tmp_path / "p.lock.yaml").read_text()).get("moved", [])
    }


def test_a_real_uv_lock_is_taken_exactly_and_followed(envbuild, write, tmp_path):
    def uv(*arguments):
        command = [find_uv_bin(), *arguments]
        return subprocess.run(
            command, cwd=tmp_path / "paper", capture_output=True, text=True, check=True
        ).stdout

    def ours():
        wheels = yaml.safe_load((tmp_path / "paper/envbuild.lock.yaml").read_text())["wheels"]
        return {wheel["name"]: wheel.get("git", {}).get("commit") or wheel["version"] for wheel in wheels}

    def theirs():
        lines = uv("export", "--frozen", "--no-hashes", "--no-annotate", "--no-header").splitlines()
        return {"tools": first} | dict(line.split("==") for line in lines if "==" in line and ";" not in line)

    python = f"3.{sys.version_info.minor}"
    library = "[project]\nname = 'tools'\nversion = '{}'\ndependencies = ['six>=1.16']\n"
    first = commit(tmp_path / "tools", {"pyproject.toml": library.format(1)})
    write(
        "paper/pyproject.toml",
        f"""[project]
name = "paper"
version = "1"
requires-python = "=={python}.*"
dependencies = ["jax[cpu]", "tools"]
[tool.uv]
override-dependencies = ["six==1.14.0"]
constraint-dependencies = ["opt-einsum<3.4"]
sources.tools = {{ git = "{(tmp_path / "tools").as_uri()}", branch = "main" }}
""",
    )
    uv("lock", "--python", sys.executable)
    commit(tmp_path / "tools", {"pyproject.toml": library.format(2)}, "2024-01-02")
    envbuild("init", ".", "--cpu", cwd=tmp_path / "paper")
    assert envbuild("lock", "--json", cwd=tmp_path / "paper").causes() == []
    assert ours() == theirs()
    assert ours()["six"] == "1.14.0"
    uv("add", "--no-sync", "--python", sys.executable, "idna==3.4")
    envbuild("lock", "--locked", cwd=tmp_path / "paper", status=2)
    envbuild("lock", cwd=tmp_path / "paper")
    assert ours() == theirs()
    assert ours()["idna"] == "3.4"


@pytest.mark.slow
def test_only_what_another_framework_forces_moves(lock, write, envbuild, moved):
    write("Pipfile.lock", pipfile_lock(LOCKED))
    profile = PROFILE.replace("framework: jax", "framework: jax==0.4.35").replace("2024-01-31", "2024-11-01")
    locked = versions(lock(profile))
    changed = {name for name in LOCKED if locked[name] != LOCKED[name]}
    assert changed == moved().keys() == {"jax", "jaxlib", "ml-dtypes"}
    assert "jax 0.4.35" in moved()["ml-dtypes"]["reason"]
    findings = envbuild("lock", "p.yaml", "--json").json["findings"]
    assert any("ml-dtypes 0.2.0" in finding["message"] for finding in findings)


@pytest.mark.slow
def test_the_profile_overrules_the_lock_and_that_is_listed(lock, write, moved):
    write("Pipfile.lock", pipfile_lock(LOCKED))
    locked = versions(lock(PROFILE + "packages: [six>=1.16, pandas]\n"))
    assert {name: locked[name] for name in LOCKED} == LOCKED | {"six": "1.16.0"}
    assert list(moved()) == ["six"]
    assert "six>=1.16" in moved()["six"]["reason"]


def test_a_private_package_keeps_its_index_even_in_a_lock_that_contradicts_itself(
    lock, write, tmp_path, moved
):
    for version in ("1.0", "2.0"):
        make_wheel(tmp_path / "index/lab-core", "lab_core", version, ["six>=1.16"])
    with served(tmp_path / "index") as url:
        text = pipfile_lock(LOCKED | {"lab-core": {"version": "==1.0", "index": "lab"}})
        write("Pipfile.lock", text.replace("https://lab.example.org/simple", url))
        wheels = lock(PROFILE)
    assert (versions(wheels), moved()) == (LOCKED | {"lab-core": "1.0"}, {})
    assert {name: wheel["index"] for name, wheel in wheels.items() if "index" in wheel} == {"lab-core": url}


@pytest.mark.slow
def test_the_lock_of_a_git_source_is_read_from_its_checkout(envbuild, tmp_path):
    project = "[project]\nname = 'lab'\nversion = '1.2'\nscripts.lab-train = 'lab:main'\n"
    commit(tmp_path / "paper", {"Pipfile.lock": pipfile_lock(LOCKED), "pyproject.toml": project})
    envbuild("init", (tmp_path / "paper").as_uri(), "--cpu")
    envbuild("lock")
    locked = yaml.safe_load((tmp_path / "envbuild.lock.yaml").read_text())
    assert {wheel["name"]: wheel["version"] for wheel in locked["wheels"]} == LOCKED
    assert [(package["name"], package["version"]) for package in locked["editables"]] == [("lab", "1.2")]


@pytest.mark.slow
def test_a_lock_still_resolves_after_a_package_was_added_past_the_date(envbuild, write):
    write("envbuild.yaml", "framework: tensorflow==2.11.0\nas_of: 2022-12-10\npackages: [tqdm]\n")
    envbuild("add", "transformers>=4.50")
    changes = envbuild("lock", "--upgrade-package", "tqdm", "--json").json["changes"]
    assert [change["name"] for change in changes] == ["tqdm"]


@pytest.mark.slow
def test_a_package_that_the_base_image_supplied_comes_with_the_framework(lock, write):
    files = uv_project({"six": "1.14.0"})
    overrides = ", ".join(
        f'''{{ name = "{name}", marker = "sys_platform == 'never'" }}''' for name in ("jax", "ml-dtypes")
    )
    write("pyproject.toml", files["pyproject.toml"])
    write(
        "uv.lock",
        files["uv.lock"].replace("[[package]]", f"[manifest]\noverrides = [{overrides}]\n[[package]]", 1),
    )
    assert {"jax", "ml-dtypes", "six"} <= lock(SMALL + "project_lock: uv.lock\n").keys()


@pytest.mark.slow
def test_a_pin_that_will_be_compiled_is_shown_with_a_release_that_has_a_wheel(envbuild, write):
    write("envbuild.yaml", SMALL + "packages: [ujson==4.0.2]\n")
    ran = envbuild("lock", env={"DOCKER_HOST": "unix:///no/engine"})
    assert "envbuild add ujson==4." in ran.err
