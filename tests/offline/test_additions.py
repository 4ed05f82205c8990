import pytest

from envbuild.lock.layers import with_additions
from envbuild.lock.model import MAX_ADDITIONS, Wheel


def relocked(*rounds):
    """Return the last lock's layers. A round is words such as `b2`, which is package b in version 2."""
    wheels = []
    for words in rounds:
        wheels = with_additions(
            [Wheel(name=word[0], version=word[1:] or "1") for word in words.split()], wheels
        )
    count = max(wheel.addition for wheel in wheels) + 1
    return ["".join(wheel.name for wheel in wheels if wheel.addition == number) for number in range(count)]


@pytest.mark.parametrize(
    ("rounds", "layers"),
    [
        (["a b"], ["ab"]),
        (["", "a"], ["a"]),
        (["a b", "a b c", "a b c d e"], ["ab", "c", "de"]),
        (["a b", "a b c", "a b c"], ["ab", "c"]),
        (["a", "a b", "a b c", "a b2 c"], ["a", "bc"]),
        (["a", "a b", "a b c", "a b"], ["a", "b"]),
        (["a b", "a b c", "b c d"], ["bcd"]),
    ],
)
def test_layers_stay_up_to_the_first_that_changed(rounds, layers):
    assert relocked(*rounds) == layers


def test_the_last_layer_takes_in_what_comes_after_it():
    letters = "abcdefghijkl"
    layers = relocked(*(" ".join(letters[: count + 1]) for count in range(len(letters))))
    assert layers == [*letters[:MAX_ADDITIONS], letters[MAX_ADDITIONS:]]
