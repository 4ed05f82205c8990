import pytest

from envbuild.core.errors import InputError
from envbuild.machine.settings import USUAL_VARIABLES, Settings, load_settings


def test_flag_then_variable_then_config_then_the_usual_variable(write, monkeypatch):
    for name in (*USUAL_VARIABLES["index_url"], "ENVBUILD_INDEX_URL"):
        monkeypatch.delenv(name, raising=False)
    assert load_settings({}).index_url is None
    monkeypatch.setenv("PIP_INDEX_URL", "https://usual.example.org/")
    assert load_settings({}).index_url == "https://usual.example.org"
    monkeypatch.setenv("ENVBUILD_CONFIG", str(write("config.yaml", "index_url: https://config.example.org")))
    assert load_settings({}).index_url == "https://config.example.org"
    monkeypatch.setenv("ENVBUILD_INDEX_URL", "https://variable.example.org")
    assert load_settings({}).index_url == "https://variable.example.org"
    assert load_settings({"index_url": "https://flag.example.org"}).index_url == "https://flag.example.org"


def test_a_bad_setting_names_where_it_came_from(write, monkeypatch):
    with pytest.raises(InputError, match="--ca-bundle: there is no file"):
        load_settings({"ca_bundle": "missing.pem"})
    monkeypatch.setenv("ENVBUILD_PROXY", "proxy:3128")
    with pytest.raises(InputError, match="ENVBUILD_PROXY: "):
        load_settings({})
    monkeypatch.setenv("ENVBUILD_CONFIG", str(write("config.yaml", "\nbase_miror: x")))
    with pytest.raises(InputError, match=r"config.yaml:2: unknown key"):
        load_settings({})


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("nvidia/cuda:1", "mirror.example.org/hub/nvidia/cuda:1"),
        ("ubuntu:22.04", "mirror.example.org/hub/library/ubuntu:22.04"),
        ("lab.example.org/cuda:1", "lab.example.org/cuda:1"),
        ("localhost:5000/cuda", "localhost:5000/cuda"),
    ],
)
def test_the_base_mirror_stands_for_docker_hub_alone(reference, expected):
    assert Settings(base_mirror="mirror.example.org/hub/").image(reference) == expected
