"""`init` reads a script's own metadata and pixi's manifests, and refuses a file that it cannot read."""

from pathlib import Path

import pytest

from adopting import MAIN, adopt
from envbuild.core.errors import InputError

CODE = "import jax\njax.grad(f)" + MAIN
SCRIPT = """\
#!/usr/bin/env -S uv run
# /// script
# requires-python = ">=3.11"
# dependencies = [
#   "jax==0.4.30",
#   "labtools",
# ]
#
# [tool.uv.sources]
# labtools = { git = "https://example.org/labtools", rev = "v1" }
# ///
"""
PIXI = """\
[PREFIXworkspace]
channels = ["conda-forge"]
[PREFIXdependencies]
python = "3.11.*"
scipy = ">=1.11, <2"
ffmpeg = "*"
[PREFIXtarget.linux-64.dependencies]
h5py = { version = "==3.10.0", channel = "conda-forge" }
[PREFIXtarget.osx-arm64.dependencies]
pandas = "*"
[PREFIXpypi-dependencies]
labtools = { git = "https://example.org/labtools", tag = "v1" }
[PREFIXfeature.logs.pypi-dependencies]
rich = { version = "==13.7.0", extras = ["jupyter"] }
[PREFIXfeature.gpu.pypi-dependencies]
jax = "==0.4.30"
[PREFIXfeature.test.dependencies]
pytest = "*"
[PREFIXenvironments]
default = { features = ["logs"] }
[PREFIXtasks]
train = { cmd = ["python", "train.py", "--lr", "0.1"] }
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("options", [{}, {"file": Path("train.py")}])
def test_a_scripts_metadata_comes_before_the_projects_files(tmp_path, newline, options):
    files = {"train.py": (SCRIPT + CODE).replace("\n", newline), "requirements.txt": "jax==0.4.20\npandas"}
    adopted = adopt(tmp_path, files, day="2025-06-01", **options)
    profile = adopted.profile
    assert (profile.framework, profile.python) == ("jax==0.4.30", "3.11")
    assert profile.packages == ["labtools @ git+https://example.org/labtools@v1"]
    assert "from train.py:5" in adopted.text


@pytest.mark.parametrize("faulty", [SCRIPT.removesuffix("# ///\n"), SCRIPT.replace("# ]", "#")])
def test_faulty_metadata_is_refused(tmp_path, faulty):
    with pytest.raises(InputError, match=r"train\.py"):
        adopt(tmp_path, {"train.py": faulty + CODE})


def test_an_empty_list_of_dependencies_is_no_fault(tmp_path):
    files = {"train.py": "# /// script\n# dependencies = []\n# ///\n" + CODE}
    assert adopt(tmp_path, files).profile.framework.startswith("jax")


@pytest.mark.parametrize(("name", "prefix"), [("pixi.toml", ""), ("pyproject.toml", "tool.pixi.")])
def test_pixis_default_environment_is_read_with_the_feature_for_the_gpu(tmp_path, name, prefix):
    profile = adopt(
        tmp_path, {name: PIXI.replace("PREFIX", prefix), "train.py": CODE}, day="2025-06-01"
    ).profile
    assert (profile.framework, profile.python, profile.conda) == ("jax==0.4.30", "3.11", ["ffmpeg"])
    assert profile.packages == [
        "scipy<2,>=1.11",
        "h5py==3.10.0",
        "labtools @ git+https://example.org/labtools@v1",
        "rich[jupyter]==13.7.0",
    ]
    assert profile.command[-1] == "python train.py --lr 0.1"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "# Paper\nThis is the code.\nInstall\nRun it with care."),
        ("package.json", '{\n "name": "site"\n}'),
        ("config.yaml", "lr: 0.1"),
        ("ruff.toml", "line-length = 100"),
        ("model.py", "import jax"),
        ("notes.txt", "first install the driver\nthen run it"),
    ],
)
def test_a_named_file_that_lists_no_packages_is_refused(tmp_path, name, text):
    with pytest.raises(InputError, match=f"--file: {name}"):
        adopt(tmp_path, {name: text, "train.py": CODE}, file=Path(name))


def test_a_pixi_environment_can_be_chosen_and_unread_settings_are_reported(tmp_path):
    manifest = """[workspace]
exclude-newer = "2024-03-01"
[pypi-dependencies]
jax = "*"
[pypi-options.dependency-overrides]
numpy = "<2"
[feature.plots.pypi-dependencies]
seaborn = "*"
[environments]
paper = ["plots"]
"""
    adopted = adopt(tmp_path, {"train.py": CODE, "pixi.toml": manifest}, groups=("paper",))
    assert adopted.profile.packages == ["seaborn"]
    assert "pixi.toml:2: dropped exclude-newer" in adopted.messages("line-dropped")
    assert "pixi.toml:5: dropped dependency-overrides" in adopted.messages("line-dropped")


def test_of_pixis_features_the_one_for_the_scripts_framework_and_the_gpu_is_taken(tmp_path):
    manifest = """
[feature.cpu]
dependencies = { pytorch-cpu = "2.3.0.*" }
tasks = { train = "python train.py --no-cuda" }
[feature.gpu]
dependencies = { pytorch-gpu = "2.2.2.*", tqdm = "*" }
tasks = { train = "python train.py --fast" }
[feature.gpu-jax]
dependencies = { jax = "*" }
"""
    files = {"pixi.toml": manifest, "train.py": "import torch\nloss.backward()" + MAIN}
    profile = adopt(tmp_path, files, day="2025-06-01").profile
    assert (profile.framework, profile.packages) == ("torch==2.2.2", ["tqdm"])
    assert profile.command[-1] == "python train.py --fast"
