"""Tests what is read from a source without running it, and what decides whether it is compiled again."""

import importlib.util
import json

import pytest

from envbuild.environment.project import Project
from envbuild.host import Host
from envbuild.lock.built.description import BuildFiles, Description
from envbuild.lock.built.tree import SourceTree
from envbuild.lock.model import Extension, Wheel
from envbuild.machine.files import shipped
from envbuild.plan.extension_rules import check_extensions
from envbuild.plan.toolchain import architectures
from envbuild.profile.load import load_profile
from envbuild.render.context import Context
from envbuild.render.extension_files import add_own_folder
from envbuild.source.snapshot import snapshot

PKG_INFO = "Name: Old_One\nVersion: 1.0\n"


def files(**texts):
    named = {
        {
            "setup": "setup.py",
            "info": "PKG-INFO",
            "toml": "pyproject.toml",
            "cfg": "setup.cfg",
            "requires": "a.egg-info/requires.txt",
        }[key]: text
        for key, text in texts.items()
    }
    return BuildFiles(SourceTree({}, ".", "", tuple(named), named))


def test_an_old_sdists_requirements_are_in_its_egg_info():
    requires = 'six>=1.0.*\n\n[:python_version < "3.8"]\nzipp\n\n[test]\npytest\n'
    wanted = ["six>=1.0", 'zipp; python_version < "3.8"', 'pytest; extra == "test"']
    assert files(info=PKG_INFO, requires=requires).description == Description(
        "old-one", "1.0", wanted, ["test"]
    )


@pytest.mark.parametrize(
    "texts",
    [
        {"info": PKG_INFO},
        {"setup": "setup(name='a', install_requires=read())"},
        {"setup": "setup(name='a', version=find())"},
        {"setup": "setup(name='a', **more)"},
        {"setup": "setup(name='a')", "cfg": "[options]\ninstall_requires = six"},
        {"setup": "print 'Python 2'"},
        {"toml": "[project]\nname = 'a'\nversion = '1'\ndynamic = ['dependencies']"},
    ],
)
def test_what_only_running_can_tell_is_not_guessed(texts):
    assert files(**texts).description is None


def test_build_tools_are_those_declared_and_those_imported():
    source = files(
        setup="import numpy\nfrom Cython.Build import x", toml="[build-system]\nrequires = ['cmake>=3']"
    )
    assert set(map(str, source.tools)) == {"cmake>=3", "numpy", "cython", "setuptools", "wheel"}


@pytest.mark.parametrize(
    ("package", "gpu", "causes"),
    [
        ("flash-attn", "T4", ["gpu-too-old"]),
        ("flash-attn==2.0.0", "V100", ["gpu-too-old"]),
        ("flash-attn<2", "T4", []),
        ("flash-attn==1.0.9", "V100", ["gpu-too-old"]),
        ("flash-attn", "A100", []),
        ("deepspeed", "A100", ["compiler-missing"]),
    ],
)
def test_check_knows_what_an_extension_needs(write, package, gpu, causes):
    project = Project(load_profile(str(write("p.yaml", f"framework: torch==2.1.2\npackages: ['{package}']"))))
    findings = check_extensions(project.loaded.profile, project.plan, Host.named([gpu], None))
    assert [finding.cause for finding in findings] == causes


@pytest.mark.parametrize(
    ("path", "edited", "recompiles"),
    [
        ("ops", "train.py", False),
        ("ops", "ops/k.cu", True),
        (".", "train.py", False),
        (".", "lab/model.py", False),
        (".", "ops/k.cu", True),
        (".", "builder/flags.py", True),
    ],
)
def test_only_its_own_inputs_compile_an_extension_again(write, tmp_path, path, edited, recompiles):
    def key():
        context = Context(
            {f"src/{name}": entry for name, entry in snapshot(tmp_path, [], []).entries.items()}
        )
        add_own_folder(context, Extension(package=Wheel(name="ops"), path=path))
        return Context(
            {name: entry for name, entry in context.entries.items() if name.startswith("ext")}
        ).digest()

    for name in ("train.py", "lab/model.py", "ops/k.cu", "ops/setup.py", "builder/flags.py"):
        write(name, "")
    write("setup.py", "from builder import flags")
    before = key()
    write(edited, "# An edit.")
    assert (key() != before) == recompiles


def test_an_extension_gets_only_the_patches_that_touch_it(write, tmp_path):
    write("ops/setup.py", "")
    context = Context({f"src/{name}": entry for name, entry in snapshot(tmp_path, [], []).entries.items()})
    patches = [{"file": "train.py"}, {"file": "ops/setup.py"}, {"file": "ops/setup.py", "package": "six"}]
    context.entries |= {"patches/patches.json": json.dumps(patches).encode(), "patches/apply_patches.py": b""}
    add_own_folder(context, Extension(package=Wheel(name="ops"), path="ops"))
    assert json.loads(context.entries["extensions/ops/patches.json"]) == [patches[1]]


def test_jobs_are_bounded_by_memory():
    spec = importlib.util.spec_from_file_location(
        "script", shipped("dockerfiles") / "scripts/build_environment.py"
    )
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    assert script.jobs(gigabytes_a_job=10**6) == 1


@pytest.mark.parametrize(
    ("torch", "gpu", "expected"),
    [
        ("2.1.2", "RTX 4090", 89),
        ("2.1.2", "GTX 1080", 61),
        ("2.0.1\ncuda: '11.7'", "RTX 4090", 86),
        ("2.7.0\ncuda: '12.8'", "B300", 100),
    ],
)
def test_a_gpu_that_nvcc_does_not_know_gets_code_that_it_runs(write, torch, gpu, expected):
    path = write("p.yaml", f"framework: torch=={torch}\ntarget: {{gpu: {gpu}, driver: '580'}}")
    project = Project(load_profile(str(path)))
    assert architectures(project.plan.stack(), project.target) == [expected]
