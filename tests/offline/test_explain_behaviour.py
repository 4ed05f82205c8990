"""Tests how a known change of behaviour is told from the common mistake that gives the same exception."""

import pytest

from envbuild.index.outline import outline
from offline.test_explain_late_failures import locked, values
from offline.test_explain_remedies import findings, in_user_code, inside

STATE_DICT = "RuntimeError: Error(s) in loading state_dict for Net:\n"
BEAMS = (
    "RuntimeError: The size of tensor a (3) must match the size of tensor b (9) at non-singleton dimension 0"
)


def causes(log, **facts):
    return [(finding.cause, finding.severity) for finding in findings(log, **facts)]


def test_a_known_change_replaces_the_mistake_that_gives_the_same_exception():
    assert causes(BEAMS) == [("dependency-drift", "warning")]
    renamed = f'{STATE_DICT}Missing key(s) in state_dict: "conv1.lin.weight".'
    assert values(renamed) == ["torch-geometric<2"]


def test_the_mistake_is_named_if_the_release_that_changed_is_not_installed():
    assert causes(BEAMS, **locked()) == [("not-environment", "warning")]
    assert causes(BEAMS, **locked(transformers="4.25.1")) == [("not-environment", "warning")]


def test_a_change_in_a_later_exception_does_not_hide_a_mistake():
    log = "RuntimeError: mat1 and mat2 shapes cannot be multiplied\nKeyError: 'final_observation'"
    assert causes(log)[0] == ("not-environment", "warning")


def test_a_checkpoint_that_lacks_every_key_is_no_matter_of_versions():
    keys = '"bert.embeddings.position_ids", "bert.embeddings.word_embeddings.weight"'
    assert causes(f"{STATE_DICT}Missing key(s) in state_dict: {keys}") == [("not-environment", "warning")]


@pytest.mark.parametrize("name", ["'sp_model'", "sp_model"])
def test_a_quoted_name_matches_no_longer_name(name):
    message = "AttributeError: 'MyTokenizer' object has no attribute {}"
    assert values(message.format(name)) == ["transformers<4.34"]
    assert "transformers<4.34" not in values(message.format(name.replace("model", "model_path")))


def test_a_member_of_a_class_with_a_common_name_is_dated_unless_the_class_is_the_users():
    message = "AttributeError: 'Tensor' object has no attribute 'tile'"
    assert values(in_user_code(message, "x = x.tile(2)")) == ["torch>=1.8"]
    assert values(in_user_code(message, "x = self.tile(2)")) == []


def test_a_class_that_may_be_the_users_gives_an_error_only_if_its_library_is_in_use():
    message = "AttributeError: 'Trainer' object has no attribute 'scaler'"
    assert causes(message) == [("api-removed", "warning")]
    assert causes(message, **locked(transformers="4.40.0")) == [("api-removed", "error")]


def test_a_member_that_is_set_outside_the_constructor_is_listed():
    source = (
        b"class A:\n    def run(self, other):\n        for _ in other:\n            self.a = other.b = 1\n"
    )
    assert {"A#a", "A#b"} & outline(source, with_details=True).details == {"A#a"}


def test_the_members_of_a_compiled_base_class_count_as_those_of_the_tensor():
    assert values("AttributeError: 'Tensor' object has no attribute 'mT'") == ["torch>=1.11"]


def test_the_class_of_an_exception_names_its_library():
    first = findings("pytorch_lightning.utilities.exceptions.MisconfigurationException: No.")[0]
    assert (first.cause, first.severity, first.package) == (
        "dependency-drift",
        "warning",
        "pytorch-lightning",
    )


def test_a_removal_from_a_class_gives_the_release_that_it_states():
    assert values("AttributeError: `ptp` was removed from the ndarray class in NumPy 2.0.") == ["numpy<2.0"]


def test_an_unfamiliar_error_from_keras_3_tells_how_to_get_keras_2():
    first = findings(inside("keras/src/layers/layer.py", "ValueError: No.", "raise ValueError("))[0]
    assert (first.severity, "TF_USE_LEGACY_KERAS" in first.fix) == ("warning", True)
