"""Checks that patches made from tracebacks apply, using the script that a build runs."""

import io
import subprocess
import sys

import pytest

from envbuild.checks.facts import facts_for_repair
from envbuild.core.remedies import Patch
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.machine.files import shipped
from envbuild.machine.settings import load_settings
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import load_profile
from envbuild.render.own_files import patch_files

PROFILE = "framework: jax\nsource: {path: code}\n"
USE = "x  = collections.Mapping  # note"


def run(script):
    """Return the script's traceback as an image would print it, or None if it passes."""
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    return done.stderr.replace(str(script.parent), "/src") if done.returncode else None


def patches_for(log, facts):
    findings = explain(io.BytesIO(log.encode()), facts).findings
    return [remedy for finding in findings for remedy in finding.remedies if isinstance(remedy, Patch)]


@pytest.fixture
def patched(write):
    """Add a patch to the profile, and return a copy of the script with all the profile's patches applied."""
    path = write("p.yaml", PROFILE)

    def add_and_apply(patch):
        editor = ProfileEditor(path.read_text())
        patch.apply(editor)
        path.write_text(editor.text)
        script = write("image/train.py", (path.parent / "code/train.py").read_bytes())
        listing = patch_files(load_profile(str(path)).profile).entries["patches/patches.json"]
        program = shipped("dockerfiles") / "scripts/apply_patches.py"
        subprocess.run([sys.executable, program, write("patches.json", listing), script.parent], check=True)
        return script

    return add_and_apply


def test_the_spacing_is_kept_where_the_file_cannot_be_read(write, patched):
    log = run(write("code/train.py", f"import collections.abc\nif True:\n\t{USE}\n"))
    (patch,) = patches_for(log, KnownFacts())
    assert run(patched(patch)) is None


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fix_patches_the_tracebacks_line_and_no_text_that_merely_contains_it(
    write, patched, tmp_path, newline
):
    use = "x = collections.Mapping"
    lines = ["import collections.abc", "def unused():", f"    {use}View", use, use, ""]
    log = run(write("code/train.py", newline.join(lines)))
    # The second patch must fit the file as the first has left it.
    for _ in range(2):
        profile = load_profile(str(tmp_path / "p.yaml")).profile
        (patch,) = patches_for(log, facts_for_repair(profile, None, Host(), load_settings({})))
        script = patched(patch)
        log = run(script)
    lines[3:5] = ["x = collections.abc.Mapping"] * 2
    assert (log, script.read_bytes()) == (None, newline.join(lines).encode())


def test_explain_reads_the_file_in_the_working_folder_and_patches_a_repeated_line(envbuild, write, patched):
    script = write("code/train.py", f"import collections.abc\n{USE}\nif True:\n    {USE}\n")
    ran = envbuild("explain", "--json", stdin=run(script), cwd=script.parent, status=1)
    (entry,) = (
        remedy["value"] for remedy in ran.json["findings"][0]["remedies"] if remedy["action"] == "patch"
    )
    assert run(patched(Patch(entry.pop("with"), **entry))) is None


def test_no_patch_is_offered_for_a_line_that_the_source_no_longer_has(write):
    log = run(write("code/train.py", f"import collections\n{USE}\n"))
    write("code/train.py", "import collections\n")
    profile = load_profile(str(write("p.yaml", PROFILE))).profile
    assert patches_for(log, facts_for_repair(profile, None, Host(), load_settings({}))) == []


def test_a_renamed_keyword_is_patched_in_a_call_of_several_lines_and_nowhere_else(write, patched):
    call = "print(save_image(\n    0,\n    range=(-1, 1),\n))\n"
    other = "dict(\n    range=(-1, 1),\n)\n"
    code = f"def save_image(tensor, value_range): pass\n{other}{call}"
    log = run(write("code/train.py", code))
    profile = load_profile(str(write("p.yaml", PROFILE))).profile
    (patch,) = patches_for(log, facts_for_repair(profile, None, Host(), load_settings({})))
    script = patched(patch)
    assert run(script) is None
    assert script.read_text() == code.replace(call, call.replace("range", "value_range"))
