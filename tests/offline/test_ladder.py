"""The ladder's order and milestones, on rungs that need no engine."""

import pytest

from envbuild.checks import ladder
from envbuild.checks.climb import Climb, ClimbOptions, Milestone
from envbuild.checks.tracebacks import explained
from envbuild.core.findings import Finding
from envbuild.explain.situation import KnownFacts

ERROR = Finding("check-failed", "error", "It failed.")


@pytest.fixture
def climbed(monkeypatch):
    def climb_with(failing, last="d", **positions):
        def rung(name):
            return ladder.Rung(name, lambda climb: [ERROR] if name in failing else [], name in "ab")

        monkeypatch.setattr(ladder, "LADDER", tuple(map(rung, "abcd")))
        monkeypatch.setattr(ladder, "TOP", Milestone(4))
        climb = Climb(None, ClimbOptions(), None, positions=positions)
        ladder.ascend(climb, last)
        return "".join(climb.results), ladder.milestone_of(climb)

    return climb_with


def test_only_a_failed_prerequisite_ends_the_climb(climbed):
    assert climbed("") == ("abcd", Milestone(4))
    assert climbed("b") == ("ab", Milestone(1))
    assert climbed("cd") == ("abcd", Milestone(2))
    assert climbed("", c=(7,)) == ("abcd", Milestone(2, (7,)))
    assert climbed("", last="a") == ("a", Milestone(1))


def test_a_higher_rung_is_further_than_any_position_on_a_lower_one():
    assert Milestone(2) < Milestone(2, (5, 10)) < Milestone(2, (5, 11)) < Milestone(3)


def failure(module, line=7, release="1.0"):
    log = f"""Traceback (most recent call last):
  File "/src/train.py", line 3, in <module>
    import lab
  File "/opt/python/lib/python3.10/site-packages/lab/core.py", line {line}, in load
    import {module}
ModuleNotFoundError: No module named '{module}'
"""
    return explained(Finding("check-failed", "error", f"lab {release} failed."), log, KnownFacts())


def test_failures_are_told_apart_by_their_facts_and_not_their_words():
    finding = failure("yaml")
    assert (finding.name, finding.file, finding.line, finding.raised.module) == ("yaml", "train.py", 3, "lab")
    assert (finding.raised.exception, finding.raised.function) == ("ModuleNotFoundError", "load")
    assert failure("yaml", line=9, release="1.1").identity == finding.identity
    assert failure("cv2").identity != finding.identity
