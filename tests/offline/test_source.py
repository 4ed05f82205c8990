"""Tests which files of a local folder go into an image, and that the tag was made from the same ones."""

import subprocess
import tarfile

import pytest

from envbuild.core.errors import InputError
from envbuild.render.context import Context, SourceChangedError
from envbuild.source import snapshot as snapshots
from envbuild.source.entries import Folder, Link
from envbuild.source.snapshot import snapshot
from serving import commit

KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nnot a real one\n"


@pytest.fixture
def code(write, tmp_path):
    def make(names, **texts):
        for name in names.split():
            write(f"code/{name}", "")
        for name, text in texts.items():
            write(f"code/.{name}", text)
        return tmp_path / "code"

    return make


def taken(root, include=(), exclude=()):
    entries = snapshot(root, list(include), list(exclude)).entries
    return {name for name, entry in entries.items() if entry != Folder() and not name.endswith("ignore")}


def test_outside_a_repository_its_own_ignore_files_decide(code, write):
    names = "a.py x.log keep.log data/big sub/data/small sub/y.tmp sub/z.log y.tmp"
    names += " .git/HEAD venv/pyvenv.cfg p.lock.yaml"
    root = code(names, gitignore="*.log\r\n!keep.log\r\n", dockerignore="data\n")
    write("code/sub/.gitignore", "*.tmp\n!z.log\n")
    (root / "outside").symlink_to("/etc")
    assert taken(root) == {"a.py", "keep.log", "sub/data/small", "sub/z.log", "y.tmp", "outside"}
    assert snapshot(root, [], []).entries["outside"] == Link("/etc")


def test_inside_a_repository_git_decides(code, write, tmp_path):
    commit(tmp_path, {"code/tracked.log": ""})
    write(".gitignore", "*.log\nruns/\n")
    write(".git/info/exclude", "mine.txt\n")
    root = code("a.py new.log mine.txt runs/1/out lib/b.py lib/b.o")
    commit(root / "lib", {".gitignore": "*.o"})
    assert taken(root) == {"a.py", "tracked.log", "lib/b.py"}


def test_a_folder_that_its_repository_ignores_can_still_be_the_source(code, tmp_path):
    commit(tmp_path, {".gitignore": "code/"})
    assert taken(code("a.py a.log", gitignore="*.log")) == {"a.py"}


def test_a_repository_that_git_refuses_is_not_copied_blindly(code, tmp_path):
    root = code("a.py")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".git/config").write_text("[broken")
    with pytest.raises(InputError) as failure:
        taken(root)
    assert str(root) in failure.value.problem
    assert ".git/config" in failure.value.tool_output


@pytest.mark.parametrize("exception", ["!data/labels.json", "!**/labels.json", "! ./data/*.json"])
def test_dockerignore_can_take_back_a_file_of_an_excluded_folder(code, exception):
    root = code("a.py data/big data/labels.json", dockerignore=f"data/\n{exception}\n")
    assert taken(root) == {"a.py", "data/labels.json"}


def test_include_wins_over_exclude_and_the_ignore_files(code):
    root = code("a.py a.ckpt deep/b.ckpt data/big data/labels.json gen/x.py", gitignore="data\ngen")
    kept = taken(root, include=["data/labels.json", "gen/", "b.ckpt"], exclude=["*.ckpt"])
    assert kept == {"a.py", "deep/b.ckpt", "data/labels.json", "gen/x.py"}


def test_likely_secrets_stay_out_and_are_named(code, write):
    root = code("a.py .env conf/.env.local .env.example .ssh/config .aws/credentials tls.key kaggle.json")
    write("code/deploy", KEY)
    write("code/account.json", '{"private_key": "-----BEGIN PRIVATE KEY-----\\n"}')
    write("code/ca.pem", "-----BEGIN CERTIFICATE-----\n")
    write("code/parse.py", f'SAMPLE = """\n{KEY}"""')
    assert taken(root) == {"a.py", ".env.example", "ca.pem", "parse.py"}
    (finding,) = snapshot(root, [], []).findings
    assert finding.cause == "secret-left-out"
    assert all(name in finding.message for name in ("conf/.env.local", "deploy", "account.json"))


def test_a_secret_goes_in_only_by_its_own_name(code, write):
    root = code("a.py conf/.env")
    write("code/conf/deploy", KEY)
    assert taken(root, include=["conf/", "conf/*", "*"]) == {"a.py"}
    assert taken(root, include=["conf/.env", "deploy"]) == {"a.py", "conf/.env", "conf/deploy"}


def test_bulk_is_warned_of_unless_it_is_included(code, write, monkeypatch):
    monkeypatch.setattr(snapshots, "LARGE_FILE_BYTES", 1000)
    monkeypatch.setattr(snapshots, "LARGE_FOLDER_BYTES", 3000)
    root = code("a.py")
    write("code/model.ckpt", "x" * 1000)
    for number in range(4):
        write(f"code/images/train/{number}.png", "x" * 900)
    (finding,) = snapshot(root, [], []).findings
    assert (finding.cause, finding.severity) == ("large-source", "warning")
    assert "images/ (" in finding.message
    assert "model.ckpt (" in finding.message
    assert snapshot(root, ["model.ckpt"], ["/images/"]).findings == []


def test_empty_folders_are_kept(code):
    root = code("a.py")
    (root / "outputs/logs").mkdir(parents=True)
    with Context(snapshot(root, [], []).entries).as_tar() as file, tarfile.open(fileobj=file) as archive:
        assert archive.getmember("outputs/logs").isdir()


def test_a_link_is_not_taken_for_the_file_that_it_replaces(code, write):
    root = code("target")
    write("code/a", "target").chmod(0o755)
    before = Context(snapshot(root, [], []).entries).digest()
    (root / "a").unlink()
    (root / "a").symlink_to("target")
    assert Context(snapshot(root, [], []).entries).digest() != before


@pytest.mark.parametrize("saved", ["A = 2", "", None], ids=["same size", "shorter", "deleted"])
def test_what_is_sent_is_what_was_hashed(code, write, tmp_path, saved):
    file = write("code/a.py", "A = 1")
    context = Context(snapshot(code(""), [], []).entries)
    file.unlink() if saved is None else file.write_text(saved)
    with pytest.raises(SourceChangedError), context.as_tar():
        pass
    with pytest.raises(SourceChangedError):
        context.write_folder(tmp_path / "out")
