"""A repeated `build` is answered at once, and only while nothing that it rests on has changed."""

import os
import sys
import time

import pytest

from command import run_envbuild


@pytest.fixture
def project(bench, small, write, tmp_path):
    """Its function builds, and tells the image, its origin and whether that took the Docker SDK."""
    write("one/model.py", "1")
    write("two/model.py", "2")
    write("elsewhere/outer.txt", "-r inner.txt")
    write("elsewhere/inner.txt", "")
    write("elsewhere/config.yaml", "")
    (tmp_path / "elsewhere/code").symlink_to(tmp_path / "one")
    run_envbuild("lock", small("source: {path: elsewhere/code}\nrequirements: [elsewhere/outer.txt]"))
    options = {"cwd": tmp_path, "program": [sys.executable, "-X", "importtime", "-m", "envbuild"]}

    def build(status=0, **variables):
        env = {"ENVBUILD_CONFIG": str(tmp_path / "elsewhere/config.yaml"), **variables}
        ran = bench.build("p.yaml", "--no-verify", "--locked", env=env, status=status, **options)
        image = ran.json.get("images", [{}])[0]
        return image.get("ref"), image.get("origin"), "docker.api" in ran.err

    return build


def settle():
    """A file that has only just changed is not trusted."""
    time.sleep(1.1)


def test_the_same_command_is_answered_from_the_receipt_until_a_file_changes(project, write):
    settle()
    first, _, _ = project()
    assert project() == (first, "local", False)
    assert project(ANOTHER="variable") == (first, "local", True)
    assert project() == (first, "local", True)
    write("elsewhere/inner.txt", "tqdm")
    project(status=2)


@pytest.mark.slow
def test_each_kind_of_change_is_seen(bench, project, write, tmp_path):
    first, _, _ = project()

    def seen(change, status=0):
        settle()
        project()
        assert project()[2] is False
        change()
        return project(status)

    def edit_in_secret():
        before = (tmp_path / "one/model.py").stat()
        os.utime(write("one/model.py", "3"), ns=(before.st_atime_ns, before.st_mtime_ns))

    def relink():
        (tmp_path / "elsewhere/code").unlink()
        (tmp_path / "elsewhere/code").symlink_to(tmp_path / "two")

    assert seen(lambda: bench.api.remove_image(first)) == (first, "built", True)
    assert seen(edit_in_secret)[1] == "built"
    assert seen(relink)[1] == "built"
    assert seen(lambda: write("two/new.py", ""))[1] == "built"
    seen(lambda: write("elsewhere/config.yaml", "no: such"), status=2)


@pytest.mark.slow
def test_a_new_nvidia_smi_and_another_answer_from_it_are_seen(project, nvidia_smi, write, tmp_path):
    said = write("elsewhere/said", "Tesla V100-SXM2-16GB, 535.104.05, 7.0")
    env = nvidia_smi(f"cat {said}")
    (tmp_path / "bin/nvidia-smi").chmod(0o644)
    settle()
    project(**env)
    (tmp_path / "bin/nvidia-smi").chmod(0o755)
    assert project(**env)[2] is True
    assert project(**env)[2] is False
    said.write_text("Failed to initialize NVML: Driver/library version mismatch")
    assert project(**env)[2] is True
