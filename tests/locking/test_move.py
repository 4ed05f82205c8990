"""Moves profiles to another GPU, with real locks."""

import datetime

import pytest

from envbuild.commands.check import check_profile
from envbuild.commands.move import moved_to
from envbuild.core.errors import InputError
from envbuild.core.findings import verdict
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.trial import Trial
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.machine.settings import load_settings
from envbuild.profile.edit import ProfileEditor
from project_locks import pipfile_lock
from serving import commit

V100 = "target: {gpu: V100, driver: '470'}\n"


@pytest.fixture
def move(write, monkeypatch):
    """Move a profile while the frameworks' own indexes are unreachable, and check what holds for every move."""
    monkeypatch.setenv("DOCKER_HOST", "unix:///no/engine")
    for name in ("JAX_INDEX", "TORCH_INDEX", "WHEEL_MIRROR"):
        monkeypatch.setenv(f"ENVBUILD_{name}", "http://127.0.0.1:9")

    def run(text, gpus=("RTX 5090",), driver="580"):
        path = write("p.yaml", text)
        original = Trial.of(Project.named(str(path), Variant()))
        trial, changes = moved_to(original, Host.named(gpus, driver), Tools(load_settings({})))
        assert (path.read_text(), list(path.parent.glob("*.lock.yaml"))) == (text, [])
        assert all(change.why for change in changes)
        replayed = ProfileEditor(text, original.project().loaded.profile)
        for change in changes:
            for remedy in change.remedies:
                remedy.apply(replayed, change.why)
        project = trial.project()
        assert original.edited(replayed.text).project().profile == project.profile
        assert verdict(check_profile(project, Host()).findings) == "ok"
        return project

    return run


def test_a_stack_that_suits_the_gpu_gets_only_the_new_target(move):
    text = f"{V100}framework: torch==2.5.1\npython: 3.10.12\nas_of: 2024-12-01\npackages: [numpy==1.26.4]\n"
    profile = move(text, ["A100", "H100"], "550").profile
    assert (profile.target.gpu, profile.target.driver) == (["A100", "H100"], "550")
    assert (profile.framework, profile.python, profile.cuda.version) == ("torch==2.5.1", "3.10.12", None)
    assert (profile.packages, profile.as_of) == (["numpy==1.26.4"], datetime.date(2024, 12, 1))


@pytest.mark.parametrize(
    "cuda",
    [
        "cuda: {version: '12.6', cudnn: '9.10', from: pip}",
        "cuda: {from: image}\nbase_image: nvidia/cuda:12.6.3-cudnn-runtime-ubuntu22.04",
        "base_image: lab/cuda-12.6:1\ncuda: {version: '12.6', from: image}",
        "cuda: none",
    ],
)
def test_every_key_that_holds_the_old_cuda_moves(move, cuda):
    plan = move(f"target: {{gpu: GTX 1080, driver: '560'}}\nframework: torch==2.8.0\n{cuda}\n").plan
    assert (plan.framework.version, plan.cuda, plan.cuda_from) == ("2.8.0", "12.8", "pip")
    assert "nvidia/cuda:12.6" not in plan.base_image


def test_old_jax_moves_with_its_python_its_dates_and_its_pins(move, write):
    write(
        "requirements.txt", "jaxlib==0.1.69+cuda111\nflax==0.3.4\nscipy==1.6.0\ntqdm==4.60.0\npyyaml==5.3.1\n"
    )
    write("base.yaml", "framework: jax==0.2.17\ncuda: {version: '11.1', cudnn: '8.0'}\n")
    project = move(
        f"extends: base.yaml\n{V100}python: '3.8'\nas_of: 2021-08-01\npackage_dates: {{flax: 2021-07-01}}\n"
        "requirements: [requirements.txt]\nconstraints: [numpy<1.20, optax<0.1]\n"
    )
    versions = project.own_lock.versions
    assert (project.profile.framework, project.profile.python) == ("jax==0.6.0", "3.10")
    assert [versions[name] for name in ("flax", "numpy", "tqdm")] == ["0.10.6", "1.26.4", "4.60.0"]
    assert not [wheel.name for wheel in project.own_lock.wheels if wheel.sdist]


@pytest.mark.slow
def test_old_torch_keeps_the_pins_that_it_can_and_the_commit_of_its_code(move, tmp_path):
    first = commit(tmp_path / "code", {"train.py": "import numpy, torch\nnumpy.float"}, "2021-04-01")
    commit(tmp_path / "code", {"train.py": "import torch"}, "2023-01-01")
    project = move(
        f"{V100}framework: torch==1.8.1\npython: '3.8'\ncuda: '10.2'\nas_of: 2021-05-01\n"
        f"source: {{git: '{(tmp_path / 'code').as_uri()}'}}\n"
        "packages: [torchvision==0.9.1, tqdm==4.60.0, numpy==1.19.5, sympy==1.8, mpmath==1.0.0]\n"
        "constraints: [torchvision<0.11]\n"
    )
    versions = project.own_lock.versions
    assert [versions[name] for name in ("torch", "torchvision", "numpy")] == ["2.8.0", "0.23.0", "1.23.5"]
    # Only the resolver knows that the new SymPy needs a later mpmath.
    assert project.profile.packages == ["torchvision", "tqdm==4.60.0", "numpy<1.24", "sympy", "mpmath"]
    assert project.own_lock.source[0].commit == first


@pytest.mark.parametrize(
    ("text", "gpus", "driver", "words"),
    [
        ("framework: tensorflow==2.11.0", ["RTX 5090"], "580", "25.02"),
        ("framework: torch==1.8.1", ["RTX 5090"], None, "driver 570"),
        ("framework: torch==1.8.1", ["RTX 9999"], "580", "compute capability"),
    ],
)
def test_a_machine_that_no_release_serves_is_refused(move, text, gpus, driver, words):
    with pytest.raises(InputError) as refusal:
        move(f"{V100}{text}\n", gpus, driver)
    assert words in refusal.value.fix


def test_code_with_tensorflow_contrib_is_moved_so_that_it_can_be_ported(move, write):
    write("code/train.py", "import tensorflow.contrib")
    project = move(f"{V100}framework: tensorflow==1.15.5\nsource: {{path: code}}\n", ["H100"], "550")
    assert project.own_lock.versions["tensorflow"] == "2.16.1"


def test_a_locked_project_moves_without_new_entries_that_overrule_its_lock(move, write):
    versions = {"jax": "0.4.23", "jaxlib": "0.4.23", "numpy": "1.26.3", "pillow": "10.2.0", "ujson": "4.0.2"}
    write("Pipfile.lock", pipfile_lock(versions, python="3.9"))
    write("code/train.py", "from PIL import Image\nImage.ANTIALIAS")
    project = move(
        f"{V100}framework: jax\nas_of: 2024-01-31\nproject_lock: Pipfile.lock\nsource: {{path: code}}\n"
    )
    assert (project.profile.framework, project.profile.python, project.profile.packages) == (
        "jax==0.6.0",
        "3.10",
        [],
    )
    lock = project.own_lock
    assert [lock.versions[name] for name in ("numpy", "pillow")] == ["1.26.3", "10.2.0"]
    # The catalog does not know that ujson 4.0.2 has wheels only up to Python 3.9.
    assert not [wheel.name for wheel in lock.wheels if wheel.sdist]
    assert "Python 3.10" in next(entry.reason for entry in lock.moved if entry.name == "ujson")
