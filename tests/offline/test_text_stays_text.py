"""Seeded properties: no value in a profile changes the structure of what is written, or leads out of a folder."""

import contextlib
import csv
import json
import os
import re
import runpy
import subprocess

import pytest
import yaml
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from command import K80
from envbuild.core.errors import InputError
from envbuild.export.compose import compose
from envbuild.export.devcontainer import devcontainer
from envbuild.export.job import Folder, Job
from envbuild.export.kubernetes import kubernetes
from envbuild.export.slurm import slurm
from envbuild.lock.store import beside, read_lock
from envbuild.machine.files import shipped
from envbuild.profile.schema import Profile
from envbuild.render.own_files import own_files
from rig.system import program

LOCK = read_lock(beside(shipped("profiles") / f"{K80}.yaml"))
PATCHER = runpy.run_path(str(shipped("dockerfiles") / "scripts/apply_patches.py"))

PIECES = [
    *"\"'\\$`#;&|<>(){}[]*!~%,:= \t\n\r\x85\u2028é",
    "$(id)",
    "${X}",
    "$$",
    "\n#SBATCH -x",
    "\n---\n",
    ": ",
]
texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")) | st.lists(
    st.sampled_from([*PIECES, "a"])
).map("".join)
lines = st.lists(st.sampled_from([piece for piece in PIECES if piece.isprintable()])).map("".join)
targets = lines.map(lambda text: "/d" + re.sub(r'[\s,:"]', "", text))
paths = st.lists(st.sampled_from(["..", ".", "", "a", "link", "~", "\\", "outside", "file"]), max_size=5).map(
    "/".join
)


def accepted(**keys):
    try:
        return Profile.model_validate(keys)
    except ValidationError:
        reject()


@st.composite
def jobs(draw):
    """Generate a job, with the folder on the host that its mount refers to."""
    source = "/" + draw(lines)
    target = draw(targets)
    command = draw(st.lists(texts, min_size=1, max_size=3))
    profile = accepted(command=command, mounts={target: source.replace("$", "$$")})
    folders = (Folder(profile.mounts[target], target, False),)
    return Job(
        draw(texts), LOCK, "a.sif", tuple(profile.command), folders, 1, draw(st.integers(1, 2))
    ), source


def shape(data):
    if isinstance(data, dict):
        return [(key, shape(value)) for key, value in data.items()]
    return [shape(item) for item in data] if isinstance(data, list) else type(data)


def plain(job):
    return Job("a", LOCK, job.image, ("a",) * len(job.command), (Folder("/a", "/a", False),), 1, job.nodes)


@given(jobs())
def test_an_sbatch_script_has_its_own_directives_and_passes_every_word_on(case):
    job, source = case
    script = slurm(job)
    # Slurm reads directives up to the first command.
    header = script.partition("\nset -euo pipefail\n")[0].split("\n")[2:-1]
    assert [re.fullmatch(r"#SBATCH --([a-z-]+)=[a-z0-9:-]+", line)[1] for line in header] == [
        "job-name",
        "nodes",
        "ntasks-per-node",
        "gres",
    ]
    stubs = "srun() { printf '%s\\0' \"$@\"; }; scontrol() { echo a; }; apptainer() { :; }\n"
    env = dict.fromkeys(("SLURM_JOB_NODELIST", "SLURM_JOB_NUM_NODES", "SLURM_JOB_ID"), "2")
    done = subprocess.run(["bash", "-c", stubs + script], env=os.environ | env, capture_output=True)
    words = done.stdout.decode().split("\0")[:-1]
    assert (done.returncode, done.stderr) == (0, b"")
    assert tuple(words[-len(job.command) :]) == job.command
    assert words.count(f"{source}:{job.folders[0].target}") >= 2


@settings(max_examples=100)
@given(jobs())
def test_a_kubernetes_manifest_keeps_its_shape_and_the_words(case):
    job, _ = case
    documents = list(yaml.safe_load_all(kubernetes(job)))
    assert shape(documents) == shape(list(yaml.safe_load_all(kubernetes(plain(job)))))
    (container,) = documents[0]["spec"]["template"]["spec"]["containers"]
    assert container["command"][4:] == [word.replace("$", "$$") for word in job.command]
    assert container["volumeMounts"][1]["mountPath"] == job.folders[0].target
    assert re.fullmatch(r"[a-z]([a-z0-9-]{0,55}[a-z0-9])?", documents[0]["metadata"]["name"])


@settings(max_examples=100)
@given(jobs())
def test_a_compose_file_keeps_its_shape_and_the_words(case):
    job, source = case
    (service,) = yaml.safe_load(compose(job))["services"].values()
    assert shape(service) == shape(yaml.safe_load(compose(plain(job)))["services"]["a"])
    assert service["command"] == [word.replace("$", "$$") for word in job.command]
    assert service["volumes"][1]["source"] == source.replace("$", "$$")


@given(jobs())
def test_a_devcontainers_mount_keeps_its_fields(case):
    job, source = case
    fields, _home, _tmp, _var_tmp = csv.reader(json.loads(devcontainer(job))["mounts"])
    assert fields == ["type=bind", f"source={source}", f"target={job.folders[0].target}"]


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """Return a root with a folder of code, which has a link to a folder beside it."""
    root = tmp_path_factory.mktemp("yard")
    for name in ("code/a/file", "outside/file"):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text("old\n")
    (root / "code/link").symlink_to(root / "outside")
    return root


@settings(max_examples=60)
@given(first=paths, second=paths)
@example(first=".", second="link")
def test_no_source_is_written_outside_src(yard, tmp_path_factory, first, second):
    profile = accepted(source=[{"path": yard / "code", "into": into} for into in (first, second)])
    folder = tmp_path_factory.mktemp("context") / "new"
    with contextlib.suppress(InputError):
        context = own_files(profile, LOCK, []).files
        context.write_folder(folder)
        copied = [name for name, entry in context.entries.items() if not isinstance(entry, bytes)]
        places = [(folder / name).parent.resolve() / (folder / name).name for name in copied]
        assert all(place.is_relative_to(folder / "src") for place in places)
    assert [path.name for path in (yard / "outside").iterdir()] == ["file"]


@given(path=paths)
@example(path="link/file")
@example(path="../outside/file")
def test_no_patch_reaches_outside_its_folder(yard, path):
    replacement = {"file": path, "replace": "old", "with": "old, patched", "count": 1}
    diff = {"name": "a.diff", "diff": "a.diff"}
    (yard / "a.diff").write_text(f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-old\n+new\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PATCHER["apply_diff"].__globals__, "PATCH", program("patch", "patch"))
        # The script looks for diffs beside itself.
        patch.setitem(PATCHER["apply_diff"].__globals__, "__file__", str(yard / "apply_patches.py"))
        for apply, entry in ((PATCHER["apply_diff"], diff), (PATCHER["replace"], replacement)):
            with contextlib.suppress(PATCHER["PatchError"]):
                apply(entry, yard / "code")
    assert (yard / "outside/file").read_text() == "old\n"
