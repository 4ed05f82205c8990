"""A container with the image's Python, in which a package's setup script may run to tell its requirements."""

from dataclasses import dataclass

from envbuild import catalog
from envbuild.builds.image import make_image
from envbuild.core.errors import OutsideError
from envbuild.core.versions import v
from envbuild.engine.credentials import SECRETS_FOLDER, build_secrets
from envbuild.engine.protocols import Engine, Job
from envbuild.engine.tools import Tools
from envbuild.lock.built.description import Description, from_metadata
from envbuild.lock.built.sources import Source
from envbuild.lock.conda import channel_url
from envbuild.lock.model import Lock, Wheel
from envbuild.machine.settings import Settings
from envbuild.plan.candidates import PLAIN_BASE
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.extension_files import FOLDER, add_build_files
from envbuild.render.mirrors import mirror_variables
from envbuild.render.recipe import resolver_recipe, tag_for
from envbuild.render.support_files import support_files

_LAST_LINES = 20


@dataclass(frozen=True)
class Sandbox:
    """Touches the engine only when it is used."""

    profile: Profile
    base_image: str
    tools: Tools

    def describe(self, lock: Lock, source: Source, tools: list[Wheel] | None) -> Description:
        engine, settings, image = self._engine(), self.tools.settings, self._image(lock)
        package, tree = source.package, source.files.tree
        subject = source.path or (package.git.url if package.git else package.name)
        self.tools.progress.step(
            f"Running the setup script of {subject} in a container, for its requirements"
        )
        folder = FOLDER.lstrip("/")
        files = Context({f"{folder}/source/{name}": entry for name, entry in tree.entries.items()})
        add_build_files(
            files, folder, lock, self.profile, package.name, tree.project, source.env, tools or []
        )
        # For installing the tools. The container is removed afterwards, and never becomes a layer.
        for name, text in build_secrets(self.profile, settings).items():
            files.add_text(f"{SECRETS_FOLDER}/{name}", text)
        command = ["/opt/envbuild/bootstrap/online", "python", f"{FOLDER}/build_source.py"]
        command.append("describe-isolated" if tools is None else "describe")
        env = settings.proxy_variables() | mirror_variables(settings)
        job = Job(
            image, lock.platform, command, network=settings.build_network, env=env, files=files, writable=True
        )
        ended = engine.runner.run(job, self.tools.progress.output)
        if ended.status:
            raise OutsideError(
                f"{subject} has no wheel, and its setup script failed:",
                "Pin a release that has a wheel, or give it what it lacks with `apt`.",
                tool_output="\n".join(ended.stderr.strip().splitlines()[-_LAST_LINES:]),
            )
        return from_metadata(ended.stdout)

    def _engine(self) -> Engine:
        try:
            return self.tools.engine
        except OutsideError as error:
            reason = "a package has no wheel, and its setup code is run only in a container"
            error.problem = f"{reason}, but {error.problem}"
            raise

    def _image(self, draft: Lock) -> str:
        """One small image for each Python, unless the script needs the framework: then the image's own first layers."""
        base = self.base_image
        if (
            catalog.image_tag(base)
            and not draft.wheels
            and v(draft.plan.glibc) <= v(catalog.glibc(PLAIN_BASE))
        ):
            base = PLAIN_BASE
        lock = draft.model_copy(update={"plan": draft.plan.model_copy(update={"base_image": base})})
        recipe, settings = resolver_recipe(self.profile, lock), self.tools.settings
        # The image holds this machine's certificates too.
        files = support_files(recipe, channel_url(Settings()))
        files.entries["ca.pem"] = settings.ca_bundle.read_bytes() if settings.ca_bundle else b""
        tag = tag_for("resolver", [settings.image(base), repr(recipe.steps), files.digest()])
        if not self.tools.engine.images.find(tag):
            make_image(tag, recipe, Context(), self.profile, self.tools, {})
        return tag
