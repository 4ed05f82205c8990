"""Tests the labels that name an image's source, revision and licence, and the reading of its packages."""

import json
import subprocess

import pytest
from identify.vendor.licenses import LICENSES

from command import K80
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.export.sbom import Code, Inventory, sbom
from envbuild.images.labels import (
    LICENCE_LABEL,
    REVISION_LABEL,
    URL_LABEL,
    image_labels,
    portable_lock,
    portable_profile,
)
from envbuild.lock.model import Checkout, Lock, Wheel
from envbuild.lock.store import beside, read_lock
from envbuild.machine.settings import Settings
from envbuild.probe.inventory import inventory
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.profile.schema import Profile
from envbuild.source.licence import licence_of
from envbuild.source.repository import public_url
from serving import commit

K80_LOCK = beside(shipped_profiles()[K80])
TEXTS = dict(LICENSES)


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("https://github.com/lab/paper.git", "https://github.com/lab/paper"),
        ("https://me:secret@github.com/lab/paper/", "https://github.com/lab/paper"),
        (
            "https://secret@git.example.org:8443/a/b/c?private_token=secret",
            "https://git.example.org:8443/a/b/c",
        ),
        ("git@github.com:lab/paper.git", "https://github.com/lab/paper"),
        ("ssh://git@git.example.org:2222/lab/paper.git", "https://git.example.org/lab/paper"),
        ("git://example.org/paper", "https://example.org/paper"),
        ("https://me:sec/ret@example.org/paper", None),
        ("https://example.org/token/a1b2c3d4e5f6g7h8/paper", None),
        ("alice@login.example.org:paper.git", None),
        ("ssh://alice@login.example.org/home/alice/paper", None),
        ("git@example.org:/home/alice/paper.git", None),
        ("git@example.org:~alice/paper.git", None),
        ("git@work:lab/paper.git", None),
        ("http://127.0.0.1:3000/lab/paper", None),
        ("file:///home/alice/paper", None),
        ("/home/alice/paper.git", None),
        ("../paper", None),
        ("", None),
    ],
)
def test_a_remote_is_published_without_logins_or_local_paths(remote, expected):
    assert public_url(remote) == expected


@pytest.fixture
def labels(write):
    def read(source="{path: code}"):
        path = write("p.yaml", f"extends: {K80}\nsource: {source}")
        write("p.lock.yaml", K80_LOCK.read_text())
        values = image_labels(environment_of(Project.named(str(path), Variant()), Tools()), Settings())
        return [values[label] for label in (URL_LABEL, REVISION_LABEL, LICENCE_LABEL)]

    return read


def test_the_revision_is_named_only_if_the_images_files_are_that_commits(labels, write, tmp_path):
    code = tmp_path / "code"
    write("code/train.py", "")
    assert labels() == ["", "", ""]
    revision = commit(code, {"src/a.py": "1", "notes.txt": "", "LICENSE": TEXTS["MIT"], ".gitignore": "out/"})
    subprocess.run(
        ["git", "-C", code, "remote", "add", "origin", "git@example.org:lab/paper.git"], check=True
    )
    write("code/out/model.pt", "")
    assert labels() == ["https://example.org/lab/paper", revision, "MIT"]
    write("code/notes.txt", "edited")
    assert labels()[1] == ""
    assert labels("{path: code, exclude: [notes.txt]}")[1] == labels("{path: code/src}")[1] == revision
    write("code/src/a.py", "2")
    assert labels("{path: code/src}")[1] == ""
    revision = commit(code, {})
    assert labels("{path: code, include: [out/]}")[1] == ""
    assert labels("{path: code/out}") == ["", "", ""]
    write("extra/b.py", "")
    assert labels("[{path: extra, into: lib}, {path: code}]")[1] == revision
    (code / "train.py").unlink()
    assert labels()[1] == ""


def test_reading_the_revision_runs_no_program_that_the_repository_names(labels, write, tmp_path):
    revision = commit(tmp_path / "code", {"a.py": "1", ".gitattributes": "*.py filter=mine"})
    setting = ["filter.mine.clean", f"touch {tmp_path}/ran; cat"]
    subprocess.run(["git", "-C", tmp_path / "code", "config", *setting], check=True)
    write("code/a.py", "1")
    assert labels()[1] == revision
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pyproject.toml": "project.license = 'mit or apache-2.0'"}, "MIT OR Apache-2.0"),
        ({"pyproject.toml": "project.license.text = 'BSD-3-Clause'"}, "BSD-3-Clause"),
        (
            {"pyproject.toml": "project.license.file = 'LICENSE'", "LICENSE": TEXTS["Apache-2.0"]},
            "Apache-2.0",
        ),
        ({"pyproject.toml": "project = [", "Licence.md": TEXTS["MIT"]}, "MIT"),
        ({"LICENSE": f"{TEXTS['Apache-2.0']} For non-commercial use only."}, None),
        ({"LICENSE": b"\xff\x00\xfe"}, None),
        ({"vendor/LICENSE": TEXTS["MIT"]}, None),
    ],
)
def test_the_licence_is_declared_or_recognised_and_never_guessed(files, expected, write):
    assert licence_of({name: write(name, text) for name, text in files.items()}) == expected


def test_the_sbom_describes_what_is_installed(write, tmp_path):
    def deb(name, fields="", status="install ok installed"):
        return f"Package: {name}\nStatus: {status}\nArchitecture: amd64\nVersion: 1:2+b1\n{fields}\n"

    def distribution(name, version, fields=""):
        write(f"site/{name}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n{fields}")

    write("etc/os-release", 'ID=debian\nVERSION_ID="12"\n')
    records = [deb("app", "Source: suite (2)\nDepends: gone | awk, libc6:any (>= 2)\n"), deb("libc6")]
    records += [deb("mawk", "Provides: awk\n"), deb("gone", status="deinstall ok config-files")]
    write("var/lib/dpkg/status", "".join(records))
    write(
        "usr/share/doc/app/copyright",
        "Format: 1.0\n\nFiles: *\nLicense: GPL-2+\n\nFiles: a\nLicense: Expat\n",
    )
    lock = read_lock(K80_LOCK)
    needs = "Requires-Dist: numpy[fast]\nRequires-Dist: pytest; extra == 'test'\nRequires-Dist: bad>=1.*x\n"
    distribution("tensorflow", "2.11.0", f"License: apache-2.0\n{needs}")
    distribution(
        "numpy",
        "0.1",
        "Classifier: License :: OSI Approved :: BSD License\nRequires-Dist: six; extra == 'fast'\n",
    )
    distribution("six", lock.versions["six"])
    distribution("pytest", "8")
    installed = Inventory.model_validate(inventory(tmp_path, [str(tmp_path / "site")]))
    document = json.loads(sbom("image", load_profile(K80).profile, lock, installed, Code()))
    components = {component["name"]: component for component in document["components"]}
    names = {component.get("purl"): name for name, component in components.items()}
    graph = {
        names.get(entry["ref"]): [names[ref] for ref in entry["dependsOn"]]
        for entry in document["dependencies"]
    }
    assert (graph["app"], graph["tensorflow"], graph["numpy"]) == (["libc6", "mawk"], ["numpy"], ["six"])
    assert "gone" not in components
    assert (
        components["app"]["purl"]
        == "pkg:deb/debian/app@1%3A2%2Bb1?arch=amd64&distro=debian-12&upstream=suite%402"
    )
    assert components["app"]["licenses"] == [{"license": {"name": name}} for name in ("Expat", "GPL-2+")]
    assert components["tensorflow"]["licenses"] == [{"expression": "Apache-2.0"}]
    assert components["numpy"]["licenses"] == [{"license": {"name": "BSD License"}}]
    # This NumPy is not the locked one, so the lock's hashes do not describe it.
    assert components["six"]["hashes"]
    assert components["numpy"]["hashes"] == []


@pytest.mark.parametrize(
    "url", ["/home/alice/paper", "file:///home/alice/paper/", "~alice/paper", "../alice/paper"]
)
def test_the_labels_hold_no_path_of_a_local_repository(url):
    remote = "git@example.org:lab/other.git"
    profile = Profile(
        framework="jax",
        source=[{"git": url}, {"git": remote, "into": "other"}],
        packages=["tools @ git+file:///home/alice/tools@main"],
        env={"url": "/kept"},
    )
    checkout = Checkout(url=url, commit="0" * 40)
    lock = read_lock(K80_LOCK).model_copy(
        update={"source": [checkout], "wheels": [Wheel(name="tools", git=checkout)]}
    )
    text = portable_profile(profile)
    assert "alice" not in text + portable_lock(lock)
    assert remote in text and json.loads(text)["env"] == {"url": "/kept"}
    assert Lock.model_validate_json(portable_lock(lock)).source[0].url == "file:///paper"
    assert Lock.model_validate_json(portable_lock(read_lock(K80_LOCK))) == read_lock(K80_LOCK)
