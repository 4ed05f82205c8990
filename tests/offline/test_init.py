"""`init` on small made-up repositories."""

import datetime
import os
import re
from functools import partial
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import adopting
from adopting import MAIN
from envbuild.adopt.options import InitOptions
from envbuild.commands.init import initialize
from envbuild.core.errors import InputError
from envbuild.host import Host
from envbuild.profile.load import load_profile
from envbuild.usercode.tree import Tree
from serving import commit

EXPORT = """name: paper
channels: [pytorch, defaults]
dependencies:
  - _libgcc_mutex=0.1=main
  - cudatoolkit=11.3.1=h2bc3f7f_2
  - ffmpeg=4.3=hf484d3e_0
  - lame=3.100=h7b6447c_0
  - mkl_fft=1.3.1=py38hd3c417c_0
  - conda-forge::tqdm=4.62.3=pyhd8ed1ab_0
  - python=3.8.12=h12debd9_0
  - pytorch=1.10.1=py3.8_cuda11.3_cudnn8.2.0_0
  - scipy=1.7
  - pandas >=1.1, <2
  - pip:
    - einops==0.3.2
    - -r more.txt
    - -e .
prefix: /home/someone/envs/paper
"""


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path)


def test_pips_syntax_and_each_dropped_line_with_its_place(adopt):
    lines = [
        "--extra-index-url https://download.pytorch.org/whl/cu113",
        "torch==1.11.0+cu113  # a comment",
        "torchvision==0.12.0+cu113 \\\n  --hash=sha256:00",
        "python-apt==2.0.0+ubuntu0.20.4.8",
        "nvidia-cudnn-cu11==8.5.0.96",
        "certifi @ file:///tmp/build/certifi/work",
        "-e git+git://example.org/lab/tools.git@main#egg=lab-tools",
        "git+https://example.org/lab/more#more",
        "sklearn",
        "pywin32==1; sys_platform == 'win32'",
        "dataclasses; python_version < '3.7'",
        "numpy=1.21",
        "-r ../outside.txt",
        "-c limits.txt",
    ]
    got = adopt({"requirements.txt": "\n".join(lines), "limits.txt": "idna<3", "../outside.txt": "secret"})
    assert (got.profile.framework, got.profile.cuda.version) == ("torch==1.11.0", "11.3")
    assert got.profile.packages == [
        "torchvision==0.12.0",
        "certifi",
        "lab-tools @ git+https://example.org/lab/tools.git@main",
        "more @ git+https://example.org/lab/more",
        "scikit-learn",
    ]
    assert got.profile.constraints == ["idna<3"]
    messages = f"{got.messages('line-dropped')}\n{got.messages('line-changed')}"
    for number in (3, 5, 6, 7, 10, 11, 13, 14):
        assert f"requirements.txt:{number}" in messages
    assert "(pywin32, dataclasses)" in messages


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_file_from_windows_reads_the_same(adopt, encoding):
    text = "torch==1.11.0\ntqdm\n"
    plain = adopt({"requirements.txt": text}).text
    assert adopt({"requirements.txt": text.replace("\n", "\r\n").encode(encoding)}).text == plain


def test_a_conda_export(adopt):
    got = adopt({"environment.yml": EXPORT, "more.txt": "six"})
    profile = got.profile
    assert (profile.framework, profile.python, profile.cuda.version) == ("torch==1.10.1", "3.8", "11.3")
    assert profile.packages == ["tqdm==4.62.3", "scipy==1.7.*", "pandas<2,>=1.1", "einops==0.3.2", "six"]
    assert profile.conda == ["ffmpeg"]
    assert re.search(r"(?m)^environment.yml:4 .*\(libgcc-mutex, lame\)", got.messages("line-dropped"))


@pytest.mark.parametrize(
    ("spec", "requirement"),
    [
        ("numpy=1.21", "numpy==1.21.*"),
        ("numpy=1.21.2", "numpy==1.21.2"),
        ("numpy=1.21.2.*", "numpy==1.21.2.*"),
        ("numpy=1.21=py38_0", "numpy==1.21"),
        ("numpy=*=py38*", "numpy"),
        ("numpy 1.21.*,!=1.21.1", "numpy==1.21.*,!=1.21.1"),
        ("numpy>=1.18|1.16", "numpy>=1.18"),
        ("numpy 1.19.*|1.21.*", "numpy==1.21.*"),
        ("numpy[version='>=1.18,<1.22']", "numpy>=1.18,<1.22"),
        ("conda-forge/linux-64::numpy[version=1.21.2, build=py38_0]", "numpy==1.21.2"),
    ],
)
def test_a_conda_spec_becomes_a_pip_requirement(adopt, spec, requirement):
    got = adopt({"environment.yml": f'dependencies: [pytorch, "{spec}"]'})
    assert list(map(Requirement, got.profile.packages)) == [Requirement(requirement)]


@pytest.mark.parametrize(
    "spec",
    [
        "numpy=>1.2",
        "numpy[fast]",
        "numpy is needed too",
        "numpy (1.1|1.2),>1",
        "https://me:hunter2@example.org/linux-64/numpy-1.21.2-0.conda",
    ],
)
def test_a_conda_spec_that_cannot_be_read_is_dropped_with_a_warning(adopt, spec):
    got = adopt({"environment.yml": f'dependencies:\n- pytorch\n- "{spec}"'})
    assert (got.profile.packages, got.severities("line-dropped")) == ([], ["warning"])
    assert got.messages("line-dropped").startswith("environment.yml:3:")
    assert "hunter2" not in got.messages("line-dropped")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "pyproject.toml",
            '[project]\nrequires-python = "<3.9"\ndependencies = ["torch>=1.9,<2", "tqdm>=4.1,<5"]',
        ),
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "~3.8"\ntorch = "^1.9"\ntqdm = {version = "^4.1"}',
        ),
        (
            "setup.cfg",
            "[options]\npython_requires = <3.9\ninstall_requires =\n  torch>=1.9,<2\n  tqdm>=4.1,<5",
        ),
        (
            "setup.py",
            "open('ran', 'w')\nA = ['torch>=1.9,<2', 'tqdm>=4.1,<5']\n"
            "setup(install_requires=A, python_requires='<3.9')",
        ),
    ],
)
def test_project_files_are_read_and_not_run(adopt, tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    profile = adopt({name: text}, day="2024-01-01").profile
    assert (profile.framework, profile.python) == ("torch==1.13.1", "3.8")
    assert list(map(Requirement, profile.packages)) == [Requirement("tqdm>=4.1,<5")]
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "torch==1.9.0; sys_platform=='darwin'\ntorch==1.10.1; sys_platform=='linux'"},
        {"requirements.txt": "torchvision==0.11.2"},
        {
            "requirements.txt": "# conda list --export\npytorch=1.10.1=py3.8_cuda11.3_0\nzlib=1.2.11=h7b6447c_3"
        },
        {"requirements.txt": "timm", "Dockerfile": "FROM pytorch/pytorch:1.10.1-cuda11.3-cudnn8-devel"},
        {
            "requirements.txt": "torch",
            "README.md": "Needs Python 3.6+ and PyTorch 1.4.0 or later. Run on PyTorch 1.10.1.",
        },
        {
            "pyproject.toml": "[project.optional-dependencies]\ncpu = ['torch==1.9.0']\ngpu = ['torch==1.10.1']"
        },
        {"setup.py": "A = ['tqdm']\nA += ['six']\nA.append('torch==1.10.1')\nsetup(install_requires=A)"},
    ],
)
def test_wherever_the_version_is_stated_it_is_found(adopt, files):
    assert adopt(files).profile.framework == "torch==1.10.1"


def test_a_package_from_elsewhere_is_not_looked_for_on_pypi(adopt):
    project = "[project]\ndependencies = ['torch', 'clip', 'mine', 'flash-attn']\n[tool.uv.sources]\n"
    got = adopt(
        {"pyproject.toml": project + "clip = {git = 'https://example.org/c'}\nmine = {path = 'libs/mine'}"}
    )
    assert got.profile.packages == ["clip @ git+https://example.org/c", "flash-attn"]


def test_the_file_for_training_is_chosen_and_the_others_named(adopt):
    files = {
        "requirements-tpu.txt": "jax==0.3.1",
        "docs/requirements.txt": "sphinx",
        "pkg/requirements.txt": "jax==0.3.4",
    }
    got = adopt(files)
    assert got.profile.framework == "jax==0.3.4"
    assert "requirements-tpu.txt" in got.messages("other-files")
    assert adopt(files, file=Path("requirements-tpu.txt")).profile.framework == "jax==0.3.1"


def test_a_readme_and_a_dockerfile_fill_in_what_the_file_leaves_open(adopt):
    readme = "conda create -n x python=3.7\npip install torch==1.7.1"
    profile = adopt(
        {"requirements.txt": "torch", "README.md": readme, "Dockerfile": "FROM nvidia/cuda:11.0.3-base"}
    ).profile
    assert (profile.framework, profile.python, profile.cuda.version) == ("torch==1.7.1", "3.7", "11.0")


def test_the_second_framework_is_for_the_cpu(adopt):
    code = {"train.py": f"import jax, data{MAIN}", "data.py": "import tensorflow"}
    profile = adopt({"requirements.txt": "tensorflow[and-cuda]==2.9.1\njax", **code}).profile
    assert (profile.framework, profile.packages) == ("jax==0.3.13", ["tensorflow-cpu==2.9.1"])
    assert profile.exclude == ["tensorflow"]


def test_the_code_decides_which_framework_trains(adopt):
    files = {
        "requirements.txt": "jax\ntorch",
        "train.py": f"import torch{MAIN}",
        "tests/test_x.py": "import jax",
    }
    assert adopt(files).profile.framework == "torch==1.11.0"


def test_companions_are_dated_by_an_older_framework(adopt):
    dates = adopt(
        {"requirements.txt": "jax==0.4.13\nflax\nchex==0.1.7"}, day="2024-01-31"
    ).profile.package_dates
    assert dates == dict.fromkeys(["flax", "optax", "orbax-checkpoint"], datetime.date(2023, 7, 22))
    assert adopt({"requirements.txt": "jax\nflax"}, day="2024-01-31").profile.package_dates == {}


def test_removed_apis_bound_the_versions_and_are_cited(adopt):
    code = """import numpy as np
from jax import random as r
import model; from numpy import *
# np.NaN in a comment
def f(key: r.PRNGKeyArray): return np.float(1), "np.Inf"
try:
    from jax import linear_util, api
except ImportError:
    pass
x = np.int if hasattr(np, "int") else int
"""
    files = {"requirements.txt": "jax\nflax", "train.py": code + MAIN, "model.py": "from flax import optim"}
    got = adopt({**files, "old.py": "import jax.api"}, day="2025-01-01")
    assert got.profile.framework == "jax==0.4.23"
    assert got.profile.constraints == ["flax<0.6.0", "numpy<1.24", "scipy<1.13"]
    for words in (
        "train.py:5 uses jax.random.PRNGKeyArray",
        "model.py:1 uses flax.optim",
        "train.py:5 uses numpy.float",
    ):
        assert words in got.text


def test_old_torch_moves_the_least_that_runs_on_a_new_gpu(adopt):
    files = {
        "requirements.txt": "torch==1.8.1\ntorchvision==0.9.1\ntqdm==4.60.0",
        "main.py": f"import torch._six{MAIN}",
    }
    assert adopt(files, "v100", "470", day="2021-05-01").messages("framework-moved") == ""
    got = adopt(files, "h100", "550", day="2021-05-01")
    assert (got.profile.framework, got.profile.python) == ("torch==2.0.1", "3.8")
    assert got.profile.packages == ["torchvision", "tqdm==4.60.0"]
    assert got.profile.as_of > datetime.date(2023, 3, 15)
    assert re.search(r"torch 2\.0\.1.*1\.8\.1.*H100", got.messages("framework-moved"))
    assert re.match(r"main\.py:1: torch\._six .*torch 2\.0", got.messages("api-removed"))


def test_a_release_below_the_catalog_moves_up_and_says_so(adopt):
    got = adopt({"requirements.txt": "tensorflow-gpu==1.13.1"}, day="2019-05-01")
    assert got.profile.framework == "tensorflow==1.15.0"
    assert "tensorflow==1.13.1" in got.messages("framework-moved")
    assert "1.15.0" in adopt({"requirements.txt": "tensorflow"}, day="2018-01-01").messages("framework-moved")


def test_the_date_comes_from_the_history_and_not_from_a_late_touch(adopt, tmp_path):
    commit(tmp_path / "repo", {"requirements.txt": "torch", "a.py": ""}, "2021-01-10")
    commit(tmp_path / "repo", {"a.py": "x = 1"}, "2021-07-01")
    commit(tmp_path / "repo", {"a.py": "x = 2", "README.md": ""}, "2025-01-01")
    profile = adopt({}, day=None).profile
    assert (profile.as_of, profile.framework) == (datetime.date(2021, 7, 1), "torch==1.9.0")


def test_without_history_the_files_time_or_else_the_pin_dates_it(adopt, tmp_path):
    assert "no git history" in adopt({"requirements.txt": "torch==1.9.0"}, day=None).text
    os.utime(tmp_path / "repo/requirements.txt", (1630000000, 1630000000))
    assert adopt({}, day=None).profile.as_of.strftime("%Y-%m") == "2021-08"


def test_data_folders_and_virtualenvs_are_not_read(adopt, tmp_path):
    files = {
        "requirements.txt": "torch",
        "v/pyvenv.cfg": "",
        "v/x.py": "",
        "data/a/x.py": "",
        "lab/data/x.py": "",
    }
    adopt(files)
    assert [str(path) for path in Tree(tmp_path / "repo").files] == ["requirements.txt", "lab/data/x.py"]


def test_a_long_list_that_needs_no_change_stays_in_its_file(adopt):
    got = adopt({"requirements.txt": "torch==1.11.0\n" + "".join(f"p{number}==1\n" for number in range(30))})
    assert 'requirements: ["repo/requirements.txt"]' in got.text
    assert len(got.profile.packages) == 31


def test_a_repository_that_is_the_package_goes_into_its_name(adopt):
    files = {"requirements.txt": "torch", "__init__.py": "", "a.py": "from repo import b", "b.py": ""}
    got = adopt(files)
    assert (got.profile.source[0].into, got.messages("undeclared-import")) == ("repo", "")


def test_odd_names_stay_text(adopt):
    got = adopt(
        {
            "requirements.txt": "torch",
            "train\napt: [xx]\x07.py": f"import numpy as np\nnp.int{MAIN}",
            "bad.py": "print 1",
        }
    )
    assert (got.profile.apt, got.profile.constraints) == ([], ["numpy<1.24"])
    assert "bad.py" in got.messages("file-unreadable")


def test_a_git_url_is_pinned_as_of_the_date(tmp_path):
    first = commit(tmp_path / "paper", {"requirements.txt": "torch==1.9.0"}, "2021-07-01")
    commit(tmp_path / "paper", {"requirements.txt": "torch==2.1.0"}, "2024-01-01")
    options = InitOptions(Host(), as_of=datetime.date(2022, 1, 1))
    draft = initialize((tmp_path / "paper").as_uri(), options, tmp_path / "p.yaml")
    profile = load_profile(str(tmp_path / "p.yaml")).profile
    assert (profile.source[0].rev, profile.framework, profile.target.gpu) == (first, "torch==1.9.0", [])
    assert "`target: {gpu: NAME, driver: VERSION}`" in draft.text


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"requirements.txt": "flask"}, {}, "name JAX, TensorFlow or PyTorch"),
        ({"a.py": ""}, {"file": Path("absent.txt")}, "--file: the repository has no file absent.txt"),
        ({"train.py": ""}, {"entry": Path("trian.py")}, "Did you mean 'train.py'"),
        ({"run.sh": ""}, {"entry": Path("run.sh")}, "run.sh is not a Python script"),
        (
            {"environment.yml": "```yaml\ndependencies: [pytorch]\n```"},
            {},
            "environment.yml:1: not valid YAML",
        ),
        ({"Pipfile": "[packages"}, {}, "Pipfile: not valid TOML"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_problem(adopt, files, options, words):
    with pytest.raises(InputError) as raised:
        adopt(files, **options)
    assert words in f"{raised.value.problem} {raised.value.fix}"


def test_the_command_names_the_entry_scripts_and_says_that_nothing_was_verified(envbuild, write):
    write("repo/train.py", f"import torch{MAIN}")
    write("repo/finetune.py", f"import torch{MAIN}")
    report = envbuild("init", "repo", "--entry", "finetune.py", "--gpu", "a100", "--json").json
    assert (report["entry"], report["other_entries"]) == ("finetune.py", ["train.py"])
    assert "not-verified" in [finding["cause"] for finding in report["findings"]]
    assert "already exists" in envbuild("init", "repo", status=2).err
    assert "neither a folder nor a git URL" in envbuild("init", "absent", "--force", status=2).err


def test_no_profile_is_written_for_a_gpu_that_nothing_runs_on(envbuild, write, tmp_path):
    write("repo/requirements.txt", "torch==2.1.0")
    ran = envbuild("init", "repo", "--gpu", "GTX 580", "--driver", "390", status=1)
    assert "No profile was written" in ran.out
    assert not (tmp_path / "envbuild.yaml").exists()


def test_the_framework_stays_where_the_nearest_for_the_gpu_lacks_what_the_code_uses(adopt):
    files = {"requirements.txt": "jax==0.5.3", "main.py": f"import jax\njax.tree_map(f, x){MAIN}"}
    got = adopt(files, "5090", "580", day="2025-04-01")
    assert (got.profile.framework, got.severities("gpu-too-new")) == ("jax==0.5.3", ["warning"])
