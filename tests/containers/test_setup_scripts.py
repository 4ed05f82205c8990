"""A package's setup script is a stranger's code of another year: it sees no login, and may need mending."""

import os

import pytest
from pip._internal.models.index import PyPI

from command import SMALL, run_envbuild
from envbuild.lock.conda import channel_url
from envbuild.lock.store import beside, read_lock, write_lock
from envbuild.machine.settings import TORCH_INDEX, Settings
from logins import LOOKS_FOR_A_LOGIN, SECRET
from redirecting import redirecting
from rig.downloads import conda_programs
from serving import make_sdist, make_wheel, served


@pytest.mark.parametrize("builder", ["sdk", pytest.param("buildx", marks=pytest.mark.slow)])
def test_a_mirror_with_a_token_in_its_path_is_seen_by_no_script_and_kept_in_no_layer(
    bench, envbuild, small, write, tmp_path, builder
):
    env = {"DOCKER_CONFIG": str(tmp_path / "docker")}
    if builder == "buildx":
        env["PATH"] = f"{conda_programs(['docker-buildx'])}{os.pathsep}{os.environ['PATH']}"
    script = LOOKS_FOR_A_LOGIN + "setuptools.setup(name='old', version='1.0', install_requires='six'.split())"
    make_sdist(tmp_path / "site/old", "old", "1.0", {"setup.py": script})
    write("code/look.py", LOOKS_FOR_A_LOGIN.replace(", setuptools", ""))
    with served(tmp_path / "site") as url, redirecting(f"/{SECRET}", PyPI.simple_url) as (mirror, asked):
        profile = small(f"""
indexes: [{{url: '{url}', packages: [old]}}]
packages: [tabulate]
source: {{path: code}}
setup: [python look.py, 'case "$PIP_INDEX_URL" in http://127.*) ;; *) exit 1 ;; esac']
""")
        flags, env["PIP_INDEX_URL"] = ("--builder", builder, "--build-network", "host"), mirror
        envbuild("lock", profile, *flags, env=env)
        asked.clear()
        image = bench.image(profile, *flags, env=env)
    assert "/tabulate/" in asked
    host = mirror.split("/")[2]
    search = f"python -c 'import tabulate' && ! grep -rlF {host} /opt/envbuild /opt/python/lib/*/*/*-info /root /tmp"
    bench.run(image, "sh", "-c", search)
    layers = [
        bench.api.inspect_image(step["Id"]) for step in bench.api.history(image) if step["Id"] != "<missing>"
    ]
    assert host not in str([bench.api.history(image), layers])


@pytest.mark.slow
def test_the_mirrors_of_conda_and_of_a_frameworks_own_index_are_used_and_not_recorded(bench, write, tmp_path):
    wheel = make_wheel(tmp_path / "site/flat", "labtools", "1.0")
    make_wheel(tmp_path / "site/flat", "other", "1.0")
    keys = f"""base_image: {bench.base}
indexes: [{{find_links: "{TORCH_INDEX}/flat/", packages: [labtools, other]}}]
"""
    # With a Python of its own, whose layer the engine does not have yet.
    profile = write("p.yaml", SMALL.replace("3.10", "3.9") + keys)
    with (
        served(tmp_path / "site") as url,
        redirecting(f"/{SECRET}", channel_url(Settings())) as (mirror, asked),
    ):
        flags = ("--conda-mirror", mirror, "--torch-index", url, "--build-network", "host")
        run_envbuild("lock", profile, *flags)
        # As a wheel is locked whose index was unreachable.
        lock, by_url = (
            read_lock(beside(profile)),
            {"find_links": None, "url": f"{TORCH_INDEX}/flat/{wheel.name}"},
        )
        wheels = [old.model_copy(update=by_url if old.name == "labtools" else {}) for old in lock.wheels]
        write_lock(beside(profile), lock.model_copy(update={"wheels": wheels}))
        image = bench.image(profile, "--locked", *flags)
    assert any("/python-3.9" in path for path in asked)
    places = "/opt/envbuild /opt/python/conda-meta /opt/python/lib/*/*/*-info /root /tmp"
    ports = " ".join(f"-e {address.split('/')[2]}" for address in (url, mirror))
    bench.run(
        image, "sh", "-c", f"python -c 'import labtools, other' && ! grep -rlF {ports} -e {SECRET} {places}"
    )


def test_a_release_with_bounds_in_an_old_syntax_installs(bench, small):
    """gym 0.21 has `opencv-python>=3.`, which both uv and the setuptools of later days refuse."""
    image = bench.image(small("packages: [gym==0.21.0, importlib-metadata<5]"))
    assert bench.run(image, "python", "-c", "import gym; print(gym.__version__)") == "0.21.0\n"
