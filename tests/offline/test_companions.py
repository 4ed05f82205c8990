import pytest
from packaging.requirements import Requirement

from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan.choose import choose
from envbuild.plan.companions import companion_bounds
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import request_from_flags


def bounds(framework, **keys):
    request = request_from_flags(framework, Host(), **keys)
    requirements = map(Requirement, companion_bounds(plan_for(request, choose(request).stack)))
    return {bound.name: bound.specifier for bound in requirements}


@pytest.mark.parametrize(
    ("framework", "companion", "admitted", "refused"),
    [
        ("torch==2.10.0", "torchaudio", "2.10.0 2.10.0+cu126", "2.9.1 2.11.0 2.11.0+cu128 2.11.1"),
        ("torch==2.12.1", "torchaudio", "2.11.0 2.11.1", "2.10.0"),
        ("torch==2.16.0", "torchaudio", "2.11.1", "2.11.0"),
        ("torch==2.0.1", "torchaudio", "2.0.2", "2.0.0 2.0.1 2.1.0"),
        ("torch==1.7.1", "torchaudio", "0.7.2", "0.7.0 0.10.0"),
        ("torch==1.10.0", "torchvision", "0.11.1+cu113", "0.2.2.post3 0.9.1 0.11.2 0.15.0"),
        ("torch==2.16.0", "torchvision", "0.29.2", "0.29.0"),
        ("torch==2.3.1", "torchtext", "0.6.0 0.18.0", "0.12.0 0.17.2"),
        ("torch==2.5.1", "torchtext", "0.4.0 0.6.0", "0.7.0 0.18.0"),
        ("torch==2.8.0", "torchcodec", "0.6.0 0.7.0", "0.5 0.8.1 1.0.0"),
        ("torch==2.1.0", "torchcodec", "", "0.0.3 1.0.0"),
        ("tensorflow==2.14.1", "tf-keras", "2.14.1", "2.15.0"),
        ("tensorflow==2.15.0.post1", "tensorflow-text", "2.15.0", "2.14.0 2.16.1"),
    ],
)
def test_a_companion_is_held_to_the_frameworks_release(framework, companion, admitted, refused):
    offered = [*admitted.split(), *refused.split()]
    assert list(bounds(framework)[companion].filter(offered)) == admitted.split()


def test_every_release_of_torch_has_its_torchvision_and_torchaudio():
    table = FRAMEWORKS["torch"].table
    assert all(list(rows) == sorted(rows, key=v) for rows in table.companions.values())
    for release in table.releases:
        specifiers = bounds(f"torch=={release.version}")
        for name in ("torchvision", "torchaudio"):
            assert list(specifiers[name].filter(table.companions[name])), (release.version, name)


def test_jax_and_nightlies_have_no_bounds():
    assert bounds("jax==0.4.30") == bounds("torch==2.6.0.dev20241101") == {}
