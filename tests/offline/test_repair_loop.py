"""The loop's choices, on a made-up profile whose faults and their remedies are tables."""

from envbuild.findings import Finding
from envbuild.remedies import AddPackage
from envbuild.repair.loop import Attempt, Change, Obstacle, Repair, Stage


class Bench:
    """`faults` are (stage, name, changes offered, changes that mend it, the change that brings it or None)."""

    def __init__(self, *faults):
        self.faults, self.attempts, self.kept = faults, [], None

    def alters(self, kept, change):
        return change not in kept

    def lock(self, changes):
        outcome = self._outcome(changes)
        return outcome if outcome.stage <= Stage.LOCK else None

    def attempt(self, changes):
        self.attempts.append("".join(change.why for change in changes))
        return self._outcome(changes)

    def keep(self):
        self.kept = self.attempts[-1]

    def _outcome(self, changes):
        made = {change.why for change in changes}
        left = [each for each in self.faults if not made & set(each[3]) and each[4] in (None, *made)]
        stage = min((each[0] for each in left), default=Stage.DONE)
        obstacles = [
            Obstacle(
                Finding("package-missing", "error", name), tuple(Change((AddPackage(c),), c) for c in offered)
            )
            for at, name, offered, _, _ in left
            if at == stage
        ]
        return Attempt(stage, [each.finding for each in obstacles], obstacles)


def repaired(*faults, rounds=10):
    repair = Repair(bench := Bench(*faults))
    stage = repair.run(rounds).stage
    return (
        stage,
        bench.attempts,
        bench.kept,
        "".join(c.why for each in repair.rounds for c in each.taken_back),
    )


def test_all_of_a_rounds_failures_are_mended_at_once():
    faults = (Stage.IMPORTS, "one", "a", "a", None), (Stage.IMPORTS, "two", "b", "b", None)
    assert repaired(*faults) == (Stage.DONE, ["", "ab"], "ab", "")


def test_a_remedy_that_does_not_help_is_taken_back_and_the_next_is_tried():
    assert repaired((Stage.IMPORTS, "one", "ab", "b", None)) == (Stage.DONE, ["", "a", "b"], "b", "a")


def test_a_remedy_that_does_not_lock_costs_no_build():
    faults = (Stage.IMPORTS, "one", "ab", "ab", None), (Stage.LOCK, "conflict", "", "", "a")
    assert repaired(*faults) == (Stage.DONE, ["", "b"], "b", "a")


def test_a_new_package_that_fails_to_build_is_mended_or_else_taken_back():
    missing = (Stage.IMPORTS, "one", "a", "a", None)
    assert repaired(missing, (Stage.BUILD, "gcc", "b", "b", "a")) == (Stage.DONE, ["", "a", "ab"], "ab", "")
    assert repaired(missing, (Stage.BUILD, "gcc", "", "", "a")) == (Stage.IMPORTS, ["", "a"], "", "a")


def test_one_pin_that_settles_a_conflict_is_preferred_to_two():
    faults = (Stage.LOCK, "first", "ab", "ab", None), (Stage.LOCK, "second", "c", "c", "a")
    assert repaired(*faults) == (Stage.DONE, ["", "b"], "b", "")


def test_with_no_remedy_left_the_best_profile_stays_and_nothing_is_tried_twice():
    faults = (Stage.BUILD, "first", "a", "a", None), (Stage.IMPORTS, "second", "bc", "", None)
    assert repaired(*faults) == (Stage.IMPORTS, ["", "a", "ab", "ac"], "a", "bc")


def test_the_rounds_are_limited():
    assert repaired((Stage.IMPORTS, "one", "abc", "c", None), rounds=2)[:3] == (Stage.IMPORTS, ["", "a"], "")


def test_the_profile_that_stays_holds_no_change_that_did_not_help():
    faults = (Stage.IMPORTS, "one", "a", "a", None), (Stage.IMPORTS, "two", "b", "", None)
    assert repaired(*faults) == (Stage.IMPORTS, ["", "ab", "a"], "a", "b")


def test_from_a_dead_end_it_goes_back_and_tries_the_next_remedy():
    faults = (Stage.IMPORTS, "one", "ac", "ac", None), (Stage.BUILD, "gcc", "b", "", "a")
    assert repaired(*faults) == (Stage.DONE, ["", "a", "ab", "c"], "c", "ab")
