"""Tests `export pylock`, `export requirements` and `lock --check`, with indexes on loopback and the real uv."""

import hashlib
import json
import subprocess
import sys

import pytest
from packaging.pylock import Pylock
from uv import find_uv_bin

from command import K80
from envbuild.core.errors import InputError, OutsideError
from envbuild.export.python_locks import caveats, pylock, requirements
from envbuild.lock.model import Checkout, Editable, Extension, Wheel
from envbuild.lock.store import beside, read_lock
from envbuild.machine.files import parse_toml
from envbuild.machine.settings import TORCH_INDEX, Settings
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.profile.schema import Profile
from serving import commit, make_sdist, make_wheel, served

K80_LOCK = beside(shipped_profiles()[K80])
# A build backend with no requirements, so that building needs no index.
BACKEND = """
import os, zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(os.path.join(folder, "NAME-1.0-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("NAME-1.0.dist-info/METADATA", "Metadata-Version: 2.1\\nName: NAME\\nVersion: 1.0\\n")
        wheel.writestr("NAME-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr("NAME-1.0.dist-info/RECORD", "")
    return "NAME-1.0-py3-none-any.whl"
"""
BUILD_SYSTEM = "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n"


def lock_of(*wheels, **fields):
    """Return a lock of these packages, for the Python that runs the tests."""
    lock = read_lock(K80_LOCK)
    plan = lock.plan.model_copy(update={"python": ".".join(map(str, sys.version_info[:3]))})
    return lock.model_copy(update={"wheels": list(wheels), "plan": plan, **fields})


def hashes(path):
    return [hashlib.sha256(path.read_bytes()).hexdigest()]


def project(name):
    return {"pyproject.toml": BUILD_SYSTEM, "backend.py": BACKEND.replace("NAME", name)}


@pytest.mark.parametrize(
    ("write_lock", "name"), [(pylock, "pylock.toml"), (requirements, "requirements.txt")]
)
def test_uv_installs_the_locked_files_and_refuses_others(write_lock, name, write, tmp_path):
    site = tmp_path / "site"
    plain = make_wheel(site / "main/plain", "plain", "1.0", requires=["excluded"])
    make_wheel(site / "main/plain", "plain", "2.0")
    # As on PyTorch's index, the other index has packages that must still come from the main one.
    make_wheel(site / "other/plain", "plain", "0.5")
    make_wheel(site / "main/core", "core", "1.0")
    core = make_wheel(site / "other/core", "core", "1.0+cu118")
    make_wheel(site / "other/core", "core", "1.0+cu118", tags="py3-none-win_amd64")
    flat = make_wheel(site / "links", "flat", "3.0")
    direct = make_wheel(site / "files", "direct", "4.0")
    make_sdist(site / "main/old", "old", "1.0", project("old"))
    revision = commit(tmp_path / "git", {f"inner/{file}": text for file, text in project("vcs").items()})
    commit(tmp_path / "git", {"inner/backend.py": "raise SystemExit"})

    def uv(*arguments):
        command = [find_uv_bin(), *arguments, "--no-config", "--no-cache"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    with served(site) as url:
        lock = lock_of(
            Wheel(name="plain", version="1.0", sha256=hashes(plain)),
            Wheel(name="core", version="1.0+cu118", index=f"{url}/other", sha256=hashes(core)),
            Wheel(name="flat", version="3.0", find_links=f"{url}/links/", sha256=hashes(flat)),
            Wheel(name="direct", version="4.0", url=f"{url}/files/{direct.name}", sha256=hashes(direct)),
            Wheel(name="old", version="1.0", sdist=True, sha256=hashes(site / "main/old/old-1.0.tar.gz")),
            Wheel(
                name="vcs",
                git=Checkout(url=(tmp_path / "git").as_uri(), commit=revision, subdirectory="inner"),
            ),
        )
        write(name, write_lock(lock, Settings(index_url=f"{url}/main")))
        uv("venv", "--python", sys.executable)
        sync = ("pip", "sync", name, "--python", ".venv", "--default-index", f"{url}/main", "--reinstall")
        result = uv(*sync)
        assert result.returncode == 0, result.stderr
        installed = json.loads(uv("pip", "list", "--python", ".venv", "--format", "json").stdout)
        assert {package["name"]: package["version"] for package in installed} == lock.versions | {
            "vcs": "1.0"
        }
        make_wheel(site / "main/plain", "plain", "1.0", code="changed")
        assert "Hash mismatch" in uv(*sync).stderr


def test_a_pylock_is_valid_and_names_no_login_and_no_mirror_of_a_framework(tmp_path):
    plain = make_wheel(tmp_path / "main/plain", "plain", "1.0")
    torch = make_wheel(tmp_path / "whl/cu118/torch", "torch", "2.0+cu118")
    lock = lock_of(
        Wheel(name="plain", version="1.0", sha256=hashes(plain)),
        Wheel(name="torch", version="2.0+cu118", index=f"{TORCH_INDEX}/cu118", sha256=hashes(torch)),
    )
    with served(tmp_path, login="me:secret") as url:
        private = url.replace("//", "//me:secret@")
        text = pylock(lock, Settings(index_url=f"{private}/main", torch_index=f"{private}/whl"))
    assert [package.wheels[0].url for package in Pylock.from_dict(parse_toml(text)).packages] == [
        f"{url}/main/plain/{plain.name}",
        f"{TORCH_INDEX}/cu118/torch/torch-2.0%2Bcu118-py3-none-any.whl",
    ]
    assert "secret" not in text


def test_a_pylock_is_refused_without_a_hash_without_the_file_and_with_a_token(tmp_path):
    unhashed = Wheel(name="jaxlib", version="1.0", url="https://example.org/jaxlib.whl", no_hash=True)
    with pytest.raises(InputError, match="jaxlib"):
        pylock(lock_of(unhashed), Settings())
    path = make_wheel(tmp_path / "token/a1b2c3d4e5f6g7h8/plain", "plain", "1.0")
    with served(tmp_path) as url:
        lock = lock_of(Wheel(name="plain", version="1.0", sha256=hashes(path)))
        with pytest.raises(OutsideError, match=r"plain 1\.0"):
            pylock(lock, Settings(index_url=url))
        with pytest.raises(InputError) as refusal:
            pylock(lock, Settings(index_url=f"{url}/token/a1b2c3d4e5f6g7h8"))
    assert "a1b2c3d4e5f6g7h8" not in refusal.value.message


def test_what_a_file_lacks_is_named(write):
    profile = load_profile(str(write("p.yaml", f"extends: {K80}\napt: [libgl1]"))).profile
    unhashed = Wheel(name="jaxlib", version="1.0", url="https://example.org/jaxlib.whl", no_hash=True)
    lock = lock_of(unhashed, extensions=[Extension(package=Wheel(name="flash-attn", version="2.5"))])
    lock = lock.model_copy(update={"editables": [Editable(name="paper", version="1", path=".", roots=[])]})
    notes = " ".join(caveats(profile, lock, "requirements", Settings()))
    assert [
        fact for fact in ("CUDA 11.4", "flash-attn", "paper", "`apt`", "jaxlib") if fact not in notes
    ] == []


def test_a_pylock_must_have_a_name_that_installers_read(envbuild, tmp_path):
    assert "pylock.NAME.toml" in envbuild("export", "pylock", K80, "-o", "lock.toml", status=2).err
    assert list(tmp_path.iterdir()) == []


def test_lock_check_tells_missing_stale_and_current_apart_and_writes_nothing(envbuild, write, tmp_path):
    def check(status):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        ran = envbuild("lock", "--check", "--json", "--index-url", "http://127.0.0.1:9", status=status)
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        return ran.json["up_to_date"], ran.causes("error")

    write("envbuild.yaml", f"extends: {K80}")
    assert check(1) == (False, ["lock-stale"])
    write("envbuild.lock.yaml", K80_LOCK.read_text())
    assert check(0) == (True, [])
    write("envbuild.yaml", f"extends: {K80}\npackages: [six==1.0]")
    assert check(1) == (False, ["lock-stale"])


def test_the_conda_packages_of_a_pixi_lock_are_named_as_left_out():
    profile = Profile(framework="jax", project_lock={"in_checkout": "pixi.lock"})
    assert "pixi.lock" in " ".join(caveats(profile, lock_of(), "pylock", Settings()))
