"""A container with the image's Python, for the resolver to build sdists in."""

from functools import cache
from pathlib import Path

from envbuild.credentials import SECRET, download_urls, netrc_for
from envbuild.engine import images
from envbuild.engine.client import Engine
from envbuild.engine.containers import Job, run_job
from envbuild.errors import OutsideError
from envbuild.lock.conda import channel_url
from envbuild.lock.model import Lock
from envbuild.lock.uv import OUTPUT, Sandbox
from envbuild.profile.schema import Profile
from envbuild.progress import Progress
from envbuild.render.context import Context
from envbuild.render.image import python_context
from envbuild.settings import Settings
from envbuild.workflow.materials import add_materials

_FOLDER = "/opt/envbuild/resolve"
_RESOLVE = (
    f'/opt/envbuild/bootstrap/online uv "$@" --python /opt/python/bin/python >/dev/null && cat {OUTPUT}'
)


def sandbox_for(
    profile: Profile, draft: Lock, base_image: str, settings: Settings, progress: Progress
) -> Sandbox:
    """Touches the engine only when it is first used."""

    @cache
    def prepare() -> tuple[Engine, str]:
        try:
            engine = Engine()
        except OutsideError as error:
            reason = "a package has no wheel, and its setup code is run only in a container, but"
            raise OutsideError(f"{reason} {error.message}", error.fix) from error
        lock = draft.model_copy(update={"plan": draft.plan.model_copy(update={"base_image": base_image})})
        context = python_context(
            profile, lock, settings.model_copy(update={"builder": "sdk"}), channel_url(settings)
        )
        add_materials(context, lock, settings, progress)
        images.ensure(engine, settings.image(base_image), progress)
        # Untagged: these are the first layers of the image itself, which will find them in the cache.
        with context.as_tar() as archive:
            return engine, images.build(engine, archive, None, {}, settings, progress)

    def run(arguments: list[str], folder: Path) -> tuple[int, str]:
        engine, image = prepare()
        progress.step("Resolving in a container, since a package has no wheel")
        files = Context()
        files.add_folder(_FOLDER.lstrip("/"), folder, honour_ignore_files=False)
        # The container is removed afterwards, and never becomes a layer.
        files.add_text(SECRET, netrc_for(download_urls(profile, settings)))
        with files.as_tar() as archive:
            job = Job(
                image,
                ["/bin/sh", "-c", _RESOLVE, "resolve", *arguments],
                network=settings.build_network,
                env=settings.proxy_variables(),
                workdir=_FOLDER,
                files=archive,
            )
            ended = run_job(engine, job)
        if ended.status == 0:
            (folder / OUTPUT).write_text(ended.stdout, "utf-8")
        return ended.status, ended.stderr

    return run
