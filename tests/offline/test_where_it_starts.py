"""The folder in which a command starts, and the changes to a source that call for a build."""

from pathlib import PurePosixPath

import pytest

from envbuild.profile.schema import Profile
from envbuild.source.build_inputs import BuildInputs
from envbuild.workspace.working_folder import start_for


@pytest.mark.parametrize(
    ("here", "typed", "in_profile", "expected"),
    [
        ("code/exp", "python train.py --split test", "", "code/exp"),
        ("code/exp", "python only_at_top.py", "", "code"),
        ("code/exp", "", "python train.py", "code"),
        (".", "python train.py", "", "code"),
        (".", "python mine.py test", "", "."),
        (".", "python -m train test", "", "."),
        (".", "ls test", "", "."),
        (".", "", "python -m train", "code"),
        (".", "", "cd exp && python train.py", "code"),
        (".", "", "python mine.py", "."),
    ],
)
def test_only_the_script_decides_where_the_users_command_starts(
    write, tmp_path, here, typed, in_profile, expected
):
    for name in ("code/train.py", "code/only_at_top.py", "code/exp/train.py", "code/test/a", "mine.py"):
        write(name, "")
    profile = Profile.model_validate({"source": {"path": tmp_path / "code"}, "command": in_profile or []})
    assert (
        start_for(profile, typed.split(), (tmp_path / here).resolve()).folder
        == (tmp_path / expected).resolve()
    )


@pytest.fixture
def inputs(write, tmp_path):
    def of(script, files=(), folders=()):
        write("gen.py", script)
        profile = Profile.model_validate({"source": {"path": tmp_path}, "setup": ["python gen.py"]})
        return BuildInputs.of(["gen.py", *files], [".", *folders], profile)

    return of


def notices(inputs, name):
    return inputs.would_notice(PurePosixPath(name), PurePosixPath(name).parent)


def test_a_file_that_a_script_only_tests_or_measures_is_an_input(inputs):
    reads = inputs(
        "os.path.exists('local.cfg'); os.path.getsize('shards/a.bin'); os.listdir('b')", folders=["b"]
    )
    assert [notices(reads, name) for name in ("local.cfg", "b/new.bin", "other.cfg")] == [True, True, False]
    edited = ("shards/a.bin", "b/c.bin", "shards/b.bin", "train.py")
    assert [reads.depends_on(PurePosixPath(name)) for name in edited] == [True, True, False, False]


def test_an_output_beside_the_inputs_counts_only_if_the_script_lists_folders(inputs):
    assert not notices(inputs("open('lr.txt')", ["lr.txt"]), "log-1.txt")
    assert notices(inputs("glob.glob('*.txt')", ["lr.txt"]), "log-1.txt")
    assert not notices(inputs("glob.glob('*.txt')", ["lr.txt"]), "model.pt")
