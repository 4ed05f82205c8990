"""Chooses between the SDK's builder and buildx."""

from envbuild.core.errors import InputError, OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.engine.docker import buildx, classic
from envbuild.engine.docker.client import Client
from envbuild.engine.protocols import BuildRequest
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted


class DockerBuilder:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings

    def build(self, request: BuildRequest, progress: Progress) -> None:
        if command := self._buildx_command(needs_login=bool(request.secrets)):
            return buildx.build(command, request, self._settings, progress)
        if private := self._settings.urls_with_login:
            raise InputError(
                f"{redacted(private[0])} needs a login, which Docker's classic builder would store in the image",
                "Install Docker's buildx plugin and pass `--builder buildx`, which takes it as a secret.",
            )
        return classic.build(self._client, request, self._settings, progress)

    def relabel(self, tag: str, platform: Platform, labels: dict[str, str]) -> None:
        if command := self._buildx_command(needs_login=False):
            return buildx.relabel(command, tag, platform, labels)
        return classic.relabel(self._client, tag, platform, labels)

    def _buildx_command(self, needs_login: bool) -> list[str] | None:
        """Return the start of the buildx command, or None if the SDK should build."""
        if self._settings.builder == "sdk":
            return None
        if self._settings.builder == "buildx":
            if program := buildx.program():
                return [*program, "build"]
            fix = "Install Docker's buildx plugin, or leave out `--builder buildx`."
            raise OutsideError("buildx is not installed", fix)
        # On the containerd store the SDK's builder is slow, and pushes images that Podman refuses.
        is_better = self._client.has_containerd_store or needs_login
        can_serve = not self._client.is_podman and self._settings.build_network in buildx.NETWORKS
        program = buildx.program() if is_better and can_serve else None
        # Select this engine's built-in builder, because the user's current builder may not see the engine's images.
        return [*program, "build", f"--builder={self._client.context}"] if program else None
