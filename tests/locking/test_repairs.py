"""The changes that `fix` and `revive` work out from a real lock and the index, with no build."""

import pytest

from envbuild.checks.facts import facts_for_repair
from envbuild.checks.known_faults import known_faults
from envbuild.core.remedies import Constrain
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.index.client import Index
from envbuild.lock.store import beside, read_lock
from envbuild.machine.settings import Settings, load_settings
from envbuild.profile.load import load_profile
from envbuild.repair.loop import Change
from envbuild.repair.releases import Releases

STACK = "framework: jax==0.4.23\ncuda: none\npython: '3.11'\nas_of: 2024-01-31\n"


def lines(changes):
    return [" ".join(remedy.profile_line for remedy in change.remedies) for change in changes]


@pytest.fixture
def fixes_for(lock, tmp_path):
    def run(text):
        lock(STACK + text)
        path = tmp_path / "p.yaml"
        faults = known_faults(read_lock(beside(path)), Project.named(str(path), Variant()).loaded.profile)
        return [fault.remedies[0].profile_line for fault in faults]

    return run


@pytest.fixture
def releases(write):
    def make(text=""):
        project = Project.named(str(write("p.yaml", STACK + text)), Variant())
        return Releases(Index(Settings()), project.loaded.profile, project.plan)

    return make


def test_what_a_package_brings_along_is_held_to_the_catalog(fixes_for):
    # The first brings OpenCV without a display, the second OpenCV with one, and the third any Werkzeug.
    assert fixes_for("packages: [qudida, imgaug, flask==2.2.2]") == [
        "exclude: [opencv-python]",
        "constraints: [werkzeug<3]",
    ]
    (libraries,) = fixes_for("packages: [imgaug]")
    assert libraries.startswith("apt: [libgl1, ")


def test_a_sound_lock_has_no_known_fault(fixes_for):
    assert fixes_for("packages: [flax, qudida, flask]") == []


@pytest.mark.parametrize(
    ("name", "version", "expected"),
    [
        ("kiwisolver", "1.4.2", ["overrides: [kiwisolver==1.4.4]", 'python: "3.10"']),
        ("kiwisolver", "1.3.1", ['python: "3.9"', "overrides: [kiwisolver==1.4.4]"]),
        ("kiwisolver", "1.4.4", []),
        ("six", "1.16.0", []),
    ],
)
def test_a_release_without_a_wheel_gives_way_to_the_nearest_that_has_one(releases, name, version, expected):
    index = releases()
    assert lines(index.with_a_wheel(name, index.taken(name, version))) == expected


def test_a_remedy_from_after_the_profiles_date_brings_its_own_date(releases):
    def reached(requirement):
        return lines(releases().in_reach(Change((Constrain(requirement),), "")))

    assert reached("six>=1.17") == [
        'constraints: [six>=1.17] package_dates: {six: "2024-12-07"}',
        'constraints: [six>=1.17] as_of: "2024-12-07"',
    ]
    assert reached("six>=1.16") == ["constraints: [six>=1.16]"]


def test_a_pin_from_after_the_profiles_date_is_kept(releases):
    assert lines(releases("packages: [six==1.17.0]").admitting("six")) == [
        'package_dates: {six: "2024-12-07"}'
    ]


def test_a_pin_that_fails_to_import_moves_within_its_series_first(releases):
    index = releases("packages: [librosa==0.6.0, pyyaml==6.0, six]")
    assert lines(index.past_the_pin_of("librosa")) == [
        "constraints: [librosa==0.6.3]",
        "constraints: [librosa==0.10.1]",
    ]
    assert lines(index.past_the_pin_of("yaml")) == ["constraints: [pyyaml==6.0.1]"]
    assert index.past_the_pin_of("six") == index.past_the_pin_of("numpy") == []


def test_a_patch_of_an_installed_package_is_made_from_its_locked_wheel():
    loaded = load_profile("cuda12-torch2.10")
    lock = read_lock(beside(loaded.path))
    facts = facts_for_repair(loaded.profile, lock, Host(), load_settings({}))
    assert lock.versions["mpmath"] in facts.read_file("mpmath", "mpmath/__init__.py")
    assert facts.read_file("mpmath", "mpmath/absent.py") is None
