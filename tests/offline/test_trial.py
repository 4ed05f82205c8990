"""An edit to a profile keeps what it does not change, and never overwrites somebody else's."""

import codecs

import pytest
import yaml

from envbuild.core.errors import InputError
from envbuild.environment.project import Project
from envbuild.environment.trial import EditedMeanwhileError, Trial
from envbuild.environment.variant import Variant
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import load_profile

TEXT = "# Größe\nframework: jax\npackages:\n  - six  # naïve\n"


def adding(path, requirement, why=""):
    trial = Trial.of(Project.named(str(path), Variant()))
    editor = ProfileEditor(trial.text)
    editor.require("packages", requirement, why)
    return trial.edited(editor.text)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (b"", "mac-roman"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_every_other_byte_and_the_mode_are_kept(write, mark, codec, end):
    path = write("p.yaml", before := mark + TEXT.replace("\n", end).encode(codec))
    path.chmod(0o600)
    adding(path, "tqdm").save()
    assert path.read_bytes() == before + f"  - tqdm{end}".encode(codec)
    assert path.stat().st_mode & 0o777 == 0o600


def test_comments_in_an_unknown_encoding_are_kept(write):
    path = write(
        "p.yaml", before := "# 学習率、乱数\nframework: jax\npackages:\n  - six\n".encode("shift-jis")
    )
    adding(path, "tqdm").save()
    assert path.read_bytes() == before + b"  - tqdm\n"


def test_text_that_the_files_encoding_cannot_hold_is_refused(write):
    path = write("p.yaml", before := TEXT.encode("cp1252"))
    with pytest.raises(InputError, match="UTF-8"):
        adding(path, "tqdm", "学").save()
    assert path.read_bytes() == before


def test_a_trial_is_loaded_without_being_written_and_yields_to_an_edit(write):
    path = write("p.yaml", TEXT)
    trial = adding(path, "tqdm")
    assert (trial.project().profile.packages, path.read_text()) == (["six", "tqdm"], TEXT)
    write("p.yaml", f"{TEXT}apt: [git]\n")
    with pytest.raises(EditedMeanwhileError):
        trial.save()
    assert path.read_text() == f"{TEXT}apt: [git]\n"


@pytest.mark.parametrize(
    ("listed", "added", "expected"),
    [
        (["requests[socks]==2.31.0"], "requests==2.32.3", ["requests[socks]==2.32.3"]),
        (["six==2"], "six==1; os_name=='nt'", ["six==2", "six==1; os_name=='nt'"]),
        (["requests[socks]"], "Requests[security]>2", ["Requests[security,socks]>2"]),
        (["six==1; os_name=='nt'", "six==2; os_name!='nt'"], "six==3", ["six==3"]),
        (
            ["six==1; os_name=='nt'", "six==2; os_name!='nt'"],
            "six==3; os_name!='nt'",
            ["six==1; os_name=='nt'", "six==3; os_name!='nt'"],
        ),
    ],
)
def test_a_new_version_keeps_the_extras_and_replaces_every_entry_that_it_overlaps(listed, added, expected):
    editor = ProfileEditor(yaml.safe_dump({"packages": listed}))
    editor.require("packages", added, "")
    assert yaml.safe_load(editor.text)["packages"] == expected


def test_the_extras_of_a_requirements_file_are_kept_too(write):
    write("r.txt", "requests[socks]")
    path = write("p.yaml", text := "framework: jax\nrequirements: [r.txt]\n")
    editor = ProfileEditor(text, load_profile(str(path)).profile)
    editor.require("packages", "requests==2.32.3", "")
    assert yaml.safe_load(editor.text)["packages"] == ["requests[socks]==2.32.3"]


@pytest.mark.parametrize("name", ["a", "b", "c"])
@pytest.mark.parametrize(
    "layout",
    [
        "[a, b, c]",
        "[ a\n  , b\n  , c\n  ]",
        "[ a  # one, two\n  , b  # three\n  , c ]",
        "[\n  a,  # one, two\n  b,\n  c,\n]",
        "[a\n  ,\n  b\n  ,\n  c]",
        "[a, \"a; os_name=='nt'\", b, c, 'b>1', c]",
        "\n  - a; os_name=='nt'\n  - b\n  - a; os_name!='nt'\n  - c",
    ],
)
def test_removing_a_package_removes_all_its_entries_and_no_other(layout, name):
    text = f"packages: {layout}\napt: [git]\n"
    editor = ProfileEditor(text)
    editor.drop("packages", name)
    others = [entry for entry in yaml.safe_load(text)["packages"] if entry[0] != name]
    assert yaml.safe_load(editor.text) == {"packages": others, "apt": ["git"]}
