"""Every kind of remedy that envbuild prints must change the lock or the recipe of a profile that needs it."""

import ast
import io
import shutil
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import envbuild
from envbuild.checks.facts import facts_from_lock
from envbuild.commands.move_pins import Loosen
from envbuild.core.progress import Progress
from envbuild.core.remedies import (
    AddApt,
    AddConda,
    AddExtension,
    AddPackage,
    Constrain,
    Exclude,
    MoveSource,
    Override,
    Patch,
    Remedy,
    RewriteCode,
    SetKey,
)
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.explain.report import explain
from envbuild.explain.signature import signatures
from envbuild.host import Host
from envbuild.machine.settings import load_settings
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import load_profile
from envbuild.repair.pruning import DropPackages
from extensions import WITHOUT_CUDA, torch_extension
from serving import commit, make_wheel, served

COMMON = "python: '3.10'\nas_of: 2024-01-31\nsource: {path: code}\n"
PROFILES = {
    "torch": COMMON + "framework: torch==2.1.2\npackages: [requests]\nextensions: [torch-scatter==2.1.2]\n",
    "jax": COMMON + "framework: jax==0.4.23\n",
}
DIFF = b"--- /dev/null\n+++ b/ported.py\n@@ -0,0 +1 @@\n+pass\n"
# The git URL is that of a repository beside the profile.
REMEDIES = [
    ("torch", AddPackage("six")),
    ("torch", AddPackage("tomli", excluding="requests")),
    ("torch", Constrain("idna<3.5")),
    ("torch", Override("urllib3==1.26.18")),
    ("torch", Exclude("certifi")),
    ("torch", AddApt("libgl1")),
    ("torch", AddConda("zlib")),
    ("torch", AddExtension("ops", place="path")),
    ("torch", AddExtension("GIT_URL", place="git")),
    ("torch", Patch("b", file="ops/setup.py", replace="a")),
    ("torch", RewriteCode("port.patch", diff=DIFF)),
    ("torch", Loosen("requests<2.31", key="packages")),
    ("torch", DropPackages("requests")),
    ("jax", MoveSource("lab")),
    ("torch", SetKey("torch==2.1.1", key="framework")),
    ("torch", SetKey("3.11", key="python")),
    ("torch", SetKey("true", key="compilers")),
    ("jax", SetKey("12.2", key="cuda")),
    ("torch", SetKey("11.8", key="cuda.version")),
    ("torch", SetKey("conda", key="cuda.from")),
    ("torch", SetKey("ubuntu:22.04", key="base_image")),
    ("torch", SetKey("2024-06-01", key="as_of")),
    ("torch", SetKey("2024-06-01", key="package_dates.idna")),
    ("torch", SetKey("egl", key="env.MUJOCO_GL")),
    ("jax", SetKey("525", key="target.driver")),
    ("jax", SetKey("8.9.6", key="cuda.cudnn")),
    ("jax", SetKey("linux/arm64", key="platform")),
]
REBUILD_LOG = (
    "ImportError: /lib/site-packages/torch_scatter/_scatter_cuda.so: undefined symbol: _ZN3c105ErrorC2ENS"
)


def kind_of(key):
    """Return a key's kind. `env.A` and `env.B` are of one kind, but `cuda.from` and `cuda.cudnn` are not."""
    return key if key.startswith("cuda") else key.partition(".")[0]


def lock_of(path, wheel_mirror):
    return environment_of(
        Project(load_profile(str(path))), Tools(load_settings({"wheel_mirror": wheel_mirror}), Progress())
    )


def image_of(current):
    """Return all that decides the image except what merely restates the profile."""
    restated = {"inputs": True, "plan_inputs": True, "as_of": True, "plan": {"reasons"}}
    return current.lock.model_dump(exclude=restated), current.recipe.steps


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Yield a folder with the locked profiles, and a mirror that has a prebuilt wheel of torch-scatter."""
    folder = tmp_path_factory.mktemp("remedies")
    commit(folder / "code/ops", torch_extension("ops", WITHOUT_CUDA))
    (folder / "port.patch").write_bytes(DIFF)
    pages = folder / "mirror/data.pyg.org/whl"
    wheel = make_wheel(pages, "torch_scatter", "2.1.2+pt21cu121", tags="py3-none-linux_x86_64")
    for build in ("cu118", "cu121"):
        (pages / f"torch-2.1.0+{build}.html").write_text(f'<a href="{wheel.name}">wheel</a>')
    with served(folder / "mirror") as mirror:
        for name, text in PROFILES.items():
            (folder / f"{name}.yaml").write_text(text)
            lock_of(folder / f"{name}.yaml", mirror)
        yield folder, mirror


def apply_and_lock(project, name, remedy):
    folder, mirror = project
    editor = ProfileEditor(PROFILES[name])
    remedy.apply(editor)
    (folder / "changed.yaml").write_text(editor.text.replace("GIT_URL", (folder / "code/ops").as_uri()))
    shutil.copy(folder / f"{name}.lock.yaml", folder / "changed.lock.yaml")
    return lock_of(folder / f"{name}.yaml", mirror), lock_of(folder / "changed.yaml", mirror)


@pytest.mark.parametrize(("name", "remedy"), REMEDIES, ids=[remedy.profile_line for _, remedy in REMEDIES])
def test_a_remedy_changes_the_lock_or_the_recipe(project, name, remedy):
    before, after = apply_and_lock(project, name, remedy)
    assert image_of(before) != image_of(after)


def test_every_kind_of_remedy_is_tried():
    """Check each class of remedy, and each key that the source or a signature sets."""
    tried = [remedy for _, remedy in REMEDIES]
    assert {type(remedy) for remedy in tried} == set(Remedy.__subclasses__())
    actions = {kind.action for kind in Remedy.__subclasses__()}
    keys = {key for signature in signatures() for written in signature.remedies for key in written} - actions
    for path in Path(envbuild.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "SetKey":
                key = next(keyword.value for keyword in node.keywords if keyword.arg == "key")
                literal = key.values[0] if isinstance(key, ast.JoinedStr) else key
                keys |= {literal.value} if isinstance(literal, ast.Constant) else set()
    assert set(map(kind_of, keys)) <= {kind_of(remedy.key) for remedy in tried if isinstance(remedy, SetKey)}


def offered(log, current):
    findings = explain(io.BytesIO(log.encode()), facts_from_lock(current.lock, Host())).findings
    return [remedy for finding in findings for remedy in finding.remedies]


def test_a_rebuild_compiles_a_package_that_was_prebuilt_and_is_not_offered_again(project):
    folder, mirror = project
    (remedy,) = offered(REBUILD_LOG, lock_of(folder / "torch.yaml", mirror))
    before, after = apply_and_lock(project, "torch", remedy)
    assert before.lock.extensions == []
    assert [(entry.package.name, entry.package.version) for entry in after.lock.extensions] == [
        ("torch-scatter", "2.1.2")
    ]
    assert offered(REBUILD_LOG, after) == []


@pytest.mark.parametrize("name", PROFILES)
def test_no_signature_offers_a_version_or_a_key_that_the_lock_has_already(project, name):
    folder, mirror = project
    current = lock_of(folder / f"{name}.yaml", mirror)
    remedies = {remedy for signature in signatures() for remedy in offered(signature.example, current)}
    bounds = [Requirement(remedy.value) for remedy in remedies if isinstance(remedy, Constrain)]
    versions = current.lock.versions
    assert {bound.name for bound in bounds} & versions.keys()
    assert [
        bound for bound in bounds if bound.name in versions and versions[bound.name] in bound.specifier
    ] == []
    assert not remedies & {
        SetKey("pip", key="cuda.from"),
        SetKey("3.10", key="python"),
        SetKey("12", key="cuda.version"),
    }
