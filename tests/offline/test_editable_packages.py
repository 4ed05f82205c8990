"""A project that is a package is installed from its metadata, and its code stays in the source."""

import pytest

import adopting
from envbuild.lock.built.project_metadata import ProjectMetadata
from envbuild.lock.model import inputs
from envbuild.profile.load import load_profile
from project_locks import BUILD_SYSTEM

SCRIPT = "[project.scripts]\nlab-train = 'lab.cli:main'\n"
PROJECT = "[project]\nname = 'Lab'\nversion = '1.2'\ndependencies = ['torch']\n"
DYNAMIC = f"[project]\nname = 'lab'\ndynamic = ['version']\n{SCRIPT}"
VERSION = "__version__ = '1.2'\n"


@pytest.mark.parametrize(
    ("files", "root"),
    [
        ({"pyproject.toml": PROJECT + SCRIPT, "src/lab/__init__.py": ""}, "src"),
        ({"pyproject.toml": PROJECT + SCRIPT, "lab/__init__.py": "", "src/kernel.cu": ""}, "."),
        ({"pyproject.toml": DYNAMIC, "lab/__init__.py": VERSION}, "."),
        (
            {
                "pyproject.toml": DYNAMIC
                + "[tool.hatch]\nversion.path = 'about.py'\nbuild.targets.wheel.packages = ['python/lab']",
                "about.py": VERSION,
            },
            "python",
        ),
        (
            {
                "pyproject.toml": DYNAMIC
                + "[tool.setuptools]\npackage-dir.'' = 'lib'\ndynamic.version.attr = 'lab.about.__version__'",
                "lib/lab/about.py": VERSION,
            },
            "lib",
        ),
        (
            {
                "pyproject.toml": "[tool.poetry]\nname = 'lab'\nversion = '1.2'\n"
                "packages = [{include = 'lab', from = 'lib'}]\nscripts.lab-train = 'lab.cli:main'"
            },
            "lib",
        ),
        (
            {
                "setup.py": "setup(name='lab', version='1.2', package_dir={'': 'lib'},"
                " entry_points={'console_scripts': ['lab-train=lab.cli:main']})"
            },
            "lib",
        ),
        (
            {
                "setup.cfg": "[metadata]\nname = lab\nversion = file: VERSION\n[options]\npackage_dir =\n  =lib\n"
                "[options.entry_points]\nconsole_scripts =\n  lab-train = lab.cli:main\n",
                "VERSION": "1.2\n",
            },
            "lib",
        ),
    ],
)
def test_the_metadata_is_read_without_a_build(write, tmp_path, files, root):
    for name, text in files.items():
        write(name, text)
    project = ProjectMetadata(tmp_path)
    assert (project.name, project.version, project.roots, project.is_package) == ("lab", "1.2", [root], True)
    assert project.entry_points == {"console_scripts": {"lab-train": "lab.cli:main"}}


@pytest.mark.parametrize(
    ("files", "folders"),
    [
        ({"pyproject.toml": PROJECT + SCRIPT}, ["."]),
        ({"pyproject.toml": PROJECT + BUILD_SYSTEM}, ["."]),
        ({"pyproject.toml": PROJECT}, []),
        ({"pyproject.toml": f"{PROJECT}{BUILD_SYSTEM}[tool.uv]\npackage = false"}, []),
        ({"pyproject.toml": PROJECT + BUILD_SYSTEM.replace("hatchling.build", "maturin")}, []),
        (
            {
                "pyproject.toml": PROJECT.replace("'torch'", "'torch', 'lab-core'")
                + "[tool.uv.sources]\nlab-core = {workspace = true}",
                "packages/core/pyproject.toml": "[project]\nname = 'lab-core'\nversion = '1'",
                "packages/unused/pyproject.toml": f"[project]\nname = 'unused'\n{BUILD_SYSTEM}",
            },
            ["packages/core"],
        ),
    ],
)
def test_init_installs_the_projects_that_are_packages(tmp_path, files, folders):
    profile = adopting.adopt(tmp_path, files).profile
    assert (profile.editable, profile.packages, profile.extensions) == (folders, [], [])


def test_a_new_script_makes_the_lock_stale_and_an_edit_to_the_code_does_not(write):
    path = write("p.yaml", "framework: torch\nsource: {path: .}\neditable: [.]\n")

    def digest_with(name, text):
        write(name, text)
        return inputs(load_profile(str(path)).profile)

    before = digest_with("pyproject.toml", PROJECT)
    assert digest_with("lab/__init__.py", "edited = True") == before
    assert digest_with("pyproject.toml", f"{PROJECT}[tool.ruff]\nline-length = 100") == before
    assert digest_with("pyproject.toml", PROJECT + SCRIPT) != before
