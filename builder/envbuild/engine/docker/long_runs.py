"""Finds, enters and stops the containers that `run` started, which it recognises by their labels."""

import contextlib
from collections.abc import Iterator
from typing import Any

import docker

from envbuild.engine.docker.client import Client, translated
from envbuild.engine.protocols import Container
from envbuild.engine.run_command import RUN_LABEL, own_runs_label


class DockerContainers:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._api = client.api

    def all(self) -> list[Container]:
        with translated("listing containers"):
            listed = self._api.containers(all=True, filters={"label": own_runs_label()})
        return [_container_from(container) for container in listed]

    def exit_status(self, container: Container) -> int | None:
        with translated(f"asking about {container.name}"), contextlib.suppress(docker.errors.NotFound):
            state = self._api.inspect_container(container.id)["State"]
            return None if state["Running"] else int(state["ExitCode"])
        return None

    def is_taken(self, name: str) -> bool:
        with translated("listing containers"):
            matches = self._api.containers(all=True, filters={"name": name})
        return any(f"/{name}" in container["Names"] for container in matches)

    def log(self, container: Container) -> Iterator[bytes]:
        with translated(f"reading the log of {container.name}"):
            yield from self._api.logs(container.id, stream=True, follow=False)

    def stop(self, container: Container, patience_s: int) -> None:
        # A container that was not detached removes itself as it ends.
        with translated(f"stopping {container.name}"), contextlib.suppress(docker.errors.NotFound):
            self._api.stop(container.id, timeout=patience_s)

    def remove(self, container: Container) -> None:
        with translated(f"removing {container.name}"), contextlib.suppress(docker.errors.NotFound):
            if not self._api.inspect_container(container.id)["HostConfig"]["AutoRemove"]:
                self._api.remove_container(container.id, v=True)

    def logs_command(self, container: Container, follow: bool, tail: int | None) -> list[str]:
        flags = [*(["--follow"] if follow else []), *([] if tail is None else ["--tail", str(tail)])]
        return [self._client.program, "logs", *flags, container.id]

    def exec_command(self, container: Container, command: tuple[str, ...], terminal: bool) -> list[str]:
        flags = ["--interactive", *(["--tty"] if terminal else [])]
        return [self._client.program, "exec", *flags, container.id, *command]


def _container_from(listed: dict[str, Any]) -> Container:
    published = (port for port in listed.get("Ports") or [] if port.get("PublicPort"))
    return Container(
        id=listed["Id"],
        name=listed["Names"][0].removeprefix("/"),
        profile=listed["Labels"].get(RUN_LABEL, ""),
        command=listed["Command"],
        is_running=listed["State"] in ("running", "paused", "restarting"),
        status=listed["Status"] or listed["State"],
        ports=tuple(sorted(f"{port.get('IP', '')}:{port['PublicPort']}" for port in published)),
    )
