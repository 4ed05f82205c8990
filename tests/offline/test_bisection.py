"""The search for a release, on a package whose history is a table."""

import datetime
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from envbuild.checks.climb import Milestone
from envbuild.core.findings import Finding
from envbuild.index.client import Release
from envbuild.repair.bisection import Bisection
from envbuild.repair.loop import Attempt, Obstacle
from envbuild.repair.old_pins import fewest_to_upgrade
from envbuild.repair.pruning import FEWEST_UNUSED, pruned

# A series every four months, with 1.12 locked.
RELEASES = [
    Release(f"1.{number}.0", str(datetime.date(2018, 1, 1) + datetime.timedelta(120 * number)), [], None)
    for number in range(20)
]


def failure(line):
    finding = Finding("unrecognised", "error", "It failed.", file="train.py", line=line)
    return Attempt(Milestone(8, (line,)), [finding], [Obstacle(finding, ())], "image")


def searched(works, fails_sooner=()):
    def try_change(change):
        wanted = Requirement(change.remedies[0].value).specifier
        allowed = [Version(release.version).minor for release in RELEASES if release.version in wanted]
        number = min(allowed) if ">" in str(wanted) else max(allowed)
        trials.append(number)
        return Attempt(Milestone(9), []) if number in works else failure(5 if number in fails_sooner else 10)

    trials = []
    releases = SimpleNamespace(installable=lambda name: RELEASES, in_reach=lambda change: [change])
    bisection = Bisection(failure(10), failure(10).obstacles[0], releases, try_change)
    change = bisection.search({"lab": "1.12.0"})
    assert len(trials) == len(set(trials)) <= 7
    return change and change.remedies[0].value


@pytest.mark.parametrize(
    ("works", "fails_sooner", "bound"),
    [
        (range(12), (), "lab<1.12"),
        (range(4), (), "lab<1.4"),
        # The probe overshoots the few releases that work.
        (range(5, 7), range(5), "lab<1.7"),
        (range(9), range(9, 11), "lab<1.9"),
        (range(15, 20), (), "lab>=1.15"),
        ((), (), None),
        ((), range(10), None),
    ],
)
def test_the_loosest_bound_that_gets_further_is_found(works, fails_sooner, bound):
    assert searched(works, fails_sooner) == bound


def test_a_long_list_is_cut_in_one_move_and_keeps_the_pins_that_others_need():
    unused = [f"p{number:02}" for number in range(FEWEST_UNUSED)]
    first, second = pruned(unused, lambda change: ["p00", "torch"])
    assert (first.remedies[0].value.split(), second.remedies[0].value.split()) == (unused[1:], unused)
    assert pruned(unused[1:], lambda change: []) == []


@pytest.mark.parametrize(("attempt", "cleared"), [(failure(10), ["lab"]), (Attempt(Milestone(1), []), [])])
def test_a_package_is_cleared_only_if_another_release_really_ran(attempt, cleared):
    releases = SimpleNamespace(installable=lambda name: RELEASES, in_reach=lambda change: [change])
    bisection = Bisection(failure(10), failure(10).obstacles[0], releases, lambda change: attempt)
    assert (bisection.search({"lab": "1.12.0"}), bisection.tried) == (None, cleared)


@pytest.mark.parametrize(("faulty", "upgraded"), [("f", "f"), ("ab", "ab"), ("ah", "abcdefgh"), ("z", "")])
def test_no_more_old_pins_are_upgraded_than_halving_shows_to_be_needed(faulty, upgraded):
    def names(change):
        return "".join(Requirement(remedy.value).name for remedy in change.remedies) if change else ""

    change = fewest_to_upgrade(
        dict.fromkeys("abcdefgh", "1.0"), lambda change: set(faulty) <= set(names(change))
    )
    assert names(change) == upgraded
