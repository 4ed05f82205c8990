"""Tests the index client and the bisection against an index on loopback."""

import http.server
import io
import re
import tarfile
import threading
import zipfile

import pytest
import requests

from command import UNREACHABLE
from envbuild.apis import Span
from envbuild.apis.bisection import find_spans, holds
from envbuild.core.errors import OutsideError
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.index.client import Index
from envbuild.index.modules import WheelModules
from envbuild.index.remote_file import RemoteFile
from envbuild.machine.settings import Settings
from serving import failing, make_wheel, served

SOURCES = {
    "lib/__init__.py": (
        "from .a import *\nfrom .b import *\n"
        "try:\n    import x as y\nexcept ImportError:\n    z = 1\nt = 1\ndel t"
    ),
    "lib/a.py": "__all__ = ['shown']\ndef shown(size, *, fast): ...\nhidden = 1\nfrom other.part import thing",
    "lib/b.py": (
        "from lib import *\nclass Model:\n    depth: int\n"
        "    def __init__(self, width):\n        self.layers = 1"
    ),
    "lib/c.pyi": "stubbed: int",
    "lib/old.py": "print 'Python 2'",
    "lib/_fast.cpython-311-x86_64-linux-gnu.so": "",
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENVBUILD_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def folder(tmp_path):
    for minor in range(30):
        make_wheel(tmp_path / "index/lab", "lab", f"1.{minor}", code="passing = 1" if 7 <= minor < 19 else "")
    make_wheel(tmp_path / "index/lab", "lab", "2.0rc1")
    make_wheel(tmp_path / "index/decoy", "decoy", "1")
    (tmp_path / "index/decoy").rename(tmp_path / "index/wanted")
    return tmp_path / "index"


def findings(log, url):
    return explain(io.BytesIO(log.encode()), KnownFacts(online=Settings(index_url=url))).findings


def test_names_are_read_without_running_anything():
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        for name, text in SOURCES.items():
            archive.writestr(name, text)
        wheel = WheelModules(archive)
        there = "lib.shown lib.Model lib.y lib.z lib.c.stubbed lib._fast/ Model#layers Model#__init__(width"
        there += " Model#__init__(depth #shown(fast >other.part.thing >other.part"
        assert [key for key in there.split() if not holds(wheel, key)] == []
        absent = "lib.hidden lib.t lib.x lib.shown/ lib.old.print Model#width #shown(slow >other.thing"
        assert [key for key in absent.split() if holds(wheel, key)] == []


def test_bisection_finds_both_ends_and_is_remembered(folder, tmp_path):
    with served(folder) as url:
        index = Index(Settings(index_url=url))
        assert [release.version for release in index.releases("lab")] == [f"1.{minor}" for minor in range(30)]
        assert find_spans(index, "lab", "lab.passing") == [Span("1.7", "1.19")]
        assert len(list((tmp_path / "cache/index").iterdir())) < 15
        assert find_spans(index, "lab", "lab.never") == find_spans(index, "absent", "absent.a") == []
    assert find_spans(index, "lab", "lab.passing") == [Span("1.7", "1.19")]
    assert all(re.fullmatch("[0-9a-f]{32}", path.name) for path in (tmp_path / "cache/index").iterdir())


def make_sources(folder, name, version, code):
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(folder / f"{name}-{version}.tar.gz", "w:gz") as archive:
        member = tarfile.TarInfo(f"{name}-{version}/src/{name}/__init__.py")
        member.size = len(code)
        archive.addfile(member, io.BytesIO(code.encode()))


def test_a_release_without_a_wheel_is_read_from_its_sources(folder):
    for minor in range(4):
        make_sources(folder / "lab", "lab", f"0.{minor}", "early = 1" if minor in (1, 2) else "")
    make_sources(folder / "unbuilt", "unbuilt", "1", "")
    with served(folder) as url:
        index = Index(Settings(index_url=url))
        assert find_spans(index, "lab", "lab.early") == [Span("0.1", "0.3")]
        # Installing it would run its setup script, so its name alone does not earn it a remedy.
        assert index.modules("unbuilt") == []


def test_damaged_sources_are_reported(folder):
    (folder / "lab/lab-3.0.tar.gz").write_bytes(b"not an archive")
    with served(folder) as url, pytest.raises(OutsideError):
        find_spans(Index(Settings(index_url=url)), "lab", "lab.passing")


def test_a_module_is_installed_only_from_a_wheel_that_has_it(folder):
    with served(folder) as url:
        assert [remedy.value for remedy in findings("No module named 'lab'", url)[0].remedies] == ["lab"]
        assert findings("No module named 'wanted'", url)[0].remedies == ()
        assert "lab<1.19,>=1.7" in findings("cannot import name 'passing' from 'lab'", url)[0].fix


def test_a_login_in_the_url_is_used_and_not_kept(folder, tmp_path):
    with served(folder, login="me:secret") as url:
        assert Index(Settings(index_url=url.replace("//", "//me:secret@"))).modules("lab") == ["lab"]
    assert not any("secret" in path.read_text() for path in (tmp_path / "cache/index").iterdir())


def test_the_proxy_is_used(monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with failing(502) as (proxy, asked), pytest.raises(OutsideError):
        Index(Settings(index_url=UNREACHABLE, proxy=proxy)).releases("lab")
    assert asked.is_set()


def test_a_damaged_wheel_or_cache_is_no_crash(folder, tmp_path):
    with served(folder) as url:
        index = Index(Settings(index_url=url))
        assert index.modules("lab") == ["lab"]
        for path in [*(tmp_path / "cache/index").iterdir(), *folder.glob("lab/*")]:
            path.write_text("{")
        with pytest.raises(OutsideError, match=r"lab-1\.29"):
            index.modules("lab")


def test_an_index_that_fails_leaves_the_offline_answer():
    assert [finding.cause for finding in findings("No module named 'lab'", UNREACHABLE)] == [
        "package-missing",
        "network",
    ]


def test_the_index_is_asked_only_with_the_flag(envbuild):
    with failing(503) as (url, asked):
        options = {"stdin": "No module named 'lab'", "env": {"ENVBUILD_INDEX_URL": url}, "status": 1}
        envbuild("explain", **options)
        assert not asked.is_set()
        envbuild("explain", "--online", **options)
        assert asked.is_set()


def test_only_the_bytes_that_are_read_are_fetched():
    content = bytes(range(256)) * 4000
    sent = []

    class Ranges(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
            sent.append(last + 1 - first)
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {first}-{last}/{len(content)}")
            self.end_headers()
            self.wfile.write(content[first : last + 1])

    with http.server.HTTPServer(("127.0.0.1", 0), Ranges) as server, requests.Session() as session:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        file = RemoteFile(session, f"http://127.0.0.1:{server.server_port}/a.whl")
        file.seek(-10, io.SEEK_END)
        assert (file.read(50), file.read(50)) == (content[-10:], b"")
        server.shutdown()
    assert sent == [1, 10]
