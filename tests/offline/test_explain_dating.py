"""Tests the faults that are dated by the tables of Python's names, PyTorch's headers and libraries' messages."""

import pytest

from offline.test_explain_remedies import SITE, findings, in_user_code, inside, lines, raised

THREE_CHANNELS = "ValueError: the input array must have size 3 along `channel_axis`, got (256, 256)"
NUM_ITEMS = "TypeError: Mine.compute_loss() got an unexpected keyword argument 'num_items_in_batch'"


def values(log, **facts):
    return [remedy.value for remedy in findings(log, **facts)[0].remedies]


@pytest.mark.parametrize(
    ("message", "python"),
    [
        ("AttributeError: module 'time' has no attribute 'clock'", "3.7"),
        ("ImportError: cannot import name 'gcd' from 'fractions'", "3.8"),
        ("AttributeError: 'Thread' object has no attribute 'isAlive'", "3.8"),
        ("AttributeError: 'str' object has no attribute 'removeprefix'", "3.9"),
        ("ImportError: cannot import name 'Self' from 'typing'", "3.11"),
        ("ModuleNotFoundError: No module named 'tomllib'", "3.11"),
        ("ModuleNotFoundError: No module named 'imghdr'", "3.12"),
    ],
)
def test_a_name_of_python_gives_the_nearest_python_that_has_it(message, python):
    assert values(in_user_code(message))[0] == python


def test_a_python_that_has_the_name_is_not_blamed():
    assert values(in_user_code("AttributeError: module 'math' has no attribute 'prod'"), python="3.11") == []


def test_a_module_of_the_repository_is_not_taken_for_pythons():
    log = in_user_code("ModuleNotFoundError: No module named 'pipes'")
    assert values(log, own_modules={"pipes": "lib"}) == ["/src:/src/lib"]


@pytest.mark.parametrize(("code", "python"), [("match kind:", "3.10"), ("while n := read():", "3.8")])
def test_syntax_gives_the_first_python_that_reads_it(code, python):
    assert values(in_user_code("    ^\nSyntaxError: invalid syntax", code)) == [python]


def test_a_slip_in_the_users_syntax_is_not_the_environments():
    assert findings(in_user_code("SyntaxError: invalid syntax", "x = = 1"))[0].cause == "unrecognised"


@pytest.mark.parametrize(
    ("log", "remedy"),
    [
        ('a.cu(3): error: identifier "THCCeilDiv" is undefined', "framework: torch<1.11"),
        ("a.cpp:3:1: error: 'THCudaCheck' was not declared in this scope", "framework: torch<1.11"),
        ("fatal error: TH/TH.h: No such file or directory", "framework: torch<1.11"),
        ("fatal error: ATen/cuda/Atomic.cuh: No such file or directory", "framework: torch>=1.11"),
        ('a.cu(3): error: identifier "__hmax" is undefined', "compilers: true"),
        ("/usr/bin/ld: cannot find -lcudart", "compilers: true"),
        ("/usr/bin/ld: cannot find -laio: No such file or directory", "apt: [libaio-dev]"),
        ("/usr/bin/ld: cannot find -lGL", "apt: [libgl-dev]"),
        ("CMake Error at a.cmake:1 (message):\n  Could NOT find ZLIB (missing: A)", "apt: [zlib1g-dev]"),
    ],
)
def test_what_a_build_lacks_gives_its_remedy(log, remedy):
    assert lines(log)[0] == remedy


def test_what_cmake_can_do_without_is_no_fault():
    assert findings("-- Could NOT find ZLIB (missing: ZLIB_LIBRARY)")[0].cause == "unrecognised"


def test_a_message_is_dated_by_the_releases_that_raise_it():
    first = findings(inside("skimage/color/colorconv.py", THREE_CHANNELS))[0]
    assert (first.severity, first.remedies[0].value) == ("warning", "scikit-image<0.19")


@pytest.mark.parametrize(
    "log",
    [
        in_user_code(THREE_CHANNELS),
        inside("pandas/core.py", THREE_CHANNELS),
        inside(
            "transformers/hub.py", "OSError: We couldn't connect to 'a' to load this file, couldn't find it"
        ),
    ],
)
def test_a_message_is_not_dated_if_another_raised_it_or_the_machine_caused_it(log):
    assert values(log) == []


def test_a_library_that_passes_a_new_keyword_to_an_old_subclass_is_held_back():
    log = inside("transformers/trainer.py", NUM_ITEMS, "loss = self.compute_loss(model, inputs, n=n)")
    assert values(log) == ["transformers<4.46"]


def test_the_same_keyword_from_the_users_code_needs_the_newer_library():
    wrapper = (f"{SITE}/transformers/utils/deprecation.py", "return func(*args, **kwargs)")
    log = raised(NUM_ITEMS.replace("Mine", "Trainer"), ("/src/train.py", "super().compute_loss("), wrapper)
    assert values(log) == ["transformers>=4.46"]


def test_an_object_that_an_older_release_saved_holds_the_library_back():
    log = raised(
        "AttributeError: 'Upsample' object has no attribute 'recompute_scale_factor'",
        (f"{SITE}/torch/nn/modules/upsampling.py", "recompute_scale_factor=self.recompute_scale_factor)"),
        (f"{SITE}/torch/nn/modules/module.py", "raise AttributeError("),
    )
    assert values(log) == ["torch<1.11"]


def test_a_package_that_fails_in_its_import_is_set_against_what_the_line_uses():
    frames = [("/src/train.py", "import lab"), (f"{SITE}/lab/__init__.py", "TYPES = np.dtype(kinds)")]
    log = raised("TypeError: data type not understood", *frames)
    assert findings(log)[0].cause == "dependency-drift"
    assert "numpy<2" in findings(log)[0].fix
    assert findings(log.replace("import lab", "lab.run()"))[0].cause == "unrecognised"


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        (
            "ImportError: T5Tokenizer requires the SentencePiece library but it was not found",
            ["sentencepiece"],
        ),
        ("ImportError: Missing optional dependency 'openpyxl'.", ["openpyxl"]),
        ("ImportError: Missing optional dependency 'a-strangers'.", []),
        (
            "AssertionError: MMCV==1.3.9 is used but incompatible. Please install mmcv>=[1, 1, 4], <=[1, 2, 0].",
            ["mmcv>=1.1.4,<=1.2.0"],
        ),
        ("AttributeError: module 'whisper' has no attribute 'load_model'", ["openai-whisper"]),
        ("ValueError: 'llava' is already used by a Transformers config", ["transformers<4.36"]),
        ("RuntimeError: Unknown model (vit_base_patch16_224_in21k)", ["timm<0.9.0,>=0.4.5"]),
    ],
)
def test_what_a_message_names_gives_the_package(message, wanted):
    assert values(message) == wanted
