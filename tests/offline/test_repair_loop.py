"""The loop's choices, on a made-up profile whose faults and their remedies are tables."""

from envbuild.checks.ladder import TOP, foot_of
from envbuild.core.findings import Finding
from envbuild.core.remedies import AddPackage
from envbuild.repair.loop import Attempt, Change, Obstacle, Repair

LOCK, BUILD, IMPORTS = map(foot_of, ("lock", "build", "imports"))


class Bench:
    """A workbench whose faults are (stage, name, changes offered, changes that fix it, change that causes it)."""

    def __init__(self, *faults):
        self.faults = faults
        self.attempts = []
        self.kept = None

    def alters(self, kept, change):
        return change not in kept

    def lock(self, changes):
        outcome = self._outcome(changes)
        return outcome if outcome.milestone <= LOCK else None

    def attempt(self, changes):
        self.attempts.append("".join(change.why for change in changes))
        return self._outcome(changes)

    def confirm(self, changes):
        return self.attempt(changes)

    def search(self, kept, obstacle):
        return None

    def keep(self):
        self.kept = self.attempts[-1]

    def _outcome(self, changes):
        made = {change.why for change in changes}
        left = [fault for fault in self.faults if not made & set(fault[3]) and fault[4] in (None, *made)]
        stage = min((fault[0] for fault in left), default=TOP)
        obstacles = [
            Obstacle(
                Finding("package-missing", "error", "It failed.", name=name),
                tuple(Change((AddPackage(letter),), letter) for letter in offered),
            )
            for fault_stage, name, offered, _, _ in left
            if fault_stage == stage
        ]
        return Attempt(stage, [obstacle.finding for obstacle in obstacles], obstacles)


def repaired(*faults, rounds=10):
    repair = Repair(bench := Bench(*faults))
    stage = repair.run(rounds).milestone
    return (
        stage,
        bench.attempts,
        bench.kept,
        "".join(change.why for past in repair.rounds for change in past.taken_back),
    )


def test_all_of_a_rounds_failures_are_fixed_at_once():
    faults = (IMPORTS, "one", "a", "a", None), (IMPORTS, "two", "b", "b", None)
    assert repaired(*faults) == (TOP, ["", "ab"], "ab", "")


def test_a_remedy_that_does_not_help_is_taken_back_and_the_next_is_tried():
    assert repaired((IMPORTS, "one", "ab", "b", None)) == (TOP, ["", "a", "b"], "b", "a")


def test_a_remedy_that_does_not_lock_costs_no_build():
    faults = (IMPORTS, "one", "ab", "ab", None), (LOCK, "conflict", "", "", "a")
    assert repaired(*faults) == (TOP, ["", "b"], "b", "a")


def test_a_new_package_that_fails_to_build_is_fixed_or_else_taken_back():
    missing = (IMPORTS, "one", "a", "a", None)
    assert repaired(missing, (BUILD, "gcc", "b", "b", "a")) == (TOP, ["", "a", "ab"], "ab", "")
    assert repaired(missing, (BUILD, "gcc", "", "", "a")) == (IMPORTS, ["", "a"], "", "a")


def test_one_pin_that_settles_a_conflict_is_preferred_to_two():
    faults = (LOCK, "first", "ab", "ab", None), (LOCK, "second", "c", "c", "a")
    assert repaired(*faults) == (TOP, ["", "b"], "b", "")


def test_with_no_remedy_left_the_best_profile_stays_and_nothing_is_tried_twice():
    faults = (BUILD, "first", "a", "a", None), (IMPORTS, "second", "bc", "", None)
    assert repaired(*faults) == (IMPORTS, ["", "a", "ab", "ac"], "a", "bc")


def test_changes_that_only_lead_back_to_the_first_failure_are_not_kept():
    faults = (IMPORTS, "one", "a", "", None), (BUILD, "detour", "b", "b", "a")
    assert repaired(*faults) == (IMPORTS, ["", "a", "ab"], "", "ab")


def test_the_rounds_are_limited():
    assert repaired((IMPORTS, "one", "abc", "c", None), rounds=2)[:3] == (IMPORTS, ["", "a"], "")


def test_the_profile_that_stays_holds_no_change_that_did_not_help():
    faults = (IMPORTS, "one", "a", "a", None), (IMPORTS, "two", "b", "", None)
    assert repaired(*faults) == (IMPORTS, ["", "ab", "a"], "a", "b")


def test_from_a_dead_end_it_goes_back_and_tries_the_next_remedy():
    faults = (IMPORTS, "one", "ac", "ac", None), (BUILD, "gcc", "b", "", "a")
    assert repaired(*faults) == (TOP, ["", "a", "ab", "c"], "c", "ab")


def test_attempts_that_end_before_a_build_use_up_few_rounds():
    faults = [(LOCK, name, name, name, before) for before, name in zip([None, *"abcd"], "abcde", strict=True)]
    assert repaired(*faults, rounds=2)[:3] == (TOP, ["", "a", "ab", "abc", "abcd", "abcde"], "abcde")


def test_without_a_known_remedy_an_experiment_finds_one():
    bench = Bench((IMPORTS, "one", "", "x", None))
    bench.search = lambda kept, obstacle: Change((AddPackage("x"),), "x")
    assert (Repair(bench).run(10).milestone, bench.kept) == (TOP, "x")


def test_a_failure_that_only_the_real_image_shows_is_repaired_too():
    class Hiding(Bench):
        def attempt(self, changes):
            seen = super().attempt(changes)
            return Attempt(TOP, [], is_provisional=True) if changes else seen

        def confirm(self, changes):
            return super().attempt(changes)

    bench = Hiding((IMPORTS, "one", "a", "a", None), (IMPORTS, "hidden", "b", "b", "a"))
    best = Repair(bench).run(10)
    assert (best.milestone, best.is_provisional, bench.attempts) == (TOP, False, ["", "a", "a", "ab", "ab"])
