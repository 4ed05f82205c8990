"""Tests that the generated tables and the catalog form one store of APIs, and that `init` uses it."""

import pytest
import yaml

from envbuild import apis
from envbuild.apis import Api, Span, tables
from envbuild.catalog import distributions


def table_of(name):
    return apis.libraries().get(name.partition(".")[0], apis.PYTHON)


def test_the_catalog_disagrees_with_the_tables_only_through_corrections():
    uncorrected = set(distributions.replacements()) - set(distributions.corrections())
    rows = {name: tables.load(table_of(name)).get(name, "-") for name in uncorrected}
    assert len(rows) > 100
    assert [name for name, releases in rows.items() if releases.endswith("-")] == []
    assert [name for name in distributions.replacements() if not apis.removed_api(name)] == []


def test_every_correction_is_needed_and_has_a_reason():
    for distribution, record in distributions.known().items():
        for correction in record.corrections:
            assert correction.why
            for name in correction.apis:
                assert table_of(name) == distribution
                assert distributions.corrections()[name] is correction
                assert (
                    correction.raises_in or tables.load(distribution).get(name, "-") != correction.releases
                ), name
                assert apis.spans_of(distribution, name) == tables.parse_spans(correction.releases)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("numpy.float", Api("numpy.float", "numpy", (Span(None, "1.24"),), "float")),
        ("numpy.in1d", Api("numpy.in1d", "numpy", (Span(None, "2.4"),))),
        ("numpy.bool", Api("numpy.bool", "numpy", (Span(None, "1.24"), Span("2.0", None)))),
        ("torch.symeig", Api("torch.symeig", "torch", (Span(None, "2.0"),), "torch.linalg.eigh")),
        ("torch.compile", Api("torch.compile", "torch", (Span("2.0", None),))),
        ("PIL.Image.BICUBIC", Api("PIL.Image.BICUBIC", "pillow", (Span(None, None),))),
        (
            "collections.Sized",
            Api("collections.Sized", "python", (Span(None, "3.10"),), "collections.abc.Sized"),
        ),
        ("flax.optim.unheard_of", Api("flax.optim", "flax", (Span(None, "0.6.0"),), "optax")),
        ("numpy.unheard_of", None),
        ("unheard_of.name", None),
        ("", None),
    ],
)
def test_a_name_is_looked_up_with_its_corrections(name, expected):
    assert apis.look_up(name) == expected


def test_the_stubs_that_only_raise_depend_on_the_installed_versions():
    assert apis.raising_stubs({"torch": "1.11.0", "numpy": "2.0.0", "other": "not a version"}) == []
    assert apis.raising_stubs({"Torch": "1.12.1+cu116"}) == ["torch.Tensor.solve", "torch.solve"]
    stubs = apis.raising_stubs({"torch": "2.0.0", "numpy": "1.26.4"})
    assert {"torch.symeig", "torch.Tensor.eig", "torch.lstsq", "torch.matrix_rank", "numpy.npv"} <= set(stubs)
    assert "torch.qr" not in stubs


@pytest.mark.parametrize(
    "name",
    [
        "numpy.bool",
        "numpy.core.multiarray",
        "numpy.core.array",
        "numpy.float128",
        "PIL.Image.FLIP_LEFT_RIGHT",
        "scipy.spatial.cKDTree",
        "torch.multiprocessing.Pool",
        "torch.utils.cpp_extension.BuildExtension",
        "collections.abc.Mapping",
        "google.protobuf.any_pb2.Any",
    ],
)
def test_a_name_that_still_works_is_not_certainly_removed(name):
    assert apis.removed_api(name) is None


@pytest.fixture
def drafted(envbuild, write):
    """Return a function that runs `init` on a script, and returns the constraints and the warnings of removals."""

    def draft(code, python="3.10"):
        write("paper/requirements.txt", "torch==2.5.1\nnumpy\npillow\n")
        folder = write("paper/train.py", f"import torch\n{code}\n").parent
        profile = folder.with_name("p.yaml")
        options = ["--entry", "train.py", "--gpu", "a100", "--python", python, "--as-of", "2026-01-01"]
        ran = envbuild("init", folder, *options, "-o", profile, "--json")
        removals = [finding for finding in ran.json["findings"] if finding["cause"] == "api-removed"]
        return yaml.safe_load(profile.read_text()).get("constraints", []), [item["name"] for item in removals]

    return draft


def test_init_bounds_a_name_that_only_the_tables_have(drafted):
    code = "import numpy as np\nfrom PIL import Image\nnp.in1d([], [])\nImage.BICUBIC"
    assert drafted(code) == (["numpy<2.4"], [])


def test_init_warns_of_a_rare_name_whose_releases_have_no_wheels(drafted):
    assert drafted("import numpy as np\nnp.asscalar", python="3.12") == ([], ["numpy.asscalar"])


def test_init_does_not_take_the_repositorys_own_module_for_a_library(drafted, write):
    write("paper/librosa/__init__.py", "")
    assert apis.removed_api("librosa.display.waveplot")
    assert drafted("import librosa\nlibrosa.display.waveplot()") == ([], [])
