"""Packages from other places than PyPI: indexes and git repositories on loopback."""

import hashlib

import pytest
import yaml

from command import SMALL, UNREACHABLE
from serving import commit, make_sdist, make_wheel, served

OLD_JAX = "framework: jax==0.4.20\npython: '3.10'\ncuda: '11.8'\nas_of: 2024-01-31\n"
JAXLIB = "cuda11/jaxlib-0.4.20%2Bcuda11.cudnn86-cp310-cp310-manylinux2014_x86_64.whl"


@pytest.fixture
def site(tmp_path):
    with served(tmp_path / "site") as url:
        yield tmp_path / "site", url


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_an_index_supplies_only_the_packages_named_for_it(lock, site):
    folder, url = site
    wheel = make_wheel(folder / "labtools", "labtools", "1.0", requires=["six"])
    make_wheel(folder / "six", "six", "99")
    wheels = lock(SMALL + f"indexes: [{{url: '{url}', packages: [labtools]}}]")
    assert (wheels["labtools"]["index"], wheels["labtools"]["sha256"]) == (url, [sha256(wheel)])
    assert wheels["six"]["version"] == "1.16.0"


def test_jaxlib_is_pinned_by_url_until_its_index_can_be_reached(lock, envbuild, site):
    wheels = lock(OLD_JAX)
    assert wheels["jaxlib"]["no_hash"]
    assert wheels["jaxlib"]["url"] == f"https://storage.googleapis.com/jax-releases/{JAXLIB}"
    assert envbuild("lock", "p.yaml", "--json").causes("warning") == ["no-hash"]

    folder, url = site
    tags = "cp310-cp310-manylinux2014_x86_64"
    wheel = make_wheel(folder / "cuda11", "jaxlib", "0.4.20+cuda11.cudnn86", ["scipy>=1.5"], tags=tags)
    (folder / "jax_cuda_releases.html").write_text(f'<a href="{JAXLIB}">{wheel.name}</a>')
    completed = lock(OLD_JAX, env={"ENVBUILD_JAX_INDEX": url})
    jaxlib = completed.pop("jaxlib")
    assert (jaxlib["sha256"], "no_hash" in jaxlib) == ([sha256(wheel)], False)
    assert "127.0.0.1" not in str(jaxlib)
    assert completed == {name: wheel for name, wheel in wheels.items() if name != "jaxlib"}


def test_torch_and_what_is_compiled_against_it_come_from_one_index(lock, site):
    folder, url = site
    make_wheel(folder / "cu113/torch", "torch", "1.12.1+cu113", ["typing-extensions"])
    make_wheel(folder / "cu113/torchvision", "torchvision", "0.13.1+cu113", ["torch==1.12.1"])
    profile = "framework: torch==1.12.1\ncuda: '11.3'\nas_of: 2022-10-20\npackages: [timm==0.6.11]"
    wheels = lock(profile, env={"ENVBUILD_TORCH_INDEX": url})
    assert [wheels[name]["version"] for name in ("torch", "torchvision")] == ["1.12.1+cu113", "0.13.1+cu113"]
    assert wheels["torchvision"]["index"] == "https://download.pytorch.org/whl/cu113"


def test_an_index_that_is_down_is_an_outside_failure(envbuild, write):
    write("p.yaml", SMALL)
    ran = envbuild("lock", "p.yaml", "--index-url", UNREACHABLE, env={"UV_HTTP_RETRIES": "0"}, status=3)
    assert "cannot read the package index" in ran.err


def test_a_packages_code_never_runs_on_the_host(envbuild, write, site, tmp_path):
    folder, url = site
    make_sdist(folder, "nosy", "1.0", {"setup.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    write("p.yaml", SMALL + f"indexes: [{{find_links: '{url}/', packages: [nosy]}}]")
    ran = envbuild("lock", "p.yaml", env={"DOCKER_HOST": "unix:///no/engine"}, status=3)
    assert "only in a container" in ran.err
    assert not (tmp_path / "ran").exists()


def test_a_branch_is_dated_and_then_stays_where_it_was_locked(lock, tmp_path):
    repository = tmp_path / "lab"
    project = "[project]\nname = 'lab'\nversion = '{}'\ndependencies = ['six']"
    early = commit(repository, {"pyproject.toml": project.format(1)}, "2024-01-01")
    commit(repository, {"pyproject.toml": project.format(2)}, "2024-06-01")
    url = repository.as_uri()
    wheels = lock(SMALL + f"packages: ['lab @ git+{url}@main']\nsource: {{git: '{url}'}}")
    assert (wheels["lab"]["git"]["commit"], "six" in wheels) == (early, True)
    assert yaml.safe_load((tmp_path / "p.lock.yaml").read_text())["source"] == [{"url": url, "commit": early}]

    undated = SMALL.replace("as_of: 2024-01-31\n", "")
    newest = lock(undated + f"packages: ['lab @ git+{url}@main']")["lab"]["git"]["commit"]
    commit(repository, {"pyproject.toml": project.format(3)}, "2024-07-01")
    assert (
        lock(undated + f"packages: [tqdm, 'lab @ git+{url}@main']")["lab"]["git"]["commit"] == newest != early
    )


def test_an_unknown_revision_is_named(envbuild, write, tmp_path):
    commit(tmp_path / "lab", {"a.py": ""})
    write("p.yaml", SMALL + f"source: {{git: '{(tmp_path / 'lab').as_uri()}', rev: v9}}")
    assert "no commit, tag or branch 'v9'" in envbuild("lock", "p.yaml", status=2).err
