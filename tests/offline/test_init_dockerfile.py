"""`init` takes what it can from a Dockerfile, and reports the rest."""

from pathlib import Path

import pytest

from adopting import MAIN, adopt
from envbuild.adopt.base_images import contents_of
from envbuild.catalog.ngc import Container, ngc
from envbuild.core.errors import InputError
from envbuild.core.versions import v

TRAIN = {"train.py": "import torch\nloss.backward()" + MAIN}
DOCKERFILE = """\
ARG CUDA=11.7
FROM --platform=linux/amd64 nvidia/cuda:${CUDA}.1-devel-ubuntu22.04 AS base
ARG TORCH="1.13.1"
ARG TIMM
ENV DEBIAN_FRONTEND=noninteractive \\
    # A comment.

    OMP_NUM_THREADS=4 TITLE="two words"
ENV DATA /data
ENV HF_TOKEN=abcdef123456
RUN apt-get update && apt-get install -y ffmpeg vim && rm -rf /var/lib/apt/lists/*
RUN /opt/conda/bin/conda install -y -c conda-forge python=3.9 scipy=1.9.3
FROM base AS docs
RUN pip install sphinx
FROM base
RUN --mount=type=cache,target=/root/.cache python3 -m pip install torch==$TORCH timm==${TIMM:-0.6.12}
RUN <<END
pip install --no-cache-dir \\
  einops==0.6.0
wget https://example.org/weights.pt
END
COPY . /app
EXPOSE 6006
ENTRYPOINT ["python", "/app/train.py"]
CMD ["--lr", "0.1"]
"""


def test_a_dockerfile_alone_gives_the_profile(tmp_path):
    adopted = adopt(tmp_path, {**TRAIN, "Dockerfile": DOCKERFILE}, day="2023-02-01")
    profile = adopted.profile
    assert (profile.framework, profile.python, adopted.draft.plan.cuda) == ("torch==1.13.1", "3.9", "11.7")
    assert profile.packages == ["scipy==1.9.3", "timm==0.6.12", "einops==0.6.0"]
    assert profile.apt == ["ffmpeg"]
    assert profile.env == {"OMP_NUM_THREADS": "4", "TITLE": "two words"}
    assert profile.command[-1] == "python train.py --lr 0.1"
    dropped = adopted.messages("line-dropped")
    for words in (
        "DEBIAN_FRONTEND",
        "ENV DATA",
        "HF_TOKEN",
        "vim",
        "Dockerfile:20: dropped RUN wget",
        "EXPOSE",
    ):
        assert words in dropped
    assert "abcdef123456" not in dropped + adopted.text


@pytest.mark.parametrize(
    ("reference", "contents"),
    [
        ("nvcr.io/nvidia/pytorch:20.12-py3", ("torch", "1.8", "11.1", "3.8")),
        ("nvcr.io/nvidia/pytorch:24.07-py3@sha256:00", ("torch", "2.4", "12.5", "3.10", True)),
        ("nvcr.io/nvidia/pytorch:23.05-py3", ("torch", "2.0", "12.1", "3.10", True)),
        ("nvcr.io/nvidia/pytorch:25.12-py3", ("torch", "2.10", "13.1", "3.12")),
        ("nvcr.io/nvidia/pytorch:99.01-py3", ("torch", None, None, None)),
        ("nvcr.io/nvidia/tensorflow:22.07-tf2-py3", ("tensorflow", "2.9", "11.7", "3.8")),
        ("nvcr.io/nvidia/tensorflow:23.01-tf1-py3", ("tensorflow", "1.15", "12.0", "3.8")),
        ("nvcr.io/nvidia/jax:25.04-py3", ("jax", None, "12.9", "3.12")),
        ("pytorch/pytorch:1.10.1-cuda11.3-cudnn8-devel", ("torch", "1.10.1", "11.3", None)),
        ("tensorflow/tensorflow:2.11.0-gpu", ("tensorflow", "2.11.0", None, None)),
        ("python:3.11-slim", ("", None, None, "3.11")),
    ],
)
def test_a_base_images_name_gives_its_versions(reference, contents):
    assert contents_of(reference) == Container(*contents)


def test_the_tables_of_ngc_are_in_order():
    table = ngc()
    for periods in (table.cuda, table.python, table.pytorch, table.tensorflow2):
        assert list(periods) == sorted(periods, key=lambda period: period.since)
        # PyTorch's container of 23.05 has an older release than the one before it.
        rising = [period for period in periods if (period.since, period.version) != ("23.05", "2.0")]
        assert rising == sorted(rising, key=lambda period: v(period.version))


@pytest.mark.parametrize(
    ("listed", "framework"), [("torch>=1.7", "torch==1.12.1"), ("torch==1.11.0", "torch==1.11.0")]
)
def test_an_ngc_tag_decides_what_the_dependency_file_leaves_open(tmp_path, listed, framework):
    dockerfile = (
        "FROM nvcr.io/nvidia/pytorch:22.04-py3\nRUN pip install -r /a/requirements.txt flask==2.0.0\nCMD bash"
    )
    files = {**TRAIN, "requirements.txt": listed, "docker/Dockerfile": dockerfile, "README.md": "PyTorch 1.8"}
    adopted = adopt(tmp_path, files, day="2024-06-01")
    assert (adopted.profile.framework, adopted.profile.python) == (framework, "3.8")
    assert not adopted.profile.packages
    dropped = adopted.messages("line-dropped")
    assert "flask==2.0.0" in dropped and "docker/Dockerfile:3" in dropped and "22.04-py3" in dropped
    named = adopt(tmp_path, files, day="2024-06-01", file=Path("docker/Dockerfile")).profile
    assert (named.framework, named.packages) == (framework, ["flask==2.0.0"])


def test_the_packages_of_a_stage_that_is_copied_count(tmp_path):
    dockerfile = (
        "FROM python:3.9 AS deps\nRUN pip install rich==12.0.0\nFROM python:3.9-slim\nCOPY --from=deps /a /a"
    )
    assert adopt(tmp_path, {**TRAIN, "Dockerfile": dockerfile}).profile.packages == ["rich==12.0.0"]


@pytest.mark.parametrize("text", ["RUN pip install rich", "FROM debian\nENV A=1 B"])
def test_a_faulty_dockerfile_is_reported_or_refused_if_it_was_named(tmp_path, text):
    files = {**TRAIN, "Dockerfile": text}
    assert "Dockerfile" in adopt(tmp_path, files).messages("file-unreadable")
    with pytest.raises(InputError, match="Dockerfile"):
        adopt(tmp_path, files, file=Path("Dockerfile"))


def test_what_is_installed_inside_another_projects_clone_is_not_taken_for_the_repositorys(tmp_path):
    dockerfile = (
        "FROM ubuntu:22.04\nRUN apt-get install -y python3.9 && pip install rich\n"
        "RUN git clone https://example.org/lab/other.git && cd other && pip install -r requirements.txt ."
    )
    files = {**TRAIN, "Dockerfile": dockerfile, "requirements.txt": "pandas"}
    adopted = adopt(tmp_path, files, file=Path("Dockerfile"))
    assert (adopted.profile.packages, adopted.profile.python) == (["rich"], "3.9")
    assert "Dockerfile:3: dropped other" in adopted.messages("line-dropped")
