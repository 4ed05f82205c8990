"""`init` and `check` move a stack and its pins together for a GPU that is newer than the code, or refuse."""

import datetime
from functools import partial

import pytest
from packaging.specifiers import SpecifierSet

import adopting
from adopting import MAIN
from envbuild.adopt.options import InitOptions
from envbuild.commands.check import check_profile
from envbuild.commands.init import initialize
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.conflicts import nearest_usable
from envbuild.plan.faults import known_faults
from envbuild.plan.judge import with_faults
from envbuild.plan.request import request_from_flags
from envbuild.profile.edit import ProfileEditor

RTX_5090 = Host.named(["RTX 5090"], "580")
CONTRIB = {"requirements.txt": "tensorflow==1.15.0", "main.py": f"import tensorflow.contrib.slim{MAIN}"}


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path, gpu="RTX 5090", driver="580", day="2021-06-01")


@pytest.fixture
def refusal(write, tmp_path):
    def run(files, gpu, **options):
        for name, text in files.items():
            write(f"repo/{name}", text)
        wanted = InitOptions(Host.named([gpu], "580"), as_of=datetime.date(2021, 6, 1), **options)
        (error,) = initialize(str(tmp_path / "repo"), wanted, tmp_path / "refused.yaml").findings
        assert (error.cause, error.severity) == ("gpu-too-new", "error")
        assert not (tmp_path / "refused.yaml").exists()
        return error

    return run


@pytest.mark.parametrize("pypi_only", [False, True])
@pytest.mark.parametrize("release", ["1.15.5", "2.4.0", "2.20.0"])
def test_tensorflow_on_a_5090_is_refused_with_what_would_work(refusal, release, pypi_only):
    error = refusal({"requirements.txt": f"tensorflow=={release}"}, "RTX 5090", pypi_only=pypi_only)
    assert all(words in error.fix for words in ("--cpu", "25.02", f"tensorflow {release}", "T4"))
    assert ("A100" in error.fix, "H100" in error.fix) == (release != "1.15.5", release == "2.20.0")


def test_suggest_and_check_offer_no_tensorflow_for_a_5090():
    request = request_from_flags("tensorflow", RTX_5090)
    stack, (error,) = advice.suggest(request)
    checked = advice.check_request(request).findings[0]
    assert (stack, checked.severity, checked.remedies) == (None, "error", ())
    assert "25.02" in error.fix
    assert "25.02" in checked.fix


@pytest.mark.parametrize("gpu", ["a100", "h100"])
def test_code_that_needs_tensorflow_1_is_left_the_cpu(refusal, adopt, gpu):
    error = refusal(CONTRIB, gpu)
    assert "main.py:1 uses tensorflow.contrib" in error.message
    assert all(words in error.fix for words in ("--cpu", "23.03-tf1", "V100"))
    assert adopt(CONTRIB, gpu=None, driver=None, cpu=True).profile.framework == "tensorflow==1.15.0"


@pytest.mark.parametrize(("gpu", "release"), [("a100", "2.4.0"), ("h100", "2.16.1")])
def test_other_tensorflow_1_code_moves_to_a_release_for_the_gpu(adopt, gpu, release):
    got = adopt(CONTRIB | {"main.py": f"import tensorflow as tf\ntf.Session(){MAIN}"}, gpu=gpu)
    assert got.profile.framework == f"tensorflow=={release}"
    asked = adopt(CONTRIB, gpu=gpu, day="2019-11-01", framework="tensorflow>=2")
    assert asked.profile.framework == f"tensorflow=={release}"


def test_a_release_that_runs_through_ptx_is_preferred_to_one_that_lacks_an_api(adopt):
    files = {"requirements.txt": "tensorflow==2.3.0", "main.py": f"import tensorflow.estimator{MAIN}"}
    assert adopt(files, gpu="h100").profile.framework == "tensorflow==2.15.1"


def test_files_with_machine_code_are_spared_the_fault_of_the_ptx():
    stack = choose(request_from_flags("tensorflow==2.17.0", RTX_5090)).stack
    faults = known_faults(stack, RTX_5090.cards[0])
    assert [fault.severity for fault in faults] == ["error"]
    assert with_faults([], faults) == []


def test_a_bound_on_a_companion_that_cannot_be_had_is_left_out(adopt):
    code = "from torchvision.models.utils import load_state_dict_from_url"
    files = {"requirements.txt": "torch==1.8.1\ntorchvision", "main.py": code + MAIN}
    assert "torchvision<0.11" in adopt(files, gpu="v100").profile.constraints
    assert not [text for text in adopt(files).profile.constraints if text.startswith("torchvision")]


@pytest.mark.parametrize("framework", [None, "jax==0.6.0"])
def test_old_jax_moves_with_its_python_and_its_pins(adopt, framework):
    files = {
        "requirements.txt": "jax==0.2.14\nflax==0.3.4\nscipy==1.6.0\nnumpy==1.19.5\ntqdm==4.60.0",
        "main.py": f"import jax, numpy\nfrom flax import optim\nnumpy.float{MAIN}",
    }
    got = adopt(files, framework=framework)
    assert (got.profile.framework, got.profile.python) == ("jax==0.6.0", "3.10")
    assert got.profile.packages == ["flax", "scipy", "numpy", "tqdm==4.60.0"]
    assert [text for text in got.profile.constraints if text.startswith(("numpy", "flax"))] == ["numpy<2"]
    assert got.messages("framework-moved")


@pytest.mark.parametrize(("will_port", "release"), [(True, "jax==0.6.0"), (False, "jax==0.4.36")])
def test_a_release_that_may_not_run_is_kept_for_its_api_only_if_nothing_ports_the_code(
    adopt, will_port, release
):
    files = {"requirements.txt": "jax==0.4.36", "main.py": f"import jax\njax.tree_map{MAIN}"}
    assert adopt(files, day="2025-01-01", will_port=will_port).profile.framework == release


def test_pins_that_suit_the_new_release_stay(adopt):
    files = {"requirements.txt": "jax==0.4.30\nnumpy==1.26.4\nscipy==1.12.0"}
    got = adopt(files, day="2024-07-01")
    assert (got.profile.framework, got.profile.packages) == ("jax==0.6.0", ["numpy==1.26.4", "scipy==1.12.0"])


def test_asking_for_a_release_of_the_codes_time_keeps_the_pins(adopt):
    got = adopt(
        {"requirements.txt": "jax\nflax==0.7.5"}, gpu="a100", day="2024-03-01", framework="jax==0.4.23"
    )
    assert (got.profile.packages, got.messages("framework-moved")) == (["flax==0.7.5"], "")


def test_a_second_framework_moves_with_the_pins_that_are_tied_to_it(adopt):
    files = {
        "requirements.txt": "torch==1.5.0\ntensorflow==1.15.0\ntensorboard==1.15.0\ntqdm==4.46.0",
        "main.py": f"import torch, tensorflow\nloss.backward(){MAIN}",
    }
    assert adopt(files).profile.packages == ["tensorflow-cpu", "tensorboard", "tqdm==4.46.0"]


@pytest.mark.parametrize(
    ("framework", "python", "name", "versions", "instead"),
    [
        ("torch==2.8.0", "3.9", "librosa", "==0.7.2", "~=0.8.0"),
        ("torch==2.8.0", "3.12", "librosa", "==0.7.2", "~=0.9.0"),
        ("torch==2.8.0", "3.9", "sympy", "==1.9", ""),
        ("torch==2.8.0", "3.9", "numpy", "==1.19.5", None),
        ("jax==0.6.0", "3.10", "scipy", "==1.6.0", ""),
        ("jax==0.6.0", "3.10", "flax", "<0.6", ""),
        ("tensorflow==2.16.1", "3.9", "keras", "<3", ""),
    ],
)
def test_a_pin_moves_to_the_nearest_versions_without_a_conflict(framework, python, name, versions, instead):
    stack = choose(request_from_flags(framework, Host(), python=python)).stack
    conflict = nearest_usable(name, SpecifierSet(versions), stack)
    assert (conflict and conflict.instead) == instead


def test_the_remedy_that_check_gives_a_profile_passes_check(write):
    def findings(text):
        return check_profile(Project.named(str(write("p.yaml", text)), Variant()), RTX_5090).findings

    text = "framework: jax==0.4.23\npython: '3.9'\ncuda: '12.3'\n"
    error = findings(text)[0]
    assert "envbuild fix --gpu 'RTX 5090' --driver 580" in error.fix
    editor = ProfileEditor(text)
    error.remedies[0].apply(editor)
    assert [finding for finding in findings(editor.text) if finding.severity != "info"] == []


def test_python_itself_is_no_package(adopt):
    got = adopt(
        {"requirements.txt": "tensorflow==1.15.0\npython==3.6\ntqdm"}, gpu=None, driver=None, cpu=True
    )
    assert got.profile.packages == ["tqdm"]
