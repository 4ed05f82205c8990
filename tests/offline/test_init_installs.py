"""`init` tells packages from the options, indexes and secrets in the commands that install them."""

import pytest

from adopting import MAIN, adopt
from project_locks import LAB

TRAIN = {"train.py": "import torch\nloss.backward()" + MAIN}


def with_dockerfile(folder, instructions, **files):
    return adopt(folder, {**TRAIN, **files, "Dockerfile": f"FROM python:3.10\n{instructions}\n"})


@pytest.mark.parametrize(
    "command",
    [
        "pip install --exists-action w --platform linux --src sources",
        "pip install --proxy http://me:hunter2secret@proxy:3128",
        "uv pip install --link-mode hardlink --prerelease allow -P six",
    ],
)
def test_the_value_of_an_option_is_no_package(tmp_path, command):
    adopted = with_dockerfile(tmp_path, f"RUN {command} einops")
    assert adopted.profile.packages == ["einops"]
    assert "hunter2" not in str(adopted.findings)


def test_an_option_that_changes_versions_is_reported(tmp_path):
    adopted = with_dockerfile(
        tmp_path, "RUN uv pip install --torch-backend cu118 --exclude-newer 2024-01-01 einops"
    )
    assert adopted.profile.packages == ["einops"]
    assert "dropped --torch-backend" in adopted.messages("line-dropped")
    assert "dropped --exclude-newer" in adopted.messages("line-dropped")


@pytest.mark.parametrize(
    "start",
    [
        f"ENV PIP_EXTRA_INDEX_URL={LAB}\nRUN pip install",
        f"ENV PIP_EXTRA_INDEX_URL={LAB.replace('://', '://me:hunter2secret@')}\nRUN pip install",
        f"RUN pip config set global.extra-index-url {LAB}\nRUN pip install",
        f"RUN uv pip install --index {LAB}",
    ],
)
def test_a_private_package_is_not_looked_for_on_pypi(tmp_path, start):
    adopted = with_dockerfile(tmp_path, f"{start} lab-core")
    assert adopted.profile.packages == ["lab-core"]
    assert [(index.url, index.packages) for index in adopted.profile.indexes] == [(LAB, ["lab-core"])]
    assert "hunter2" not in adopted.text + str(adopted.findings)


@pytest.mark.parametrize("instruction", ["ARG", "ENV"])
def test_a_secret_does_not_reach_the_profile_under_another_name(tmp_path, instruction):
    adopted = with_dockerfile(tmp_path, f"{instruction} PASSWORD=hunter2secret\nENV DB=$PASSWORD SEED=1")
    assert adopted.profile.env == {"SEED": "1"}
    assert "ENV DB" in adopted.messages("line-dropped")


def test_an_empty_variable_is_reported(tmp_path):
    adopted = with_dockerfile(tmp_path, 'ENV RUN_NAME=""')
    assert "ENV RUN_NAME: it is empty" in adopted.messages("line-dropped")
    assert "env:" not in adopted.text


def test_an_extra_that_only_the_dockerfile_installs_is_reported(tmp_path):
    project = (
        "[project]\nname = 'paper'\ndependencies = ['torch']\noptional-dependencies = {games = ['pygame']}"
    )
    adopted = with_dockerfile(tmp_path, "RUN pip install -e .[games]", **{"pyproject.toml": project})
    assert "also installs the extra games" in adopted.messages("line-dropped")
