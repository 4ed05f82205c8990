"""No stale code, no secret and no half of a lock in an image."""

import re

import pytest

from envbuild.core.progress import Progress
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.images.obtain import ensure_image
from envbuild.lock.store import beside, lock_text, read_lock
from envbuild.machine.settings import load_settings

# Docker's two builders disagree on an exception with a wildcard for a folder, so there is none here.
DOCKERIGNORE = """# A comment
data
!data/labels.json
**/*.tmp
docs/*
!docs/a/keep.md
/logs/
*.md
cache?
"""
NAMES = """a.py README.md sub/NOTES.md data/big data/labels.json sub/data/small x.tmp sub/deep/y.tmp docs/a/drop.txt
docs/a/keep.md logs sub/logs/run cache1/x Data/x"""
LIST = ("sh", "-c", "cd /src && find . | sort")


def test_the_source_is_what_docker_build_would_copy_less_its_secrets(bench, small, write, tmp_path):
    for name in NAMES.split():
        write(f"code/{name}", "")
    (tmp_path / "code/outputs").mkdir()
    write("code/.dockerignore", DOCKERIGNORE)
    write("code/Dockerfile", f"FROM {bench.base}\nCOPY . /src")
    dockers = bench.run(bench.docker_build(tmp_path / "code"), *LIST)
    write("code/.env", "TOKEN=1")
    ran = bench.build(small("source: {path: code}"), "--no-verify")
    assert bench.run(ran.json["images"][0]["ref"], *LIST) == dockers
    assert {"./data/labels.json", "./outputs"} <= set(dockers.split())
    assert "secret-left-out" in ran.causes()


def test_a_file_that_is_saved_during_a_build_is_stored_under_its_own_tag(bench, small, write):
    class Saving(Progress):
        def step(self, text):
            if text.startswith("Building"):
                write("code/a.py", "new")

    write("code/a.py", "old")
    profile, tools = small("source: {path: code}"), Tools(load_settings({}), Saving())
    first = environment_of(Project.named(str(profile), Variant()), tools)
    built, _ = ensure_image(first, tools)
    bench.made.append(built.tag)
    assert bench.run(built.tag, "cat", "/src/a.py") == "new"
    write("code/a.py", "old")
    assert (bench.image(profile), bench.run(first.tag, "cat", "/src/a.py")) == (first.tag, "old")


def test_diffs_and_quoted_values_are_kept_byte_for_byte(bench, small, write):
    def diff(name, old, new, end):
        return f"--- a/{name}{end}+++ b/{name}{end}@@ -1 +1 @@{end}-{old}+{new}".encode("latin-1")

    write("code/crlf", "a\r\n")
    write("code/lf", "a\n")
    write("code/latin", b"\xe9\n")
    write("1.diff", diff("crlf", "a\r\n", "b\xc2\xa0c\r\n", "\n"))
    write("2.diff", diff("lf", "a\r\n", "b\r\n", "\r\n"))
    write("3.diff", diff("latin", "\xe9\n", "\xe8", "\n"))
    patches = "patches: [{diff: 1.diff}, {diff: 2.diff}, {diff: 3.diff}]"
    image = bench.image(small(f"source:\xa0{{path: code}}\n{patches}\nenv: {{A: 'x\xa0y'}}"))
    show = "import os; print([open('/src/' + n, 'rb').read() for n in ('crlf', 'lf', 'latin')], os.environb[b'A'])"
    assert (
        bench.run(image, "python", "-c", show)
        == r"[b'b\xc2\xa0c\r\n', b'b\n', b'\xe8\n'] b'x\xc2\xa0y'" + "\n"
    )


@pytest.mark.parametrize("old_format", [1, 2])
def test_an_old_lock_builds_and_fails_each_time_once_it_has_lost_its_end(bench, envbuild, small, old_format):
    profile = small()
    envbuild("lock", profile)
    text = lock_text(read_lock(beside(profile)).model_copy(update={"format": old_format}))
    beside(profile).write_text(text)
    bench.build(profile, "--locked", "--no-verify")
    beside(profile).write_text(re.sub(r"- \{name: scipy.*\n", "", text))
    for _ in range(old_format):
        first = bench.build(profile, "--locked", "--no-verify", status=1).json["findings"][0]
        assert (first["cause"], first["message"].split()[3]) == ("package-missing", "scipy")


def test_each_uid_has_a_name_of_its_own(bench, small):
    image, ask = bench.image(small()), ("python", "-c", "import getpass; print(getpass.getuser())")
    names = [bench.run(image, *ask, flags=["--user", uid]) for uid in ("0", "4321", "4322")]
    assert names == ["root\n", "user4321\n", "user4322\n"]
