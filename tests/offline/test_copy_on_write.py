from pathlib import Path

import pytest

from envbuild.engine.run_command import Mount
from envbuild.workspace import copy_on_write
from envbuild.workspace.copy_on_write import copied_on_write


@pytest.fixture
def copied(tmp_path):
    def copy(*mounts):
        return {mount.target: mount for mount in copied_on_write(mounts, tmp_path / "scratch")}

    return copy


def test_nothing_of_the_users_stays_writable(copied, write, tmp_path):
    write("code/train.py", "code")
    large = write("code/runs/last.pt", bytes(copy_on_write.LARGEST_COPIED_BYTES + 1))
    code = tmp_path / "code"
    mounts = copied(Mount(code, "/src"), Mount(code, "/workspace"), Mount(large, "/model.pt"))
    writable = [mount.source for mount in mounts.values() if not mount.read_only]
    assert all(source.is_relative_to(tmp_path / "scratch") for source in writable)
    copy = mounts["/src"].source
    assert copy == mounts["/workspace"].source
    assert ((copy / "train.py").is_symlink(), (copy / "train.py").read_text()) == (False, "code")
    assert (copy / "runs/last.pt").readlink() == Path("/.envbuild/originals/0/runs/last.pt")
    assert mounts["/.envbuild/originals/0"] == Mount(code, "/.envbuild/originals/0", read_only=True)


def test_a_large_folder_is_one_link_unless_something_is_mounted_in_it(copied, write, tmp_path, monkeypatch):
    monkeypatch.setattr(copy_on_write, "MOST_ENTRIES_IN_A_FOLDER", 3)
    for name in ("code/many", "code/more"):
        for number in range(4):
            write(f"{name}/{number}", "")
    data = write("data/x", "").parent
    mounts = copied(Mount(tmp_path / "code", "/src"), Mount(data, "/src/more/new/data", read_only=True))
    copy = mounts["/src"].source
    assert ((copy / "many").is_symlink(), (copy / "more/new/data").is_dir()) == (True, True)
    assert not (tmp_path / "code/more/new").exists()


def test_a_mount_point_is_never_made_through_a_link_that_leaves_the_copy(copied, write, tmp_path):
    data = write("data/x", "").parent
    elsewhere = write("elsewhere/x", "").parent
    write("code/train.py", "")
    (tmp_path / "code/link").symlink_to(elsewhere)
    copied(Mount(tmp_path / "code", "/src"), Mount(data, "/src/link/data"))
    assert [path.name for path in elsewhere.iterdir()] == ["x"]


def test_a_source_that_is_a_link_in_another_source_is_copied_too(copied, write, tmp_path):
    elsewhere = write("elsewhere/last.pt", "").parent
    code = write("code/train.py", "").parent
    (code / "runs").symlink_to(elsewhere)
    mounts = copied(Mount(code, "/src"), Mount(code / "runs", "/runs"))
    assert mounts["/runs"].source.resolve().is_relative_to(tmp_path / "scratch")
