"""Tests `add`, `remove`, `lock --upgrade-package` and `diff`, against the real indexes."""

import contextlib
import shutil

import pytest

from command import K80, SMALL
from envbuild.commands.packages import add
from envbuild.core.progress import Progress
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.lock.uv import UnresolvableError
from envbuild.machine.settings import load_settings
from envbuild.profile.load import load_profile

MINE = "# Mine.\npackages:\n  - transformers  # for the tokenizer\n  - six\n"


@pytest.fixture
def project(envbuild, write):
    profile = write("envbuild.yaml", SMALL + MINE)
    envbuild("lock")
    return profile


def moved(ran):
    return {change["name"]: (change["from"], change["to"]) for change in ran.json["changes"]}


def test_add_and_remove_print_what_moved_and_keep_the_comments(envbuild, project):
    assert "+ tabulate 0.9.0" in envbuild("add", "tabulate").out
    assert project.read_text() == f"{SMALL}{MINE}  - tabulate\n"
    assert moved(envbuild("remove", "Tabulate", "six", "--json")) == {
        "tabulate": ("0.9.0", None),
        "six": ("1.16.0", None),
    }
    assert project.read_text() == SMALL + MINE.replace("  - six\n", "")


@pytest.mark.parametrize("spec", ["transformers>=4.50", "transformers==4.50.0"])
def test_a_release_after_as_of_takes_along_only_what_it_needs(envbuild, project, spec):
    changes = moved(envbuild("add", spec, "--json"))
    assert changes["transformers"] == ("4.37.2", "4.50.0")
    assert set(changes) == {"transformers", "tokenizers", "huggingface-hub", "safetensors"}
    assert f"  - {spec}  # for the tokenizer\n" in project.read_text()
    # The profile alone says it, so neither a relock nor a new lock takes it back.
    assert moved(envbuild("add", "tabulate", "--json")) == {"tabulate": (None, "0.9.0")}
    assert moved(envbuild("lock", "--upgrade", "--json")) == {}


def test_a_hand_edit_past_as_of_is_told_of_envbuilds_own_keys(envbuild, write):
    write("envbuild.yaml", SMALL + "packages: [transformers>=4.50]")
    error = envbuild("lock", status=2).err
    assert "package_dates" in error
    assert "exclude-newer" not in error


@pytest.mark.parametrize(
    "arguments", [("add", "six==0.0.7"), ("add", "tabulate", "numpy>=2"), ("remove", "six", "requests")]
)
def test_a_failure_leaves_the_profile_and_the_lock_as_they_were(envbuild, project, arguments):
    files = [project, project.with_name("envbuild.lock.yaml")]
    before = [file.read_bytes() for file in files]
    envbuild(*arguments, status=2)
    assert [file.read_bytes() for file in files] == before


def test_upgrading_one_package_moves_nothing_else(envbuild, project):
    changes = moved(envbuild("lock", "--upgrade-package", "TQDM", "--json"))
    assert (list(changes), changes["tqdm"][0]) == (["tqdm"], "4.66.1")
    assert list(moved(envbuild("add", "tabulate", "--json"))) == ["tabulate"]


def test_upgrading_needs_no_edit_without_a_date_and_says_what_holds_a_package(envbuild, write):
    undated = SMALL.partition("as_of")[0]
    write("envbuild.yaml", undated + "packages: [tqdm==4.64.0, six==1.15.0]")
    envbuild("lock")
    profile = write("envbuild.yaml", text := undated + "packages: [tqdm, six==1.15.0]")
    ran = envbuild("lock", "--upgrade-package", "tqdm", "--upgrade-package", "six", "--json")
    assert (list(moved(ran)), profile.read_text()) == (["tqdm"], text)
    assert "six==1.15.0" in ran.json["notes"][0]


def test_a_day_of_its_own_moves_a_package_in_an_existing_lock_and_any_relock_says_so(envbuild, project):
    project.write_text(project.read_text() + "package_dates: {tqdm: 2024-06-01}\n")
    assert "tqdm 4.66.1 → 4.66.4" in envbuild("render").err


def test_system_and_conda_packages_in_a_file_saved_on_windows_behind_a_link(envbuild, write, tmp_path):
    real = write("real/p.yaml", SMALL.replace("\n", "\r\n"))
    (tmp_path / "p.yaml").symlink_to(real)
    envbuild("add", "--apt", "libstdc++6", "less", "--profile", "p.yaml")
    assert "conda:jq" in moved(envbuild("add", "--conda", "jq=1.7", "--profile", "p.yaml", "--json"))
    envbuild("remove", "jq", "libstdc++6", "--profile", "p.yaml")
    assert real.read_bytes() == f"{SMALL}apt:\n  - less\nconda:\n".replace("\n", "\r\n").encode()


def test_remove_with_apt_leaves_the_python_package_of_the_same_name(envbuild, write):
    profile = write("paper/envbuild.yaml", f"{SMALL}packages: [six, tqdm]\napt: [git, six]\n")
    envbuild("remove", "--apt", "six", "--profile", "paper")
    assert profile.read_text() == f"{SMALL}packages: [six, tqdm]\napt: [git]\n"
    assert "`apt`" in envbuild("remove", "--apt", "tqdm", "--profile", "paper", status=2).err
    assert envbuild("lock", "paper", "--locked", "--json").json["changed"] is False
    assert moved(envbuild("diff", "paper", "paper/envbuild.lock.yaml", "--json")) == {}


def test_a_shipped_profile_is_not_edited(envbuild):
    assert f"extends: {K80}" in envbuild("add", "six", "--profile", K80, status=2).err


def test_diff_compares_locks_and_profiles_and_writes_nothing(envbuild, project, write, tmp_path):
    shutil.copy(tmp_path / "envbuild.lock.yaml", tmp_path / "before")
    write("code/train.py", "")
    write("next.yaml", "extends: envbuild.yaml\npackages: [six==1.15.0]\napt: [git]\nsource: {path: code}")
    assert moved(envbuild("diff", "before", "next.yaml", "--json")) == {"six": ("1.16.0", "1.15.0")}
    both = moved(envbuild("diff", "envbuild.yaml", "next.yaml", "--json"))
    assert list(both) == ["six", "apt:git", "source:local files"]
    assert not (tmp_path / "next.lock.yaml").exists()
    assert envbuild("diff", "envbuild.lock.yaml", "envbuild.yaml").out == "No difference.\n"


def test_an_extra_keeps_the_pin_and_a_pin_keeps_the_extra(envbuild, write):
    profile = write("envbuild.yaml", f"{SMALL}packages: [requests==2.30.0]")
    envbuild("add", "requests[socks]")
    assert moved(envbuild("add", "requests==2.31.0", "--json")) == {"requests": ("2.30.0", "2.31.0")}
    assert load_profile(str(profile)).profile.packages == ["requests[socks]==2.31.0"]


@pytest.mark.parametrize("spec", ["tabulate", "tabulate==0.0.0.7"])
def test_an_edit_that_is_saved_while_add_runs_is_kept(write, spec):
    profile = write("envbuild.yaml", SMALL)
    seen = []

    class Editing(Progress):
        def step(self, text):
            seen.append(profile.read_text())
            profile.write_text(f"{SMALL}packages: [six]\n")

    with contextlib.suppress(UnresolvableError):
        add(Project.named(str(profile), Variant()), [spec], "packages", Tools(load_settings({}), Editing()))
    assert load_profile(str(profile)).profile.packages == (["six", spec] if spec == "tabulate" else ["six"])
    # So a killed process would have left no untested change.
    assert seen[0] == SMALL
    assert not any("tabulate" in text for text in seen)
