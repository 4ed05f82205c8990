"""Tests where `init` finds a repository's packages, and how it makes them fit together."""

import json
from functools import partial
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import adopting
from envbuild.adopt.project_files import pip_specifier
from envbuild.catalog import distributions
from envbuild.core import ranges
from envbuild.core.remedies import Constrain
from envbuild.profile import values
from serving import commit


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path)


@pytest.mark.parametrize(
    ("poetry", "pip"),
    [
        ("^1.9.0rc1", ">=1.9.0rc1,<2.0.0"),
        ("^0.2.3", ">=0.2.3,<0.3.0"),
        ("~1.2", ">=1.2,<1.3"),
        ("^1.2 || ^2.0", ">=2.0,<3.0"),
        (">=1.2, !=1.5", ">=1.2,!=1.5"),
        ("1.2.*", "==1.2.*"),
        ("1.2.3", "==1.2.3"),
        ("*", ""),
    ],
)
def test_poetrys_constraints(poetry, pip):
    assert SpecifierSet(pip_specifier(poetry)) == SpecifierSet(pip)


def test_a_constraint_that_poetry_cannot_read_is_named(adopt):
    got = adopt({"pyproject.toml": "[tool.poetry.dependencies]\ntorch = '*'\ntqdm = 'latest'"})
    assert got.messages("line-dropped").startswith("pyproject.toml:3: dropped tqdm")


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "Run `pip install -U labtools==1.2 unrelated -f https://example.org`, and train."},
        {"docs/INSTALL.md": "conda install -c lab labtools==1.2"},
        {"Dockerfile": "FROM debian\nRUN pip3 install --no-cache-dir \\\n  'labtools==1.2' && rm -rf /tmp"},
        {"setup.py": "setup(extras_require={'plots': ['labtools==1.2', 'unrelated']})"},
    ],
)
def test_the_repositorys_own_words_supply_an_import(adopt, files):
    got = adopt({"requirements.txt": "torch", "train.py": "import labtools", **files})
    assert got.profile.packages == ["labtools==1.2"]


def test_a_training_extra_is_taken(adopt):
    project = (
        "[project]\ndependencies = ['torch']\n[project.optional-dependencies]\ntrain = ['a']\ndev = ['b']"
    )
    assert adopt({"pyproject.toml": project}).profile.packages == ["a"]


def test_the_dependency_file_is_the_entry_scripts(adopt):
    files = {
        "setup.py": "setup(name='lab', install_requires=['torch', 'tqdm'])",
        "train.py": "import torch",
        "scoring/requirements.txt": "tensorflow\nlab",
        "scoring/score.py": "import tensorflow",
    }
    assert adopt(files).profile.packages == ["tqdm"]
    scoring = adopt(files, entry=Path("scoring/score.py")).profile
    assert (Requirement(scoring.framework).name, scoring.packages) == ("tensorflow", ["torch", "tqdm"])


def test_conda_names_reach_pypi_only_by_a_record_or_an_import(adopt):
    listed = [
        "pytorch=2.0.0",
        "torchvision=0.15.0",
        "libspatialindex",
        "labtools",
        "imageio=2.1.0",
        {"pip": ["imageio==2.2.0"]},
    ]
    got = adopt({"environment.yml": f"dependencies: {json.dumps(listed)}", "a.py": "import labtools"})
    assert got.profile.packages == ["torchvision==0.15.1", "imageio==2.2.0", "labtools"]


def test_urls_are_made_usable(adopt):
    lines = [
        "torch",
        "git+git://example.org/cocoapi.git",
        "https://github.com/lab/tools/archive/refs/tags/v1.zip",
    ]
    assert adopt({"requirements.txt": "\n".join(lines)}).profile.packages == [
        "pycocotools @ git+https://example.org/cocoapi.git",
        "tools @ git+https://github.com/lab/tools@v1",
    ]


def test_a_changed_line_is_reported_with_its_replacement(adopt):
    got = adopt({"requirements.txt": "torch==1.8.1\nnumpy==1.19.5"}, "h100", "550", day="2021-05-01")
    assert got.messages("line-changed").startswith("requirements.txt:2: changed numpy==1.19.5 to numpy<1.24")


def test_only_one_opencv_is_installed(adopt):
    profile = adopt({"requirements.txt": "torch\nopencv-python-headless\nopencv-python==4.5.5.64"}).profile
    assert profile.packages == ["opencv-python==4.5.5.64"]
    assert "opencv-python-headless" in profile.exclude


def test_a_missing_bound_is_added_and_a_pin_that_breaks_it_is_relaxed(adopt):
    got = adopt({"requirements.txt": "torch\nlibrosa==0.7.2\nnumba==0.51.2"})
    assert got.profile.packages == ["librosa==0.7.2", "numba"]
    assert "numba<0.49" in got.profile.constraints
    assert adopt({"requirements.txt": "torch\nlibrosa"}).profile.constraints == []


def test_what_a_package_imports_and_does_not_declare_is_added(adopt):
    files = {"requirements.txt": "torch\ntorch-geometric"}
    assert adopt(files).profile.packages == ["torch-geometric", "torch-scatter", "torch-sparse"]
    assert adopt(files, day="2024-01-01").profile.packages == ["torch-geometric"]


def test_a_pinned_flax_holds_jax_back(adopt):
    assert (
        adopt({"requirements.txt": "jax\nflax==0.7.0"}, day="2025-01-01").profile.framework == "jax==0.4.23"
    )


def test_python_and_the_pins_get_wheels_for_each_other(adopt):
    files = {"requirements.txt": "torch\nscipy==1.5.2"}
    assert adopt(files, day="2024-01-01").profile.python == "3.8"
    assert adopt(files, day="2024-01-01", python="3.10").profile.packages == ["scipy~=1.7.2"]


def test_releases_that_broke_much_are_held_back_when_the_date_moves(adopt):
    files = {"requirements.txt": "torch==1.8.1\nnumpy==1.19.5\npytorch-lightning"}
    profile = adopt(files, "h100", "550", day="2021-05-01").profile
    assert profile.packages == ["numpy<1.24", "pytorch-lightning"]
    assert "pytorch-lightning<1.7" in profile.constraints


@pytest.mark.parametrize(
    ("pin", "usual", "on_pypi"),
    [("torch==1.4.0", "torch==1.7.0", "torch==1.13.0"), ("jax==0.3.25", "jax==0.3.25", "jax==0.4.22")],
)
def test_the_stack_can_be_limited_to_pypi(adopt, pin, usual, on_pypi):
    files = {"requirements.txt": pin}
    assert adopt(files, "a100", "535").profile.framework == usual
    got = adopt(files, "a100", "535", pypi_only=True)
    assert got.profile.framework == on_pypi
    assert got.messages("framework-moved")


def test_a_draft_for_the_cpu_has_no_target(adopt):
    profile = adopt({"requirements.txt": "tensorflow==2.9.1"}, cpu=True).profile
    assert (profile.cuda.origin, profile.target.gpu) == ("none", [])


def test_a_pin_that_lacks_an_api_comes_with_a_remedy(adopt):
    got = adopt({"requirements.txt": "torch\nnumpy==1.24.1", "train.py": "import numpy\nnumpy.float"})
    assert [finding.remedies for finding in got.findings if finding.cause == "api-removed"] == [
        (Constrain("numpy<1.24"),)
    ]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("==1.10.0", "<1.9", False),
        ("==1.2.*", ">=1.2.5", True),
        ("~=1.2.0", ">=1.3", False),
        (">=2", "<2", False),
        (">1.5", "<=1.5", False),
        ("==4.60.0", "!=4.60.0", False),
        ("==1.2.*", "!=1.2.*", False),
        ("==1.11.0+cu113", "<1.12", True),
    ],
)
def test_ranges_overlap(first, second, expected):
    assert ranges.overlap(SpecifierSet(first), SpecifierSet(second)) is expected


def test_the_records_agree_with_each_other():
    known = distributions.known()
    for name, record in known.items():
        assert name == canonicalize_name(name)
        assert values.requirement_name(values.requirement(distributions.requirement_for(name, "1.0"))) == name
        assert {record.variant_of or name, *record.conflicts} <= known.keys()
        assert not known.keys() & set(record.misnamed_as)
        assert all(Requirement(row.needs).name in known for row in record.bounds)


def test_a_companion_that_is_built_for_another_torch_loses_its_pin(adopt):
    assert adopt({"requirements.txt": "torch==1.11.0\ntorchvision==0.9.1"}).profile.packages == [
        "torchvision"
    ]


def test_a_package_whose_wheel_is_empty_is_checked_out(adopt):
    line = "-e git+https://example.org/t.git@v1#egg=taming-transformers"
    profile = adopt({"requirements.txt": f"torch\n{line}"}).profile
    assert (profile.packages, profile.source[1].git, profile.source[1].rev) == (
        [],
        "https://example.org/t.git",
        "v1",
    )
    assert profile.env["PYTHONPATH"] == f"/src:/src/{profile.source[1].into}"


def test_the_date_is_no_earlier_than_a_pin_from_the_readme(adopt, tmp_path):
    commit(tmp_path / "repo", {"requirements.txt": "torch", "train.py": "import timm"}, "2021-01-10")
    commit(tmp_path / "repo", {"README.md": "pip install timm==0.5.4"}, "2022-02-01")
    assert str(adopt({}, day=None).profile.as_of) == "2022-02-01"


@pytest.mark.parametrize(("day", "constraints"), [("2024-06-24", ["numpy<2"]), ("2025-03-01", [])])
def test_a_new_numpy_waits_until_other_packages_have_caught_up(adopt, day, constraints):
    assert adopt({"requirements.txt": "jax"}, day=day).profile.constraints == constraints


@pytest.mark.parametrize(
    ("gpu", "framework", "packages"),
    [("gh200", "torch==2.10.0", ["rich"]), ("h100", "torch==2.9.0", ["tqdm"])],
)
def test_markers_are_read_for_the_targets_platform(adopt, gpu, framework, packages):
    lines = [
        'torch==2.9.0; platform_machine=="x86_64"',
        'torch==2.10.0; platform_machine=="aarch64"',
        'rich; platform_machine=="aarch64"',
        'tqdm; platform_machine=="x86_64"',
    ]
    profile = adopt({"requirements.txt": "\n".join(lines)}, gpu, "580", day="2026-03-01").profile
    assert (profile.framework, profile.packages) == (framework, packages)


@pytest.mark.parametrize("lines", [("tqdm==4.60.0", "tqdm!=4.60.0"), ("tqdm>4.5", "tqdm<=4.5")])
def test_contradictory_lines_are_not_joined(adopt, lines):
    got = adopt({"requirements.txt": "\n".join(["torch", *lines])})
    (kept,) = got.profile.packages
    assert kept in lines
    assert got.severities("line-dropped") == ["warning"]


@pytest.mark.parametrize(
    ("code", "is_needed"),
    [
        ("try: x = np.float\nexcept Exception: x = float", False),
        ("try: x = np.float\nexcept: x = float", False),
        ("with contextlib.suppress(AttributeError): x = np.float", False),
        ("if not hasattr(np, 'float'): np.float = float\nx = np.float", False),
        ("if not hasattr(np, 'float'): x = float\nelse: x = np.float", False),
        ("def f():\n  if not hasattr(np, 'float'): return float\n  return np.float", False),
        ("x = hasattr(np, 'float') and np.float", False),
        ("import shim\nx = np.float", False),
        ("try: x = np.float\nexcept Exception: raise", True),
        ("try: x = np.float\nexcept Exception: sys.exit(1)", True),
        ("try: x = np.float\nexcept ImportError: pass", True),
        ("try: pass\nexcept AttributeError: pass\nfinally: x = np.float", True),
        ("if hasattr(model, 'bias'): x = np.float", True),
        ("np.int = int\nx = np.float", True),
    ],
)
def test_a_removed_api_bounds_its_package_unless_the_code_copes(adopt, code, is_needed):
    files = {"train.py": f"import torch, numpy as np\n{code}", "shim.py": "import numpy\nnumpy.float = float"}
    assert ("numpy<1.24" in adopt(files, day="2024-03-01").profile.constraints) is is_needed
