"""The K80 profile as shipped, FROM a stand-in for nvidia/cuda."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from bench import require_catalogs_architectures, statuses
from command import K80
from rig.downloads import download_wheel
from rig.system import program
from serving import commit

ROOT = Path(__file__).parents[2]
K80_HOST = ("--gpu", "k80", "--driver", "470.82.01", "--json")
LIBRARIES = (
    "cudart.so.11.0 cublas.so.11 cublasLt.so.11 cufft.so.10 curand.so.10 cusolver.so.11 cusparse.so.11"
)


@pytest.fixture(scope="module")
def mirror(bench):
    return bench.stand_ins_for(K80)


@pytest.fixture(scope="module")
def built(bench, mirror):
    return bench.build(K80, "--locked", *mirror)


@pytest.fixture(scope="module")
def image(built):
    return built.json["images"][0]["ref"]


@pytest.fixture
def with_driver(bench, image, write, tmp_path):
    def derive(*steps):
        source, gcc = Path(__file__).with_name("driver.c"), program("gcc", "gcc")
        subprocess.run(
            [gcc, "-shared", "-fPIC", "-nostdlib", "-o", tmp_path / "libcuda.so.1", source], check=True
        )
        write(
            "Dockerfile", "\n".join([f"FROM {image}", "COPY libcuda.so.1 /usr/lib/x86_64-linux-gnu/", *steps])
        )
        return bench.docker_build(tmp_path)

    return derive


def test_the_images_own_opengl_comes_before_the_hosts_that_apptainer_adds(bench, image, tmp_path):
    source, gcc = Path(__file__).with_name("driver.c"), program("gcc", "gcc")
    subprocess.run([gcc, "-shared", "-fPIC", "-nostdlib", "-o", tmp_path / "own", source], check=True)
    # Like a newer system's library, it does not load here.
    (tmp_path / "hosts").write_bytes(b"\0" * 1000)
    flags = [
        f"--volume={tmp_path}/own:/usr/lib/x86_64-linux-gnu/libGL.so.1",
        f"--volume={tmp_path}/hosts:/.singularity.d/libs/libGL.so.1",
    ]
    load = "python -c 'import ctypes; ctypes.CDLL(\"libGL.so.1\")' 2> /dev/null; echo $?"
    paths = ("$LD_LIBRARY_PATH:/.singularity.d/libs", "/.singularity.d/libs")
    script = "; ".join(f"LD_LIBRARY_PATH={path} {load}" for path in paths)
    assert bench.run(image, "sh", "-c", script, flags=flags).split() == ["0", "1"]


def test_it_builds_and_passes_on_the_cpu_and_says_so(built):
    assert built.json["verdict"] == "warning"
    assert "gpu-not-exercised" in built.causes("warning")
    assert "python 3.8.10, tensorflow 2.11.0" in built.err
    assert built.err.count("passed ") == 6


def test_cuda_is_where_tensorflow_looks(bench, image):
    load = "import ctypes, sys; [ctypes.CDLL('lib' + name) for name in sys.argv[1:]]"
    bench.run(image, "python", "-c", load, *LIBRARIES.split(), "cudnn.so.8", flags=["-e", "LD_LIBRARY_PATH="])
    said = bench.run(image, "sh", "-c", "ptxas --version && ls /usr/local/cuda/nvvm/libdevice")
    assert said.startswith("ptxas: NVIDIA")
    assert "libdevice.10.bc" in said


def test_with_a_driver_it_lists_the_gpus(envbuild, with_driver):
    ran = envbuild("smoke", "--image", with_driver(), "--only", "devices", "--json")
    assert ran.json["checks"][0]["details"]["gpus"] == ["Tesla K80", "Tesla K80"]


def test_without_cudnn_it_fails_and_names_the_library(envbuild, with_driver):
    broken = with_driver("RUN rm /usr/lib/x86_64-linux-gnu/libcudnn*")
    ran = envbuild("smoke", "--image", broken, "--device", "gpu", "--only", "jit", "--json", status=1)
    (missing,) = [finding for finding in ran.json["findings"] if finding["cause"] == "library-missing"]
    assert missing["fix"].startswith("libcudnn.so.8 cannot be loaded")
    assert (statuses(ran), ran.json["device"]) == ({"devices": "failed"}, "cpu")


def test_the_audit_finds_no_obstacle_and_the_catalogs_architectures(envbuild, mirror, image):
    ran = envbuild("audit", K80, "--json")
    # The stand-in's ptxas is newer than the real base's.
    assert (ran.causes("error"), ran.causes("warning")) == ([], ["compiler-too-new"])
    assert ran.json["found"]["cudnn"] == "8.5.0"
    require_catalogs_architectures(ran, K80)


def test_the_audit_misses_cudnn_as_tensorflow_does(envbuild, with_driver):
    broken = with_driver("RUN rm /usr/lib/x86_64-linux-gnu/libcudnn*")
    first = envbuild("audit", "--image", broken, *K80_HOST, status=1).json["findings"][0]
    assert (first["cause"], first["message"].split()[3]) == ("library-missing", "libcudnn.so.8,")


def test_the_audit_finds_what_listing_the_gpu_does_not(envbuild, with_driver, tmp_path):
    with zipfile.ZipFile(
        download_wheel("nvidia-cuda-nvcc-cu12==12.4.131", "3.10", tmp_path / "wheel")
    ) as wheel:
        (tmp_path / "ptxas").write_bytes(wheel.read("nvidia/cuda_nvcc/bin/ptxas"))
    (tmp_path / "ptxas").chmod(0o755)
    broken = with_driver(
        "COPY ptxas /opt/python/bin/",
        "RUN rm -r /usr/lib/x86_64-linux-gnu/libcudnn_cnn_train* /usr/local/cuda/nvvm",
        "RUN mkdir /usr/local/cuda/compat && cp /usr/lib/*/libcuda.so.1 /usr/local/cuda/compat/libcuda.so.520.61.05",
    )
    ran = envbuild("audit", "--image", broken, *K80_HOST, status=1)
    errors = {
        finding["cause"]: finding["message"]
        for finding in ran.json["findings"]
        if finding["severity"] == "error"
    }
    assert set(errors) == {"library-missing", "compiler-missing", "gpu-too-old", "driver-mismatch"}
    assert "libcudnn_cnn_train.so.8" in errors["library-missing"]
    assert "ptxas 12.4 at /opt/python/bin/ptxas" in errors["gpu-too-old"]


def test_the_audit_knows_that_the_image_does_not_start_on_an_older_driver(envbuild, image):
    ran = envbuild("audit", "--image", image, "--gpu", "k80", "--driver", "460", "--json", status=1)
    assert "NVIDIA_REQUIRE_CUDA" in ran.json["findings"][0]["message"]


def test_building_again_does_no_work(bench, mirror, image):
    again = bench.build(K80, *mirror)
    assert again.json["images"][0]["origin"] == "local"
    assert again.err == ""


def test_an_added_package_is_all_that_is_installed(bench, mirror, image, write):
    ran = bench.build(write("more.yaml", f"extends: {K80}\npackages: [tqdm]"), "--no-verify", *mirror)
    assert re.findall(r"(?m)^ \+ (\S+)", Path(ran.json["log"]).read_text()) == ["tqdm==4.66.1"]


def test_it_has_bytecode_and_no_dead_weight(bench, image):
    dead = "-name 'libpython*.a' -o -path '*/tensorflow/include' -o -path '*/numpy/*/tests/*.pyc' -o -name CACHEDIR.TAG"
    assert bench.run(image, "sh", "-c", f"find /opt/python/lib /tmp /root {dead}") == ""
    said = bench.run(image, "sh", "-c", "python -v -c 'import tensorflow, matplotlib.pyplot' 2>&1")
    assert "tensorflow/__pycache__/__init__.cpython-38.pyc matches" in said
    assert re.findall("(?m)^# created .*site-packages.*", said) == []


@pytest.mark.parametrize(
    ("has_cuda", "verdict"), [(False, "ok"), pytest.param(True, "warning", marks=pytest.mark.slow)]
)
def test_the_rendered_folder_builds_with_plain_docker(bench, envbuild, mirror, tmp_path, has_cuda, verdict):
    """Docker's own client shares no cached layer with the SDK, so every layer is built again."""
    envbuild("render", *((K80, *mirror) if has_cuda else (bench.small,)), "-o", "context")
    plain = bench.docker_build(
        tmp_path / "context", "--network", os.environ.get("ENVBUILD_BUILD_NETWORK", "default")
    )
    said = bench.run(plain, "envbuild-smoke", "--only", "checkpoint", flags=["--user", "4321:4321"])
    assert said.endswith(f"Verdict: {verdict} (on the CPU)\n")


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_installed_elsewhere_it_lists_renders_and_builds(bench, envbuild, mirror, image, tmp_path, origin):
    def uv(*arguments):
        subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True, cwd=tmp_path)

    copy = tmp_path / "copy"
    for folder in ("builder", "dockerfiles", "profiles"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    commit(copy, {name: (ROOT / name).read_text() for name in ("pyproject.toml", "README.md")})
    requirement = f"git+{copy.as_uri()}"
    if origin == "wheel":
        uv("build", "--out-dir", "dist", copy)
        (requirement,) = tmp_path.glob("dist/*.whl")
    uv("venv", "--python", sys.executable, "venv")
    uv("pip", "install", "--python", "venv", requirement)
    shutil.rmtree(copy)

    installed = {"program": [tmp_path / "venv/bin/envbuild"], "env": {"PYTHONPATH": None}}
    assert envbuild("list", "--json", **installed).json == envbuild("list", "--json").json
    assert envbuild("render", K80, **installed).out == envbuild("render", K80).out
    # A second tag holds the layers, so that building is quick although the image is gone.
    bench.api.tag(image, "envbuild-rig/test", origin)
    bench.made.append(f"envbuild-rig/test:{origin}")
    bench.api.remove_image(image)
    (result,) = bench.build(K80, "--no-verify", *mirror, cwd=tmp_path, **installed).json["images"]
    assert (result["ref"], result["origin"]) == (image, "built")


@pytest.mark.parametrize(
    ("program", "saved"), [("tensorflow_session", "saved/model"), ("keras_fit", "best.weights.h5")]
)
def test_tensorflow_and_keras_are_rehearsed(envbuild, mirror, built, tmp_path, program, saved):
    shutil.copy(ROOT / f"tests/programs/{program}.py", tmp_path)
    seen = envbuild("rehearse", K80, *mirror, "--json", "--", "python", f"{program}.py").json["rehearsal"]
    assert (seen["steps"], len(seen["losses"]), seen["checkpoints"]) == (5, 5, [saved])
