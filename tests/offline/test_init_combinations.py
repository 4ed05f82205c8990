"""`init` on projects whose files each say something about the same versions."""

import datetime
import json
from pathlib import Path

import pytest

from adopting import MAIN, adopt
from envbuild.environment.project import Project
from envbuild.lock.model import inputs
from envbuild.profile.load import load_profile
from notebooks import notebook
from project_locks import uv_package, uv_project

TRAINS = "import torch\nloss.backward()"
TRAIN = {"train.py": TRAINS + MAIN}
LOCKED = {"torch": "2.1.2", "tqdm": "4.66.1", "numpy": "1.26.3"}


def test_what_a_notebook_installs_over_the_lock_is_reported(tmp_path):
    text = notebook("%pip install tqdm==4.50.0 'numpy>=1.20' torch==2.1.2+cu121 einops $EXTRA", TRAINS)
    adopted = adopt(tmp_path, uv_project(LOCKED) | {"a.ipynb": text}, day="2024-01-15")
    assert adopted.profile.packages == ["einops"]
    dropped = adopted.messages("line-dropped")
    assert [word for word in ("tqdm==4.50.0", "$EXTRA", "numpy", "torch") if word in dropped] == [
        "tqdm==4.50.0",
        "$EXTRA",
    ]


@pytest.mark.parametrize(
    ("command", "options", "groups"),
    [
        ("uv sync --frozen --group=plots", {}, ["plots"]),
        ("UV_LINK_MODE=copy /bin/uv sync --group plots", {}, ["plots"]),
        ("uv sync --group plots", {"groups": ("logs",)}, ["logs"]),
        ("uv sync --group absent", {}, []),
    ],
)
def test_a_dockerfile_selects_the_locks_groups(tmp_path, command, options, groups):
    files = uv_project(LOCKED) | TRAIN | {"Dockerfile": f"FROM debian\nRUN {command}"}
    files["pyproject.toml"] += "[dependency-groups]\nplots = []\nlogs = []\n"
    tables = "[package.dev-dependencies]\nplots = []\nlogs = []\n"
    files["uv.lock"] = files["uv.lock"].replace(
        '[[package]]\nname = "torch"', tables + '[[package]]\nname = "torch"'
    )
    adopted = adopt(tmp_path, files, day="2024-01-15", **options)
    assert adopted.profile.project_lock.groups == groups
    assert ("absent" in adopted.messages("line-dropped")) == ("absent" in command)


def test_cuda_follows_a_later_upgrade_of_the_framework(tmp_path):
    assert (
        adopt(tmp_path, uv_project(LOCKED) | TRAIN, "A100", "580", day="2024-01-15").draft.plan.cuda == "12.1"
    )
    (tmp_path / "repo/uv.lock").write_text(uv_project(LOCKED | {"torch": "2.8.0"})["uv.lock"])
    plan = Project(load_profile(str(tmp_path / "p.yaml"))).plan
    assert (plan.framework.version, plan.cuda) == ("2.8.0", "12.8")


@pytest.mark.parametrize(("gpu", "constraints"), [("V100", []), ("B200", ["numpy<2"])])
def test_a_locked_version_that_may_have_to_move_stays_before_the_next_breaking_release(
    tmp_path, gpu, constraints
):
    files = uv_project({"torch": "1.12.1", "numpy": "1.24.4"}) | {
        "train.py": f"import numpy\nnumpy.float\n{TRAINS}{MAIN}"
    }
    profile = adopt(tmp_path, files, gpu, "580", day="2023-08-01").profile
    assert [text for text in profile.constraints if text.startswith("numpy")] == constraints


SCRIPT = """# /// script
# dependencies = ["jax", "six"]
# [tool.uv]
# exclude-newer = "2024-07-01T00:00:00Z"
# override-dependencies = ["numpy==1.25.0"]
# constraint-dependencies = ["scipy<1.14"]
# ///
import jax
jax.grad(f)
"""


def test_uvs_settings_decide_the_versions_of_a_script(tmp_path):
    profile = adopt(tmp_path, {"train.py": SCRIPT}, day=None).profile
    assert (profile.framework, profile.as_of) == ("jax==0.4.30", datetime.date(2024, 6, 30))
    assert (profile.overrides, profile.constraints[0]) == (["numpy==1.25.0"], "scipy<1.14")


@pytest.mark.parametrize(
    ("listed", "key"), [("torch", "constraint"), ("lightning", "constraint"), ("torch==2.2.0", "override")]
)
def test_uvs_limit_on_the_framework_decides_its_release(tmp_path, listed, key):
    project = f"[project]\ndependencies = ['{listed}']\n[tool.uv]\n"
    project += f"{key}-dependencies = ['torch==2.1.2', 'triton==2.1.0']"
    files = TRAIN | {"pyproject.toml": project}
    profile = adopt(tmp_path, files, day="2024-06-01").profile
    assert profile.framework == "torch==2.1.2"
    assert "triton==2.1.0" in profile.constraints + profile.overrides
    moved = adopt(tmp_path, files, "B200", "580", day="2024-06-01")
    assert "triton==2.1.0" not in moved.text and "triton==2.1.0" in moved.messages("line-dropped")


def test_a_scripts_own_lock_is_followed_and_serves_no_other_script(tmp_path):
    def lock(six):
        start = 'version = 1\nrequires-python = ">=3.10"\n[manifest]\n'
        start += 'requirements = [{ name = "jax" }, { name = "six" }]\n'
        return start + uv_package("jax", "0.4.28") + uv_package("six", six)

    files = {
        "train.py": SCRIPT,
        "train.py.lock": lock("1.15.0"),
        "other.py": "import jax\njax.grad(f)" + MAIN,
    }
    profile = adopt(tmp_path, files, entry=Path("train.py")).profile
    assert (profile.framework, profile.project_lock.path.name) == ("jax==0.4.28", "train.py.lock")
    before = inputs(profile)
    (tmp_path / "repo/train.py.lock").write_text(lock("1.16.0"))
    assert inputs(load_profile(str(tmp_path / "p.yaml")).profile) != before
    assert adopt(tmp_path, files, entry=Path("other.py")).profile.project_lock is None


@pytest.mark.parametrize(
    ("line", "day", "release"),
    [
        ("torchvision<0.23", "2025-12-01", "2.7.1"),
        ("torchvision~=0.16.0", "2025-12-01", "2.1.2"),
        ("torchvision>=0.23", "2025-06-30", "2.8.0"),
        ("torchvision<0.23", "2024-01-01", "2.1.2"),
        ("torchvision>=0.5", "2025-06-30", "2.7.1"),
        ("torchtext>=0.6", "2025-06-30", "2.7.1"),
    ],
)
def test_a_companions_range_limits_the_framework(tmp_path, line, day, release):
    profile = adopt(tmp_path, TRAIN | {"requirements.txt": f"torch\n{line}"}, day=day).profile
    assert profile.framework == f"torch=={release}"


def test_a_patch_leaves_a_notebook_valid(tmp_path):
    text = notebook("import torchvision\nfloat(torchvision.__version__[:3])", TRAINS)
    (patch,) = adopt(tmp_path, {"a.ipynb": text}).profile.patches
    entry = patch.model_dump(by_alias=True)
    cells = json.loads(text.replace(entry["replace"], entry["with"]))["cells"]
    assert cells[1]["source"][1] == 'float(torchvision.__version__.split(".")[1])'


@pytest.mark.parametrize(("tag", "is_reported"), [("22.01", True), ("22.10", False)])
def test_an_unverified_record_of_an_ngc_image_is_reported(tmp_path, tag, is_reported):
    adopted = adopt(tmp_path, TRAIN | {"Dockerfile": f"FROM nvcr.io/nvidia/pytorch:{tag}-py3"})
    assert (tag in adopted.messages("not-verified")) == is_reported
    assert ("not verified" in adopted.text) == is_reported
