"""Tests which library is suspected when the failing name or message does not show one."""

import pytest

from offline.test_explain_remedies import SITE, findings

SHAPES = (
    "RuntimeError: The size of tensor a (8) must match the size of tensor b (9) at non-singleton dimension 1"
)
UNPACK = "ValueError: too many values to unpack (expected 2)"
DOWNLOADED = "/cache/huggingface/modules/transformers_modules/lab/net/modeling_net.py"


def traceback(path, code, message):
    return f'Traceback (most recent call last):\n  File "{path}", line 7, in f\n    {code}\n{message}\n'


def in_library(module, message, code="y = x[key]"):
    return traceback(f"{SITE}/{module}/core.py", code, message)


def bounds(log, **facts):
    return [remedy.value for remedy in findings(log, **facts)[0].remedies]


def unexpected(function, keyword):
    return f"TypeError: {function}() got an unexpected keyword argument '{keyword}'"


@pytest.mark.parametrize(
    ("log", "bound"),
    [
        (unexpected("MyNet.__init__", "pretrained_cfg_overlay"), "timm<0.9"),
        (unexpected("patch.<locals>.forward", "cross_attention_kwargs"), "diffusers<0.12"),
        (in_library("diffusers", unexpected("forward", "scale"), "h = block(h, scale=s)"), "diffusers<0.21"),
        (traceback("sample.py", "net(ids, past=cache)", unexpected("forward", "past")), "transformers<3.1"),
    ],
)
def test_a_keyword_that_one_library_has_gives_a_bound_on_that_library(log, bound):
    assert bounds(log)[0].startswith(bound)


@pytest.mark.parametrize("keyword", ["mask", "scale", "my_own_option"])
def test_a_common_or_unknown_keyword_in_the_users_call_gets_no_bound(keyword):
    assert bounds(traceback("train.py", f"net(x, {keyword}=1)", unexpected("forward", keyword))) == []


def test_a_keyword_is_not_blamed_on_a_library_that_the_lock_lacks():
    facts = {"installed": {"torch": "2.5.1"}, "planned": {"python": "3.10"}}
    assert bounds(unexpected("MyNet.__init__", "pretrained_cfg_overlay"), **facts) == []


@pytest.mark.parametrize(
    ("log", "package"),
    [
        (in_library("peft", "KeyError: 'q'"), "peft"),
        (in_library("sklearn", "IndexError: tuple index out of range"), "scikit-learn"),
        (in_library("torch_geometric", "AssertionError", "assert x"), "torch-geometric"),
        (in_library("diffusers", SHAPES), "diffusers"),
        (traceback(DOWNLOADED, "x = x + y", SHAPES), "transformers"),
        (traceback(DOWNLOADED, "a, b = self.attend(x)", UNPACK), "transformers"),
        (traceback("train.py", "a, b = librosa.effects.split(x)", UNPACK), "librosa"),
    ],
)
def test_an_undated_error_names_its_library_in_a_warning_without_a_remedy(log, package):
    finding = findings(log)[0]
    assert (finding.cause, finding.severity) == ("dependency-drift", "warning")
    assert (finding.package, finding.remedies) == (package, ())


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (in_library("sklearn", "ValueError: Bad labels", "raise ValueError(text)"), "unrecognised"),
        (in_library("torchvision", SHAPES), "not-environment"),
        (traceback("train.py", "a, b = batch", UNPACK), "unrecognised"),
        (UNPACK, "unrecognised"),
        (traceback("train.py", "assert images", "AssertionError"), "not-environment"),
    ],
)
def test_bad_input_is_not_blamed_on_a_release(log, cause):
    assert findings(log)[0].cause == cause


def test_a_launchers_exception_does_not_hide_the_scripts():
    launcher = in_library("accelerate", "subprocess.CalledProcessError: Command failed", "raise error")
    assert findings(in_library("peft", "KeyError: 'q'") + launcher)[0].package == "peft"


def test_a_traceback_copied_from_colab_shows_its_library():
    log = f"[{SITE}/peft/core.py](https://localhost:8080/#) in f(x)\n--> 7     y = x[key]\n\nKeyError: 'q'\n"
    assert findings(log)[0].package == "peft"
