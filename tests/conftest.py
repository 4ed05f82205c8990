import os

import pytest
from hypothesis import settings

from command import UNREACHABLE, run_envbuild

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Keep tests away from the developer's config and cache, and from the frameworks' and extensions' indexes."""
    home = tmp_path_factory.mktemp("envbuild")
    (home / "config.yaml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENVBUILD_CACHE_DIR", str(home / "cache"))
        patch.setenv("ENVBUILD_DATA_DIR", str(home / "data"))
        patch.setenv("HF_HUB_CACHE", str(home / "no-hub"))
        patch.setenv("TORCH_HOME", str(home / "no-torch"))
        patch.setenv("ENVBUILD_CONFIG", str(home / "config.yaml"))
        patch.setenv("ENVBUILD_JAX_INDEX", UNREACHABLE)
        patch.setenv("ENVBUILD_TORCH_INDEX", UNREACHABLE)
        patch.setenv("ENVBUILD_WHEEL_MIRROR", UNREACHABLE)
        yield


@pytest.fixture
def envbuild(tmp_path):
    """Return a function that runs the real command in the test's folder, and checks its exit status."""
    return lambda *arguments, **options: run_envbuild(*arguments, **{"cwd": tmp_path, **options})


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def nvidia_smi(write):
    """Put a script in nvidia-smi's place, since no test machine has a GPU, let alone a broken one."""

    def install(body):
        script = write("bin/nvidia-smi", f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        return {"PATH": f"{script.parent}{os.pathsep}{os.environ['PATH']}"}

    return install
