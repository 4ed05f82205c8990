"""Registries, archives and secrets."""

import base64
import contextlib
import json
import mmap
import os
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from rig.downloads import conda_programs
from rig.registry import LOGIN, local_registry
from serving import commit, make_sdist, make_wheel, served


@pytest.fixture(scope="module")
def registry(bench):
    with local_registry(needs_login=True) as address:
        yield address


@pytest.fixture
def docker_config(write):
    return lambda config: {"DOCKER_CONFIG": str(write("docker/config.json", json.dumps(config)).parent)}


@pytest.fixture
def logged_in(docker_config):
    return lambda address, login=LOGIN: docker_config(
        {"auths": {address: {"auth": base64.b64encode(login.encode()).decode()}}}
    )


def tags(address, repository):
    answer = requests.get(f"http://{address}/v2/{repository}/tags/list", auth=tuple(LOGIN.split(":")))
    # A tag that is named for a digest lists the documents that are attached to that image.
    return sorted(tag for tag in answer.json().get("tags") or [] if not tag.startswith("sha256-"))


def fetched(address, path):
    kinds = ("oci.image.index.v1", "oci.image.manifest.v1", "docker.distribution.manifest.v2")
    accepted = {"Accept": ", ".join(f"application/vnd.{kind}+json" for kind in kinds)}
    answer = requests.get(
        f"http://{address}/v2/lab/envs/{path}", auth=tuple(LOGIN.split(":")), headers=accepted
    )
    answer.raise_for_status()
    return answer


def attached_sbom(address, digest):
    (referrer,) = fetched(address, f"manifests/{digest.replace(':', '-')}").json()["manifests"]
    (layer,) = fetched(address, f"manifests/{referrer['digest']}").json()["layers"]
    return fetched(address, f"blobs/{layer['digest']}")


@contextlib.contextmanager
def uploading_shared_layers(bench, address):
    """Push the parent profile's image elsewhere in the registry meanwhile. A later push reuses its layers."""
    parent = next(image for image in bench.made if image.startswith("envbuild/small:"))
    bench.api.tag(parent, f"{address}/parent")
    login = dict(zip(("username", "password"), LOGIN.split(":"), strict=True))
    with ThreadPoolExecutor() as pool:
        upload = pool.submit(bench.api.push, f"{address}/parent", auth_config=login)
        yield
    bench.api.remove_image(f"{address}/parent")
    assert "error" not in upload.result()


def test_build_push_remove_pull_smoke(bench, envbuild, small, registry, logged_in, docker_config, tmp_path):
    code = tmp_path / "code"
    commit(code, {"train.py": "print('trained')", "pyproject.toml": "project.license = 'MIT'"})
    subprocess.run(
        ["git", "-C", code, "remote", "add", "origin", "https://me:pw@example.org/a.git"], check=True
    )
    profile = small("env: {SHIPPED: 1}\nsource: {path: code}\ncommand: python train.py")
    at = ("--registry", f"{registry}/lab/envs", "--json")

    def error(command, env):
        return envbuild(command, profile, *at, env=env, status=3).json["error"]

    image = bench.image(profile)
    # This commit changes no file of the image, so the tag stays and the label must follow.
    revision = commit(code, {"other.lock.yaml": ""}, day="2024-01-02")
    # The first push runs the smoke test, which leaves a processor free.
    with uploading_shared_layers(bench, registry):
        assert "has no image" in error("pull", logged_in(registry))["message"]
        assert "docker login" in error("push", logged_in(registry, "tester:wrong"))["fix"]
        assert "credential helper" in error("push", docker_config({"credsStore": "absent"}))["fix"]
    env = logged_in(registry)
    (pushed,) = bench.build(profile, "--push", *at[:2], env=env).json["images"]
    assert tags(registry, "lab/envs") == ["p", f"p-{image.rpartition(':')[2]}"]
    assert len(pushed["pushed"]) == 2
    assert pushed["digest"] == fetched(registry, "manifests/p").headers["Docker-Content-Digest"]
    labels = bench.api.inspect_image(image)["Config"]["Labels"]
    origin = [labels[f"org.opencontainers.image.{key}"] for key in ("source", "revision", "licenses")]
    assert origin == ["https://example.org/a", revision, "MIT"]
    assert str(tmp_path) not in str(labels)

    sbom = attached_sbom(registry, pushed["digest"])
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(sbom.text) is None
    components = {component["name"]: component for component in sbom.json()["components"]}
    needs = {entry["ref"]: entry["dependsOn"] for entry in sbom.json()["dependencies"]}
    for name, dependency in (("bash", "libc6"), ("python", "libsqlite"), ("jax", "numpy")):
        assert components[dependency]["purl"] in needs[components[name]["purl"]]
    # The rig's base has no copyright files, and so no licences for its Debian packages.
    assert [components[name]["licenses"] for name in ("python", "jax")] == [
        [{"expression": "Python-2.0"}],
        [{"expression": "Apache-2.0"}],
    ]

    bench.api.remove_image(image)
    assert envbuild("pull", profile, *at, env=env).json["ref"] == image
    assert envbuild("smoke", profile, "--only", "train-step", "--json").json["verdict"] == "ok"
    bench.api.remove_image(image)
    assert bench.build(profile, "--no-verify", *at[:2], env=env).json["images"][0]["origin"] == "registry"

    # A stranger has neither the image nor the checkout.
    bench.api.remove_image(image)
    bench.made.append(pushed["pinned"])
    stranger = {"cwd": tmp_path / "stranger", "env": env}
    stranger["cwd"].mkdir()
    assert envbuild("run", "--image", pushed["pinned"], "--network", "none", **stranger).out == "trained\n"
    assert envbuild("pull", pushed["pinned"], "--json", **stranger).json["revision"] == revision


def test_an_image_that_fails_is_not_pushed(bench, small, registry, logged_in):
    ran = bench.build(
        small("smoke: {imports: [absent]}"),
        "--push",
        "--registry",
        f"{registry}/bad",
        env=logged_in(registry),
        status=1,
    )
    assert "not-pushed" in ran.causes()
    assert tags(registry, "bad") == []


@contextlib.contextmanager
def dying(address, budget):
    """Passes connections on to a registry, and drops all of them while `budget[0]` bytes are spent."""

    def pump(source, sink):
        with source, sink, contextlib.suppress(OSError):
            while (data := source.recv(2**16)) and budget[0] > 0:
                budget[0] -= len(data)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    def serve():
        with contextlib.suppress(OSError):
            while True:
                client, upstream = listener.accept()[0], socket.create_connection(address.split(":"))
                for ends in ((client, upstream), (upstream, client)):
                    threading.Thread(target=pump, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.slow
def test_a_registry_that_dies_in_mid_push_and_comes_back(bench, envbuild, small, registry, logged_in):
    profile, budget = small(), [2**20]
    bench.image(profile)
    with dying(registry, budget) as address:
        push = ("push", profile, "--registry", f"{address}/cut", "--json")
        assert "cannot push" in envbuild(*push, env=logged_in(address), status=3).json["error"]["message"]
        assert tags(registry, "cut") == []
        budget[0] = 2**40
        envbuild(*push, env=logged_in(address))
    assert len(tags(registry, "cut")) == 2


@pytest.mark.slow
def test_a_private_index_is_a_secret_that_the_saved_image_does_not_hold(
    bench, envbuild, small, write, tmp_path
):
    secret, programs = "s3cr3t-t0ken", conda_programs(["docker-buildx"])
    env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "DOCKER_CONFIG": str(tmp_path / "docker")}
    env["NETRC"] = str(write("netrc", f"machine 127.0.0.1 login me password {secret}\n"))
    make_wheel(tmp_path / "site/labtools", "labtools", "1.0", code="MARK = 'from the private index'")
    make_sdist(
        tmp_path / "site/old",
        "old",
        "1.0",
        {"setup.py": "import setuptools; setuptools.setup(name='old', version='1.0')"},
    )
    with served(tmp_path / "site", login=f"me:{secret}") as url:
        profile = small(f"indexes: [{{url: '{url}', packages: [labtools, old]}}]")
        network = ("--build-network", "host")
        refused = bench.build(profile, "--builder", "sdk", *network, env=env, status=3)
        assert "--builder buildx" in refused.json["error"]["fix"]
        ran = bench.build(profile, "--no-verify", *network, env=env)
    bench.run(ran.json["images"][0]["ref"], "sh", "-c", "uv pip check && f2py -v && python -c 'import jax'")
    envbuild("export", "archive", profile, "-o", "image.tar")
    with (
        (tmp_path / "image.tar").open("rb") as file,
        mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as saved,
    ):
        assert saved.find(b"from the private index") > 0
        assert [
            saved.find(text) for text in (secret.encode(), base64.b64encode(f"me:{secret}".encode()))
        ] == [-1, -1]
    (tmp_path / "image.tar").unlink()
    assert secret not in Path(ran.json["log"]).read_text() + ran.err + (tmp_path / "p.lock.yaml").read_text()
    failing = small("setup: ['seq 100 103; exit 7']")
    message = bench.build(failing, "--builder", "buildx", *network, env=env, status=3).json["error"][
        "message"
    ]
    assert "seq 100 103" in message.splitlines()[0]
    assert "  102\n  103\n" in message
