"""A port is one diff beside the profile, which a trial holds until it is saved."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from envbuild.checks.tracebacks import explained
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.remedies import AddPackage, SetKey, latest_diff
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.environment.trial import EditedMeanwhileError, Trial
from envbuild.environment.variant import Variant
from envbuild.explain.situation import KnownFacts
from envbuild.lock import git
from envbuild.lock.model import Wheel, inputs
from envbuild.lock.store import read_lock
from envbuild.port.schema import rules_for
from envbuild.profile.edit import ProfileEditor
from envbuild.repair.package_porting import package_port
from envbuild.repair.porting import Port, port_for

LOCK = read_lock(Path(__file__).parents[1] / "data/format-3/profile.lock.yaml")
PROFILE = "framework: tensorflow\nsource: [{path: .}]\n"
CODE = "import numpy as np\nx = np.int(1)\ny = np.NaN\nz = np.NINF\n"
FOR_NUMPY_2 = "import numpy as np\nx = int(1)\ny = np.nan\nz = np.NINF\n"


def trial_of(path):
    return Trial.of(Project.named(str(path), Variant()))


def environment_of(trial, checkouts=(), **versions):
    project = trial.project()
    wheels = [Wheel(name=name, version=version) for name, version in versions.items()]
    lock = LOCK.model_copy(update={"wheels": wheels, "source": list(checkouts)})
    return Environment(project.loaded, project.profile, project.target, lock, project.lock_path)


def port_of(trial, numpy="2.0", **more):
    return port_for(environment_of(trial, numpy=numpy, **more), Tools())


def ported(trial, **versions):
    change = port_of(trial, **versions).change
    editor = ProfileEditor(trial.text)
    for remedy in change.remedies:
        remedy.apply(editor, change.why)
    return trial.edited(editor.text, latest_diff(change.remedies))


def git_apply(folder, *diffs):
    for diff in diffs:
        subprocess.run(["git", "apply", diff], cwd=folder, check=True)
    return (folder / "train.py").read_text()


@pytest.fixture
def profile(write):
    write("train.py", CODE)
    return write("envbuild.yaml", PROFILE)


def test_a_port_lists_its_places_its_counts_and_what_is_left(profile):
    port = port_of(trial_of(profile))
    assert port.places == {("train.py", 2), ("train.py", 3)}
    assert port.counts == {"numpy-aliases": 1, "numpy-2": 1}
    assert [(advice.file, advice.line, advice.name) for advice in port.advice] == [
        ("train.py", 4, "numpy.NINF")
    ]
    assert port_of(trial_of(profile), numpy="1.19") == Port()


def test_only_saving_writes_the_diff_and_it_keeps_the_trials_tag(profile, tmp_path):
    original = trial_of(profile)
    trial = ported(original)
    tag = environment_of(trial).tag
    assert tag != environment_of(original).tag
    assert inputs(trial.project().profile) != inputs(original.project().profile)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["envbuild.yaml", "train.py"]
    trial.edited(trial.text).save()
    saved = trial_of(profile)
    assert [patch.diff for patch in saved.project().profile.patches] == [tmp_path / "envbuild.patch"]
    assert environment_of(saved).tag == tag
    assert "src/envbuild.patch" not in environment_of(saved).own_files.files.entries
    assert port_of(saved).change is None
    assert (tmp_path / "train.py").read_text() == CODE
    assert git_apply(tmp_path, "envbuild.patch") == FOR_NUMPY_2


@pytest.mark.parametrize("is_saved_between", [False, True])
def test_a_later_port_extends_the_same_diff(profile, tmp_path, is_saved_between):
    trial = ported(trial_of(profile), numpy="1.26")
    if is_saved_between:
        trial.save()
        trial = trial_of(profile)
    assert port_of(trial).counts == {"numpy-2": 1}
    ported(trial).save()
    assert len(trial_of(profile).project().profile.patches) == 1
    assert git_apply(tmp_path, "envbuild.patch") == FOR_NUMPY_2


def test_the_users_own_edits_to_the_diff_are_kept(profile, write, tmp_path):
    write("envbuild.patch", "--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+mine\n")
    write("envbuild.yaml", text := f"{PROFILE}patches:\n  - diff: ./envbuild.patch\n")
    ported(trial_of(profile)).save()
    assert profile.read_text() == text
    assert git_apply(tmp_path, "envbuild.patch") == FOR_NUMPY_2
    assert (tmp_path / "notes.txt").read_text() == "mine\n"


def test_the_diff_follows_the_earlier_patches(profile, write, tmp_path):
    write(
        "first.diff",
        "--- a/train.py\n+++ b/train.py\n@@ -3,2 +3,2 @@\n y = np.NaN\n-z = np.NINF\n+z = np.Inf\n",
    )
    write(
        "envbuild.yaml",
        PROFILE + "patches: [{diff: first.diff}, {file: train.py, replace: (1), with: (2)}]\n",
    )
    ported(trial_of(profile)).save()
    write("train.py", git_apply(tmp_path, "first.diff").replace("(1)", "(2)"))
    assert git_apply(tmp_path, "envbuild.patch") == "import numpy as np\nx = int(2)\ny = np.nan\nz = np.inf\n"


def test_the_text_that_a_later_patch_replaces_stays(profile, write):
    ported(trial_of(profile), numpy="1.26").save()
    write("envbuild.yaml", profile.read_text() + "  - {file: train.py, replace: y = np.NaN, with: y = 0}\n")
    assert port_of(trial_of(profile)).change is None


def test_a_git_source_is_ported_under_its_folder(write, tmp_path):
    write("origin/train.py", CODE)
    for words in ("init", "add .", "-c user.name=t -c user.email=t@example.org commit -m first"):
        subprocess.run(["git", *words.split()], cwd=tmp_path / "origin", check=True)
    url = (tmp_path / "origin").as_uri()
    profile = write("envbuild.yaml", f"framework: tensorflow\nsource: [{{git: '{url}', into: code}}]\n")
    port = port_of(trial_of(profile), checkouts=[git.pin(url, None, None, Tools().settings)])
    assert port.places == {("code/train.py", 2), ("code/train.py", 3)}


def test_code_for_tensorflow_1_brings_the_packages_that_it_needs(profile, write):
    write("train.py", "import tensorflow as tf\nx = tf.placeholder(t)\ntf.layers.dense(x)\ntf.contrib.gone\n")
    port = port_of(trial_of(profile), tensorflow="2.19")
    assert port.change.remedies[1:] == (AddPackage("tf-keras"), SetKey("1", key="env.TF_USE_LEGACY_KERAS"))
    assert port.places == {("train.py", 1), ("train.py", 2), ("train.py", 3)}
    assert [(advice.line, advice.name) for advice in port.advice] == [(4, "tensorflow.contrib.gone")]


def test_a_file_that_the_profile_does_not_list_is_never_overwritten(profile, write):
    trial = ported(trial_of(profile))
    other = write("envbuild.patch", "mine")
    port = port_of(trial_of(profile))
    assert (port.change, [advice.cause for advice in port.advice]) == (None, ["patch-failed"])
    for attempt in (trial, replace(trial, originals=trial_of(profile).originals)):
        with pytest.raises(InputError, match=r"envbuild\.patch"):
            attempt.save()
    assert (other.read_text(), profile.read_text()) == ("mine", PROFILE)


def test_a_profile_does_not_extend_the_diff_that_it_inherits(profile, write):
    ported(trial_of(profile), numpy="1.26").save()
    assert port_of(trial_of(write("child.yaml", "extends: envbuild.yaml\n"))).change is None


def test_a_diff_that_was_edited_meanwhile_or_no_longer_applies_stays(profile, write):
    ported(trial_of(profile), numpy="1.26").save()
    trial = ported(trial_of(profile))
    write("envbuild.patch", "mine")
    with pytest.raises(EditedMeanwhileError):
        trial.save()
    port = port_of(trial_of(profile))
    assert (port.change, [advice.cause for advice in port.advice]) == (None, ["patch-failed"])


@pytest.mark.parametrize(("line", "is_ported"), [(3, True), (2, False)])
def test_an_installed_file_is_ported_if_a_rule_rewrites_its_failing_line(line, is_ported):
    text = "import numpy as np\nprint()\nx = np.int(1)\nprint()\nx = np.int(1)\nprint()\nx = np.int(1)"
    log = (
        "Traceback (most recent call last):\n"
        f'  File "/opt/lib/python3.10/site-packages/skvideo/io.py", line {line}, in <module>\n    x\n'
        '  File "/opt/lib/python3.10/site-packages/numpy/__init__.py", line 9, in __getattr__\n    raise\n'
        "AttributeError: a name is gone\n"
    )
    files = {("scikit-video", "skvideo/io.py"): text}
    installed = {"numpy": "2.0", "scikit-video": "1.1.11"}
    facts = KnownFacts(installed=installed, read_file=lambda *place: files.get(place))
    finding = explained(Finding("unrecognised", "error", ""), log, facts)
    change = package_port(finding, facts, rules_for(installed))
    assert (change is not None) == is_ported
    ported = text
    for patch in change.remedies if change else ():
        assert (patch.package, patch.file, ported.count(patch.replace)) == (
            "scikit-video",
            "skvideo/io.py",
            1,
        )
        ported = ported.replace(patch.replace, patch.value)
    assert ported == (text.replace("np.int", "int") if is_ported else text)
