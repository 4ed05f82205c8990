"""A damaged lock is never taken for a complete one, and no other file is taken for a damaged lock."""

import re

import pytest

from command import K80
from envbuild.checks.requirements import unmet_requirements
from envbuild.core.errors import InputError
from envbuild.environment.project import Project
from envbuild.lock.flaws import flaws_of
from envbuild.lock.model import FORMAT, Wheel
from envbuild.lock.store import RESTORE_FIX, beside, lock_text, read_lock
from envbuild.profile.load import load_profile

SHIPPED = load_profile(K80)
OLD = read_lock(beside(SHIPPED.path))
NEW = OLD.model_copy(update={"format": FORMAT})


def test_a_new_lock_cut_anywhere_is_refused(write):
    text = lock_text(NEW)
    assert read_lock(write("p.lock.yaml", text)) == NEW
    line_ends = [match.end() for match in re.finditer("\n", text)]
    for end in [*line_ends[:-1:9], *line_ends[-4:-1], len(text) - 2, len(text) - 30]:
        with pytest.raises(InputError, match=r"p\.lock\.yaml") as raised:
            read_lock(write("p.lock.yaml", text[:end]))
        assert raised.value.fix == RESTORE_FIX


CONFLICT = "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n"
UV_LOCK = 'version = 1\nrequires-python = ">=3.10"\n\n[[package]]\nname = "six"\nversion = "1.17.0"\n'
DAMAGED = {
    "empty": ("p.lock.yaml", ""),
    "cut in the header": ("p.lock.yaml", lock_text(NEW)[:10]),
    "zeroed": ("p.lock.yaml", "\0" * 5000),
    "lost its start": ("p.lock.yaml", lock_text(NEW).split("\n", 3)[3]),
    "conflict at the top": ("p.lock.yaml", CONFLICT + lock_text(NEW)),
    "renamed": ("old.txt", lock_text(NEW)[:-30]),
}
OTHER_FILES = {
    "uv": ("uv.lock", UV_LOCK),
    "uv with a conflict": ("uv.lock", UV_LOCK + CONFLICT),
    "uv over the size limit": ("uv.lock", UV_LOCK * 50_000),
    "pipenv": ("Pipfile.lock", '{"_meta": {"pipfile-spec": 6}, "default": {}}'),
    "YAML": ("pixi.lock", "version: 6\nenvironments: {}\n"),
    "YAML with a format": ("tool.lock", "format: 99\n"),
    "named like ours": ("tool.lock.yaml", "format: 1\npackages: []\n"),
    "quotes a lock": ("notes.md", f"A lock looks like this:\n```\n{lock_text(NEW)[:200]}\n```"),
    "requirements": ("requirements.txt", "six==1.17.0\n"),
    "empty": ("notes.txt", ""),
    "binary": ("weights.pt", bytes(range(256))),
}


@pytest.mark.parametrize(("name", "content"), DAMAGED.values(), ids=DAMAGED)
def test_a_damaged_lock_is_to_be_restored(write, name, content):
    with pytest.raises(InputError, match=name) as raised:
        read_lock(write(name, content))
    assert raised.value.fix == RESTORE_FIX


@pytest.mark.parametrize(("name", "content"), OTHER_FILES.values(), ids=OTHER_FILES)
def test_nobody_is_advised_to_delete_a_file_that_is_no_lock(write, name, content):
    path = write(name, content)
    with pytest.raises(InputError) as raised:
        read_lock(path)
    assert raised.value.problem == f"{path} is not an envbuild lock file"
    assert not re.search("(?i)delete|restore|envbuild lock|update", raised.value.fix)


@pytest.mark.parametrize("name", ["uv.lock", "/dev/stdin", "folder"])
def test_diff_never_advises_deleting_what_is_no_lock(envbuild, write, name):
    write("uv.lock", UV_LOCK)
    write("folder/train.py", "")
    error = envbuild("diff", name, K80, "--json", stdin=UV_LOCK, status=2).json["error"]
    assert name in error["message"]
    assert error["fix"].startswith("Write one" if name == "folder" else "Check the path.")


def test_a_new_lock_that_lost_a_line_in_the_middle_is_refused(write):
    with pytest.raises(InputError, match=f" {NEW.entries - 1} of {NEW.entries} "):
        read_lock(write("p.lock.yaml", re.sub(r"- \{name: six,.*\n", "", lock_text(NEW))))


@pytest.mark.parametrize("name", ["tensorflow", "matplotlib"])
def test_an_old_lock_that_lacks_what_the_profile_names_is_refused(write, name):
    write("p.lock.yaml", re.sub(rf"- \{{name: {name},.*\n", "", lock_text(OLD)))
    project = Project(load_profile(str(write("p.yaml", SHIPPED.path.read_text()))))
    with pytest.raises(InputError, match=rf"p\.lock\.yaml [^,]* {name}$") as raised:
        _ = project.own_lock
    assert raised.value.fix == RESTORE_FIX


@pytest.mark.parametrize(("name", "key"), [("p.lock.yaml", "wheels:"), ("p.yaml", "packages:")])
def test_a_merge_conflict_is_called_one(write, name, key):
    profile = write("p.yaml", SHIPPED.path.read_text())
    text = (write("p.lock.yaml", lock_text(OLD)).parent / name).read_text()
    write(name, text.replace(f"\n{key}", f"\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n{key}"))
    with pytest.raises(InputError, match=rf"{name}:\d+: .* merge conflict"):
        _ = Project(load_profile(str(profile))).own_lock


def unmet(installed, **keys):
    profile = SHIPPED.profile.model_copy(update=keys)
    return [finding.message for finding in unmet_requirements({"tensorflow": [], **installed}, profile, OLD)]


def test_what_an_installed_package_needs_and_the_lock_lacks_is_missed():
    needs = {
        "matplotlib": ["Lost_One>=1", "six", "old; python_version < '3'", "extra-one; extra == 'all'", "%"]
    }
    assert " lost-one (for matplotlib)." in unmet(needs)[0]
    assert "extra-one (for matplotlib)" in unmet(needs, packages=["matplotlib[all]"])[0]
    assert unmet(needs, exclude=["lost-one"]) == []
    assert unmet(needs, overrides=["lost-one; sys_platform == 'never'"]) == []
    assert unmet(needs, conda=["lost-one=1"]) == []


def test_a_companion_of_another_release_is_a_flaw_unless_it_is_an_override():
    loaded = load_profile("cuda12-torch2.10")
    lock = read_lock(beside(loaded.path))
    assert flaws_of(lock, loaded.profile) == []
    stray = lock.model_copy(update={"wheels": [*lock.wheels, Wheel(name="torchaudio", version="2.11.0")]})
    assert [finding.cause for finding in flaws_of(stray, loaded.profile)] == ["abi-mismatch"]
    assert flaws_of(stray, loaded.profile.model_copy(update={"overrides": ["torchaudio==2.11.0"]})) == []
