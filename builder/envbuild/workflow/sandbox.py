"""A container with the image's Python, in which the resolver may run packages' setup scripts."""

from dataclasses import dataclass
from pathlib import Path

from envbuild.credentials import SECRET, download_urls, netrc_for
from envbuild.engine.protocols import Engine, Job
from envbuild.errors import OutsideError
from envbuild.lock.model import Lock
from envbuild.lock.uv import OUTPUT
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.recipe import resolver_recipe, tag_for
from envbuild.workflow.making import make_image
from envbuild.workflow.tools import Tools

_FOLDER = "/opt/envbuild/resolve"
_RESOLVE = (
    f'/opt/envbuild/bootstrap/online uv "$@" --python /opt/python/bin/python >/dev/null && cat {OUTPUT}'
)


@dataclass(frozen=True)
class Sandbox:
    """Touches the engine only when it is used."""

    profile: Profile
    base_image: str
    tools: Tools

    def resolve(self, draft: Lock, arguments: list[str], folder: Path) -> tuple[int, str]:
        engine, settings, image = self._engine(), self.tools.settings, self._image(draft)
        self.tools.progress.step("Resolving in a container, since a package has no wheel")
        files = Context()
        files.add_folder(_FOLDER.lstrip("/"), folder)
        # The container is removed afterwards, and never becomes a layer.
        files.add_text(SECRET, netrc_for(download_urls(self.profile, settings)))
        job = Job(
            image,
            draft.platform,
            ["/bin/sh", "-c", _RESOLVE, "resolve", *arguments],
            network=settings.build_network,
            env=settings.proxy_variables(),
            workdir=_FOLDER,
            files=files,
        )
        ended = engine.runner.run(job)
        if ended.status == 0:
            (folder / OUTPUT).write_text(ended.stdout, "utf-8")
        return ended.status, ended.stderr

    def _engine(self) -> Engine:
        try:
            return self.tools.engine
        except OutsideError as error:
            error.problem = (
                f"a package has no wheel, and its setup code is run only in a container, but {error.problem}"
            )
            raise

    def _image(self, draft: Lock) -> str:
        """Its layers are the first of the image itself, which will find them in the cache."""
        lock = draft.model_copy(
            update={"plan": draft.plan.model_copy(update={"base_image": self.base_image})}
        )
        recipe = resolver_recipe(self.profile, lock)
        tag = tag_for("resolver", [self.base_image, repr(recipe.steps), repr(lock.conda)])
        # Built each time, from the engine's cache, since it holds this machine's mirrors and certificates.
        make_image(tag, recipe, Context(), self.profile, self.tools, {})
        return tag
