"""The audit of published wheels."""

import re
import subprocess
import zipfile
from collections import Counter
from pathlib import Path

import pytest

import read_release
from envbuild import catalog
from envbuild.probe.survey import LIBRARY, read_library
from rig.downloads import conda_programs, download_wheel

slow = pytest.mark.slow


@pytest.fixture
def wheel(tmp_path):
    yield lambda requirement, machine="x86_64": download_wheel(
        requirement, "3.10", tmp_path / "wheel", machine
    )
    for large in [*tmp_path.rglob("*.whl"), *tmp_path.rglob("*.so*")]:
        large.unlink()


@pytest.fixture(scope="module")
def cuobjdump(tmp_path_factory):
    return conda_programs(["cuda-cuobjdump=12.9"]) / "cuobjdump"


@pytest.mark.parametrize(
    "requirement",
    [
        "nvidia-curand-cu11==10.3.0.86",
        "jax-cuda12-plugin==0.4.30",
        pytest.param("nvidia-cudnn-cu12==9.10.2.21", marks=slow),
        pytest.param("tensorflow==2.11.0", marks=slow),
    ],
)
def test_the_reader_agrees_with_cuobjdump(wheel, cuobjdump, tmp_path, requirement):
    ours = Counter()
    theirs = Counter()
    with zipfile.ZipFile(wheel(requirement)) as archive:
        for name in filter(LIBRARY.match, archive.namelist()):
            path = Path(archive.extract(name, tmp_path))
            listed = subprocess.run(
                [cuobjdump, "-lelf", "-lptx", path], capture_output=True, text=True
            ).stdout
            theirs.update(
                (name, kind, sm) for sm, kind in re.findall(r"\.sm_(\d+)[af]?\.(cubin|ptx)", listed)
            )
            # cuobjdump reads this section alone, and is unreliable about suffixes.
            for code in read_library(path)["code"]:
                for text in code["targets"] if code["section"] == ".nv_fatbin" else ():
                    ours[name, "ptx" if "@" in text else "cubin", re.search(r"\d+", text)[0]] += code["count"]
    assert ours == theirs
    assert len(ours) > 5


@pytest.mark.parametrize(
    ("requirement", "framework", "name"),
    [
        ("jax-cuda12-pjrt==0.4.30", "jax", "cuda12-plugin"),
        pytest.param("jax-cuda11-pjrt==0.4.23", "jax", "cuda11-plugin", marks=slow),
        pytest.param("tensorflow==2.11.0", "tensorflow", "cuda11.2", marks=slow),
        pytest.param("tensorflow==2.22.0", "tensorflow", "cuda12.5", marks=slow),
        pytest.param("torch==1.12.1", "torch", "cu102", marks=slow),
        pytest.param("torch==2.10.0", "torch", "cu128", marks=slow),
    ],
)
def test_the_row_read_from_a_wheel_is_the_catalogs(wheel, requirement, framework, name):
    read = read_release.rows(wheel(requirement))["build"]
    order = [release.version for release in catalog.framework(framework).releases].index
    (row,) = (
        build
        for build in catalog.framework(framework).builds
        if build.name == name and order(build.first) <= order(read["first"]) <= order(build.last)
    )
    assert (read["sm"], read["ptx"]) == (list(row.sm), list(row.ptx))
    assert framework == "jax" or read["cuda"] == row.cuda


@slow
@pytest.mark.parametrize(
    ("requirement", "gpu", "causes"),
    [
        ("nvidia-cudnn-cu12==9.29.0.40", "v100", ["gpu-too-old"]),
        ("nvidia-cudnn-cu12==9.10.2.21", "v100", []),
        ("nvidia-cufft-cu12==11.4.1.4", "h100", []),
        ("torch==1.12.1", "a100", ["gpu-too-new"]),
    ],
)
def test_a_wheel_on_a_gpu(wheel, envbuild, requirement, gpu, causes):
    ran = envbuild(
        "audit", "--path", wheel(requirement), "--gpu", gpu, "--driver", "550", "--json", status=len(causes)
    )
    assert ran.causes("error") == causes
    assert causes or ran.json["verdict"] == "ok"


def test_a_wheel_for_arm_is_audited_from_any_machine(wheel, envbuild):
    path = wheel("jax-cuda12-plugin==0.4.30", "aarch64")
    ran = envbuild("audit", "--path", path, "--gpu", "gh200", "--driver", "550", "--json")
    assert any("sm_90" in library["machine_code"] for library in ran.json["libraries"])
    assert ran.causes("error") == []
    on_kepler = envbuild("audit", "--path", path, "--gpu", "k80", "--json", status=1)
    assert "gpu-too-old" in on_kepler.causes("error")


def test_a_wheel_for_x86_fails_on_a_gpu_with_an_arm_processor(wheel, envbuild):
    path = wheel("jax-cuda12-plugin==0.4.30")
    ran = envbuild("audit", "--path", path, "--gpu", "gh200", "--driver", "550", "--json", status=1)
    assert ran.causes("error") == ["wrong-platform"]
