"""A project's own lock is read exactly, and the profile refers to it."""

import json
from functools import partial

import pytest
import rattler
import yaml

import adopting
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.lock.model import inputs
from envbuild.profile.load import load_profile
from envbuild.profile.project_lock.model import Selection
from envbuild.profile.project_lock.read import read_project_lock
from project_locks import COMMIT, LAB, PYPI, TOOLS, pipfile_lock, uv_package, uv_project

# Each of these locks has the same packages, and `wandb` in the group `logs`.
UV = {
    "pyproject.toml": """[project]
name = "paper"
version = "1.0"
dependencies = ["torch", "lab-core", "tools", "colorama; sys_platform == 'win32'"]
optional-dependencies = { plots = ["matplotlib"] }
[dependency-groups]
logs = ["wandb"]
all = [{ include-group = "logs" }]
""",
    "uv.lock": 'version = 1\nrequires-python = ">=3.10"\n'
    + uv_package(
        "paper",
        "1.0",
        'virtual = "."',
        """dependencies = [
    { name = "colorama", marker = "sys_platform == 'win32'" },
    { name = "lab-core" }, { name = "tools" }, { name = "torch" },
]
[package.optional-dependencies]
plots = [{ name = "matplotlib" }]
[package.dev-dependencies]
logs = [{ name = "wandb" }]
all = [{ name = "wandb" }]""",
    )
    + uv_package("torch", "2.4.0", more='dependencies = [{ name = "sympy" }]')
    + uv_package("sympy", "1.12")
    + uv_package("colorama", "0.4.6")
    + uv_package("wandb", "0.17.0")
    + uv_package("matplotlib", "3.9.0")
    + uv_package("lab-core", "1.0", f'registry = "{LAB}"')
    + uv_package("tools", "0.1", f'git = "{TOOLS}?branch=main#{COMMIT}"'),
}
POETRY_PROJECT = f"""[tool.poetry.dependencies]
python = "^3.10"
torch = "^2"
lab-core = {{ version = "*", source = "lab" }}
tools = {{ git = "{TOOLS}", branch = "main" }}
matplotlib = {{ version = "*", optional = true }}
[tool.poetry.extras]
plots = ["matplotlib"]
[tool.poetry.group.logs]
optional = true
dependencies = {{ wandb = "*" }}
"""
POETRY_ENTRIES = [
    (
        "torch",
        "2.4.0",
        "groups = ['main']",
        """[package.dependencies]
sympy = "*"
colorama = {version = "*", markers = "sys_platform == 'win32'"}
wandb = {version = "*", optional = true, markers = "extra == 'logging'"}
[package.extras]
logging = ["wandb (>=0.1)"]""",
    ),
    ("sympy", "1.12", "groups = ['main']", ""),
    ("colorama", "0.4.6", "groups = ['main']\nmarkers = {main = \"sys_platform == 'win32'\"}", ""),
    ("wandb", "0.17.0", "groups = ['logs']", ""),
    ("matplotlib", "3.9.0", "groups = ['main']\nmarkers = \"extra == 'plots'\"", ""),
    (
        "lab_core",
        "1.0",
        "groups = ['main']",
        f"source = {{type = 'legacy', url = '{LAB}', reference = 'lab'}}",
    ),
    (
        "tools",
        "0.1",
        "groups = ['main']",
        f"source = {{type = 'git', url = '{TOOLS}', reference = 'main', resolved_reference = '{COMMIT}'}}",
    ),
]


def poetry(has_groups):
    entries = (
        f"[[package]]\nname = '{name}'\nversion = '{version}'\n{groups if has_groups else ''}\n{tables}\n"
        for name, version, groups, tables in POETRY_ENTRIES
    )
    lock = "".join(entries) + "[metadata]\npython-versions = '^3.10'\n"
    return {"pyproject.toml": POETRY_PROJECT, "poetry.lock": lock}


PIPENV = {
    "Pipfile.lock": pipfile_lock(
        {
            "torch": "2.4.0",
            "sympy": "1.12",
            "colorama": {"version": "==0.4.6", "markers": "sys_platform == 'win32'"},
            "lab-core": {"version": "==1.0", "index": "lab"},
            "tools": {"git": TOOLS, "ref": COMMIT},
        },
        logs={"wandb": "0.17.0"},
    )
}


def pylock_entry(name, version, more=f"index = '{PYPI}'", folder="https://files.example.org"):
    url = f"{folder}/{name.replace('-', '_')}-{version}-py3-none-any.whl"
    wheels = f"wheels = [{{url = '{url}', hashes = {{sha256 = '00'}}}}]"
    return f"[[packages]]\nname = '{name}'\nversion = '{version}'\n{more}\n{wheels}\n"


ON_PYPI = f"https://files.example.org/packages/ab/cd/{'e' * 60}"
PYLOCK_HEADER = "lock-version = '1.0'\ncreated-by = 'test'\nrequires-python = '>=3.10'\n"
PYLOCK = {
    "pylock.toml": f"{PYLOCK_HEADER}dependency-groups = ['logs']\nextras = ['plots']\n"
    + pylock_entry("torch", "2.4.0")
    + pylock_entry("sympy", "1.12", "", ON_PYPI)
    + pylock_entry("colorama", "0.4.6", "marker = \"sys_platform == 'win32'\"")
    + pylock_entry("wandb", "0.17.0", "marker = \"'logs' in dependency_groups\"", ON_PYPI)
    + pylock_entry("matplotlib", "3.9.0", "marker = \"'plots' in extras\"", ON_PYPI)
    + pylock_entry("lab-core", "1.0", f"index = '{LAB}'")
    + f"[[packages]]\nname = 'tools'\nvcs = {{type = 'git', url = '{TOOLS}', commit-id = '{COMMIT}'}}\n"
}
LOCKS = {"uv": UV, "poetry 1": poetry(False), "poetry 2": poetry(True), "pipenv": PIPENV, "pylock": PYLOCK}
MAIN_PINS = {"torch==2.4.0", "sympy==1.12", "lab-core==1.0", f"tools @ git+{TOOLS}@{COMMIT}"}


def pixi_lock():
    def conda(channel, name, version, *depends, pypi=None):
        url = f"{rattler.Channel(channel).base_url}linux-64/{name}-{version}-h0_0.conda"
        purls = {"purls": [f"pkg:pypi/{pypi}?source=hash-mapping"]} if pypi else {}
        return {"conda": url, "sha256": "0" * 64, "depends": list(depends), **purls}

    packages = [
        conda("conda-forge", "python", "3.11.9"),
        conda("conda-forge", "ffmpeg", "6.1.1"),
        conda("conda-forge", "cuda-version", "12.4"),
        conda("conda-forge", "matplotlib-base", "3.9.0", "python >=3.11", pypi="matplotlib"),
        conda("conda-forge", "pytorch", "2.4.0", "python", "cuda-version >=12"),
        conda("conda-forge", "timm", "1.0.9", "python", "pytorch"),
        conda("lab", "lab-secret", "1.0", "python"),
        {"pypi": f"{ON_PYPI}/tqdm-4.60.0-py3-none-any.whl", "name": "tqdm", "version": "4.60.0"},
        {"pypi": f"git+{TOOLS}?branch=main#{COMMIT}", "name": "tools", "version": "0.1"},
    ]
    listed = [dict([next(iter(package.items()))]) for package in packages]
    environments = {
        name: {"channels": [], "packages": {"linux-64": entries}}
        for name, entries in {"default": listed, "small": listed[:1]}.items()
    }
    return yaml.safe_dump({"version": 6, "environments": environments, "packages": packages}, sort_keys=False)


@pytest.fixture
def read(write):
    def read_files(files, python="3.10", platform=Platform.AMD64, **selected):
        paths = [write(name, text) for name, text in files.items()]
        return read_project_lock(paths[-1], Selection(platform, **selected)).for_python(python)

    return read_files


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path, day="2024-09-01")


def pins(packages):
    return {package.requirement for package in packages.values()}


@pytest.mark.parametrize("tool", LOCKS)
def test_every_package_has_its_version_index_and_commit(read, tool):
    packages = read(LOCKS[tool])
    assert pins(packages) == MAIN_PINS
    assert {
        name: package.index for name, package in packages.items() if package.index not in (None, PYPI)
    } == {"lab-core": LAB}
    assert pins(read(LOCKS[tool], groups=("logs",))) == MAIN_PINS | {"wandb==0.17.0"}
    with pytest.raises(InputError) as refusal:
        read(LOCKS[tool], groups=("lgos",))
    assert "lgos" in refusal.value.message


@pytest.mark.parametrize("tool", sorted(LOCKS.keys() - {"pipenv"}))
def test_an_extra_can_be_chosen(read, tool):
    assert pins(read(LOCKS[tool], extras=("plots",))) == MAIN_PINS | {"matplotlib==3.9.0"}


@pytest.mark.parametrize("tool", LOCKS)
def test_the_profile_refers_to_the_lock_and_copies_nothing(adopt, tool):
    got = adopt(LOCKS[tool], groups=("logs",))
    written = yaml.safe_load(got.text)
    assert written["project_lock"] == {"path": f"repo/{list(LOCKS[tool])[-1]}", "groups": ["logs"]}
    assert (written["framework"], got.profile.framework) == ("torch", "torch==2.4.0")
    assert not written.keys() & {"packages", "indexes"}
    assert "sympy" not in got.text


@pytest.mark.parametrize("name", ["uv.lock", "poetry.lock", "Pipfile.lock", "pylock.toml", "pixi.lock"])
@pytest.mark.parametrize(
    "text", ["", "<<<<<<< HEAD\n", "[]", "package = [1]\n", "[[package]]\nname = 'six'\n"]
)
def test_a_damaged_lock_is_refused_and_never_passed_over(adopt, name, text):
    with pytest.raises(InputError, match=name):
        adopt({"pyproject.toml": UV["pyproject.toml"], name: text})


def test_a_poetry_lock_that_lacks_a_dependency_is_refused(read):
    files = poetry(has_groups=False)
    with pytest.raises(InputError, match="lacks torch"):
        read(files | {"poetry.lock": files["poetry.lock"].replace("'torch'", "'other'")})


def test_naming_the_projects_file_gets_past_a_damaged_lock_with_a_warning(adopt, tmp_path):
    got = adopt(UV | {"uv.lock": "["}, file=tmp_path / "repo/pyproject.toml")
    assert (got.profile.project_lock, got.severities("file-unreadable")) == (None, ["warning"])


def test_a_requirements_file_that_is_named_wins_over_the_lock(adopt, tmp_path):
    files = UV | {"requirements.txt": "torch==2.1.0"}
    assert adopt(files).profile.framework == "torch==2.4.0"
    assert adopt(files, file=tmp_path / "repo/uv.lock").profile.framework == "torch==2.4.0"
    profile = adopt(files, file=tmp_path / "repo/requirements.txt").profile
    assert (profile.framework, profile.project_lock) == ("torch==2.1.0", None)


def test_a_later_change_to_the_lock_is_followed(adopt, write):
    got = adopt(uv_project({"torch": "2.4.0", "six": "1.15.0"}))

    def after(versions, newline="\n"):
        for name, text in uv_project(versions).items():
            write(f"repo/{name}", text.replace("\n", newline))
        profile = load_profile(str(got.loaded.path)).profile
        return profile.framework, inputs(profile)

    before = inputs(got.profile)
    assert after({"torch": "2.4.0", "six": "1.15.0"}, "\r\n") == ("torch==2.4.0", before)
    assert after({"torch": "2.4.0", "six": "1.16.0"})[1] != before
    assert after({"torch": "2.4.1", "six": "1.15.0"})[0] == "torch==2.4.1"


def test_a_framework_that_the_gpu_rules_out_is_pinned_and_reported(adopt):
    got = adopt({"Pipfile.lock": pipfile_lock({"torch": "1.7.1"}, "3.8")}, "h100", "535")
    assert yaml.safe_load(got.text)["framework"] == got.profile.framework != "torch==1.7.1"
    assert got.severities("framework-moved") == ["warning"]


@pytest.mark.parametrize(
    ("versions", "cuda"),
    [
        ({"torch": "2.4.0+cu118"}, "11.8"),
        ({"torch": "1.12.1"}, "10.2"),
        ({"jax": "0.5.3", "jaxlib": "0.5.3", "nvidia-cuda-runtime-cu12": "12.6.77"}, "12.6"),
    ],
)
def test_cuda_is_the_locks(adopt, versions, cuda):
    assert adopt({"Pipfile.lock": pipfile_lock(versions)}, "v100", "570").draft.plan.cuda == cuda


def test_the_python_decides_between_the_locks_releases(adopt):
    lock = PYLOCK_HEADER + pylock_entry(
        "torch", "2.3.0", f"index = '{PYPI}'\nmarker = \"python_version < '3.11'\""
    )
    lock += pylock_entry("torch", "2.4.0", f"index = '{PYPI}'\nmarker = \"python_version >= '3.11'\"")
    for options, expected in (({}, ("2.4.0", "3.11")), ({"python": "3.10"}, ("2.3.0", "3.10"))):
        plan = adopt({"pylock.toml": lock}, **options).draft.plan
        assert (plan.framework.version, plan.python) == expected
    assert adopt({".python-version": "3.10.4\n"}).profile.framework == "torch==2.3.0"


def test_a_file_without_an_index_is_never_looked_for_on_pypi(read):
    packages = read({"pylock.toml": PYLOCK_HEADER + pylock_entry("lab-core", "1.0", "", LAB)})
    assert pins(packages) == {f"lab-core @ {LAB}/lab_core-1.0-py3-none-any.whl"}


def test_a_login_in_the_lock_goes_no_further(read):
    text = PIPENV["Pipfile.lock"].replace("://lab.", "://me:${TOKEN}@lab.")
    assert read({"Pipfile.lock": text})["lab-core"].index == LAB


@pytest.mark.parametrize("login", ["me:hunter2secret", "${USER}:${TOKEN}", "token"])
def test_a_repository_with_a_login_keeps_its_host_and_commit(read, login):
    tools = {"git": TOOLS.replace("://", f"://{login}@"), "ref": COMMIT}
    assert pins(read({"Pipfile.lock": pipfile_lock({"tools": tools})})) == {f"tools @ git+{TOOLS}@{COMMIT}"}


def test_a_wheel_that_pipenv_lists_under_a_hash_gets_its_name(read):
    url = f"{LAB}/lab_core-1.0-py3-none-any.whl"
    assert pins(read({"Pipfile.lock": pipfile_lock({"a1b2c3d": {"file": url}})})) == {f"lab-core @ {url}"}


@pytest.mark.parametrize(("is_member", "framework"), [(True, "torch==2.4.0"), (False, "torch==2.1.0")])
def test_a_workspaces_lock_is_only_for_its_members(adopt, is_member, framework):
    files = uv_project({"torch": "2.4.0"})
    files["pyproject.toml"] += f"[tool.uv.workspace]\nmembers = {['trial'] if is_member else []}\n"
    if is_member:
        files["uv.lock"] += (
            uv_package("trial", "1", 'virtual = "trial"') + "[manifest]\nmembers = ['paper', 'trial']"
        )
    files["trial/pyproject.toml"] = (
        "[project]\nname = 'trial'\nversion = '1'\ndependencies = ['torch==2.1.0']"
    )
    files["trial/train.py"] = "import torch\nloss.backward()" + adopting.MAIN
    assert adopt(files).profile.framework == framework


def test_a_uv_lock_that_is_behind_its_project_is_reported(adopt):
    assert adopt(UV).severities("lock-stale") == []
    got = adopt({"pyproject.toml": UV["pyproject.toml"].replace('["torch"', '["torch>=2.5", "einops"')})
    assert got.severities("lock-stale") == ["warning"]
    assert "pyproject.toml requires torch>=2.5, einops." in got.messages("lock-stale")


def test_a_lock_that_is_passed_over_is_reported(adopt):
    got = adopt({"pyproject.toml": UV["pyproject.toml"], "pdm.lock": ""})
    assert "Skipped pdm.lock" in got.messages("file-unreadable")
    assert "from uv.lock, and not from Pipfile.lock" in adopt(UV | PIPENV).messages("other-files")


def test_text_in_a_version_cannot_add_a_requirement(read):
    with pytest.raises(InputError, match=r"Pipfile\.lock"):
        read({"Pipfile.lock": json.dumps({"default": {"six": {"version": "==1\n--index-url x"}}})})


def test_pixi_keeps_conda_builds_except_those_that_bring_the_framework(write):
    path = write("pixi.lock", pixi_lock())
    lock = read_project_lock(path, Selection(Platform.AMD64))
    assert {package.requirement: package.conda for package in lock.packages} == {
        "matplotlib==3.9.0": "matplotlib-base ==3.9.0 h0_0",
        "torch==2.4.0": None,
        "timm==1.0.9": None,
        "tqdm==4.60.0": None,
        f"tools @ git+{TOOLS}@{COMMIT}": None,
    }
    assert (lock.conda, lock.conda_python) == (["ffmpeg ==6.1.1 h0_0"], ["python ==3.11.9 h0_0"])
    assert (lock.pythons, lock.cuda, lock.unavailable) == (("3.11",), "12.4", {"lab-secret": "1.0"})
    assert read_project_lock(path, Selection(Platform.AMD64, ("small",))).packages == []
    with pytest.raises(InputError, match="linux-aarch64"):
        read_project_lock(path, Selection(Platform.ARM64))


def test_groups_and_extras_need_no_lock(adopt):
    files = {"pyproject.toml": UV["pyproject.toml"]}
    packages = adopt(files, groups=("all",), extras=("plots",)).profile.packages
    assert packages == ["lab-core", "tools", "wandb", "matplotlib"]
    with pytest.raises(InputError, match="plost"):
        adopt(files, extras=("plost",))


def test_the_flags_reach_the_profile(envbuild, write):
    for name, text in UV.items():
        write(name, text)
    ran = envbuild("init", ".", "--cpu", "--group", "all", "--extra", "plots", "-o", "-")
    assert yaml.safe_load(ran.out)["project_lock"] == {
        "path": "uv.lock",
        "groups": ["all"],
        "extras": ["plots"],
    }
