import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")

# Nothing listens on the discard port.
UNREACHABLE = "http://127.0.0.1:9"


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test reads the developer's config or cache, or tries the frameworks' own indexes."""
    home = tmp_path_factory.mktemp("envbuild")
    (home / "config.yaml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENVBUILD_CACHE_DIR", str(home / "cache"))
        patch.setenv("ENVBUILD_CONFIG", str(home / "config.yaml"))
        patch.setenv("ENVBUILD_JAX_INDEX", UNREACHABLE)
        patch.setenv("ENVBUILD_TORCH_INDEX", UNREACHABLE)
        yield


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def causes(self, *severities):
        return [f["cause"] for f in self.json["findings"] if not severities or f["severity"] in severities]


def run_envbuild(
    *arguments, cwd=None, env=None, stdin="", status=0, program=(sys.executable, "-m", "envbuild")
):
    done = subprocess.run(
        [*program, *map(str, arguments)],
        cwd=cwd,
        env={name: value for name, value in {**os.environ, **(env or {})}.items() if value is not None},
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr or "--debug" in arguments, done.stderr
    assert done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return Ran(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def envbuild(tmp_path):
    """Runs the real command in the test's folder, and checks its exit status."""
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
    """Puts a script in nvidia-smi's place, since no test machine has a GPU, let alone a broken one."""

    def install(body):
        script = write("bin/nvidia-smi", f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        return {"PATH": f"{script.parent}{os.pathsep}{os.environ['PATH']}"}

    return install
