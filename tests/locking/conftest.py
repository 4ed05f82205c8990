import pytest
import yaml


@pytest.fixture
def lock(envbuild, write, tmp_path):
    """Lock a profile with no engine available, and return its Python packages by name."""

    def run(text, *flags, env=None):
        write("p.yaml", text)
        envbuild("lock", "p.yaml", *flags, env={"DOCKER_HOST": "unix:///no/engine", **(env or {})})
        wheels = yaml.safe_load((tmp_path / "p.lock.yaml").read_text())["wheels"]
        return {wheel["name"]: wheel for wheel in wheels}

    return run
