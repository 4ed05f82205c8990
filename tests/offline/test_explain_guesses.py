"""Tests messages that say little: a name without its library, a count of arguments, or a package's own words."""

import io

import pytest

from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts


def first(log, **facts):
    return explain(io.BytesIO(log.encode()), KnownFacts(**facts)).findings[0]


def values(finding):
    return [remedy.value for remedy in finding.remedies]


def raised_in(path, message, code="run()"):
    return f'Traceback (most recent call last):\n  File "{path}", line 1, in f\n    {code}\n{message}\n'


def inside(package, message):
    return raised_in(f"/env/lib/python3.10/site-packages/{package}/core.py", message)


@pytest.mark.parametrize(
    ("log", "bound"),
    [
        ("TypeError: __init__() got an unexpected keyword argument 'tpu_cores'", "pytorch-lightning<2.0"),
        ("ImportError: cannot import name 'compare_ssim'", "scikit-image<0.18"),
        ("KeyError: 'mistral'", "transformers>=4.34"),
    ],
)
def test_a_name_without_its_library_gets_a_bound_and_only_a_warning(log, bound):
    finding = first(log)
    assert finding.severity == "warning"
    assert values(finding)[0].startswith(bound)


def test_a_name_that_many_libraries_have_gets_no_bound():
    assert first("ImportError: cannot import name 'utils'").remedies == ()


def test_a_key_in_the_users_own_code_is_no_model():
    assert first(raised_in("train.py", "KeyError: 'mistral'")).cause == "not-environment"


@pytest.mark.parametrize(
    ("log", "bound"),
    [
        (inside("numba", "ImportError: This needs NumPy 1.21 or lower"), "numpy<1.22"),
        ("AssertionError: Please update timm to 0.9.2", "timm>=0.9.2"),
        (inside("pandas", "TypeError: That option was removed in version 2.0."), "pandas<2.0"),
        ("error: scipy 1.5.0 is installed but scipy>=1.7 is required by {'lab'}", "scipy>=1.7"),
        ("PackageNotFoundError: No package metadata was found for einops", "einops"),
        ("AttributeError: Can't get attribute 'Int64Index' on <module 'pandas'>", "pandas<2.0"),
        (
            raised_in("a.py", "AttributeError: 'module' object has no attribute 'Session'", "tf.Session()"),
            "tensorflow<2",
        ),
        ("ModuleNotFoundError: No module named 'moviepy.editor'", "moviepy<2"),
        ("ModuleNotFoundError: No module named 'jax.experimental.gda_serialization'", "jax<0.4"),
    ],
)
def test_the_bound_follows_from_the_message(log, bound):
    assert values(first(log))[0].startswith(bound)


def test_a_removal_that_is_yet_to_come_gives_no_bound():
    assert first(inside("pandas", "ValueError: It is deprecated and will be removed in 9.0")).remedies == ()


def test_an_upheaval_after_the_installed_release_is_not_blamed():
    assert first("No module named 'moviepy.unheard_of'", installed={"moviepy": "1.0.3"}).remedies == ()


def test_a_log_cannot_have_an_unknown_distribution_installed():
    assert first("PackageNotFoundError: No package metadata was found for a-strangers").remedies == ()


def test_a_count_of_arguments_is_suspected_only_outside_the_users_code():
    message = "TypeError: hook() takes 2 positional arguments but 3 were facts"
    assert first(inside("pytorch_lightning", message)).cause == "dependency-drift"
    assert first(raised_in("train.py", message)).cause == "unrecognised"


def test_a_function_with_cuda_in_its_name_is_no_extension():
    assert first("cannot import name 'get_cuda_stream' from 'triton.runtime.jit'").cause == "api-removed"


def test_the_jaxlib_that_suits_jax_is_named():
    log = "RuntimeError: jaxlib is version 0.4.1, but this version of jax requires version >= 0.4.7."
    assert "jaxlib==0.4.7" in first(log).fix


def test_a_module_that_is_there_is_not_said_to_have_been_removed():
    finding = first("AttributeError: module 'keras.engine.base_layer' has no attribute 'unheard_of'")
    assert "keras<2.13" not in values(finding)


def test_a_class_that_a_package_imports_only_where_it_can_names_the_missing_package():
    finding = first(inside("trl", "NameError: name 'LoraConfig' is not defined"))
    assert (finding.cause, finding.severity, values(finding)) == ("package-missing", "warning", ["peft"])
    assert first(inside("peft", "NameError: name 'LoraConfig' is not defined")).remedies == ()
    assert (
        first(raised_in("train.py", "NameError: name 'LoraConfig' is not defined")).cause == "not-environment"
    )


def test_a_bound_goes_to_the_variant_that_is_installed():
    log = "ImportError: This version of TensorFlow Probability requires TensorFlow version >= 2.15"
    finding = first(log, framework="jax==0.4.22", installed={"tensorflow-cpu": "2.8.4"})
    assert values(finding) == ["tensorflow-cpu>=2.15"]
