"""A lock that has lost lines is never taken for a whole one."""

import re

import pytest

from command import K80
from envbuild.checks.requirements import unmet_requirements
from envbuild.core.errors import InputError
from envbuild.environment.project import Project
from envbuild.lock.flaws import flaws_of
from envbuild.lock.model import FORMAT, Wheel
from envbuild.lock.store import beside, lock_text, read_lock
from envbuild.profile.load import load_profile

SHIPPED = load_profile(K80)
OLD = read_lock(beside(SHIPPED.path))
NEW = OLD.model_copy(update={"format": FORMAT})


def test_a_new_lock_cut_anywhere_is_refused(write):
    text = lock_text(NEW)
    assert read_lock(write("p.lock.yaml", text)) == NEW
    line_ends = [match.end() for match in re.finditer("\n", text)]
    for end in [*line_ends[:-1:9], *line_ends[-4:-1], len(text) - 2, len(text) - 30]:
        with pytest.raises(InputError, match=r"p\.lock\.yaml"):
            read_lock(write("p.lock.yaml", text[:end]))


def test_so_is_one_that_lost_a_line_in_the_middle(write):
    with pytest.raises(InputError, match=f"it has {NEW.entries - 1} of {NEW.entries} entries"):
        read_lock(write("p.lock.yaml", re.sub(r"- \{name: six,.*\n", "", lock_text(NEW))))


@pytest.mark.parametrize("name", ["tensorflow", "matplotlib"])
def test_an_old_lock_that_lacks_what_the_profile_names_is_refused(write, name):
    write("p.lock.yaml", re.sub(rf"- \{{name: {name},.*\n", "", lock_text(OLD)))
    project = Project(load_profile(str(write("p.yaml", SHIPPED.path.read_text()))))
    with pytest.raises(InputError, match=f"is not whole: it lacks {name}$"):
        _ = project.own_lock


@pytest.mark.parametrize(("name", "key"), [("p.lock.yaml", "wheels:"), ("p.yaml", "packages:")])
def test_a_merge_conflict_is_called_one(write, name, key):
    profile = write("p.yaml", SHIPPED.path.read_text())
    text = (write("p.lock.yaml", lock_text(OLD)).parent / name).read_text()
    write(name, text.replace(f"\n{key}", f"\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n{key}"))
    with pytest.raises(InputError, match=rf"{name}:\d+: .* merge conflict"):
        _ = Project(load_profile(str(profile))).own_lock


def unmet(installed, **keys):
    profile = SHIPPED.profile.model_copy(update=keys)
    return [each.message for each in unmet_requirements({"tensorflow": [], **installed}, profile, OLD)]


def test_what_an_installed_package_needs_and_the_lock_lacks_is_missed():
    needs = {
        "matplotlib": ["Lost_One>=1", "six", "old; python_version < '3'", "extra-one; extra == 'all'", "%"]
    }
    assert "lacks lost-one (for matplotlib)." in unmet(needs)[0]
    assert "extra-one (for matplotlib)" in unmet(needs, packages=["matplotlib[all]"])[0]
    assert unmet(needs, exclude=["lost-one"]) == []
    assert unmet(needs, overrides=["lost-one; sys_platform == 'never'"]) == []
    assert unmet(needs, conda=["lost-one=1"]) == []


def test_a_companion_of_another_release_is_a_flaw_unless_it_is_an_override():
    loaded = load_profile("cuda12-torch2.10")
    lock = read_lock(beside(loaded.path))
    assert flaws_of(lock, loaded.profile) == []
    stray = lock.model_copy(update={"wheels": [*lock.wheels, Wheel(name="torchaudio", version="2.11.0")]})
    assert [each.cause for each in flaws_of(stray, loaded.profile)] == ["abi-mismatch"]
    assert flaws_of(stray, loaded.profile.model_copy(update={"overrides": ["torchaudio==2.11.0"]})) == []
