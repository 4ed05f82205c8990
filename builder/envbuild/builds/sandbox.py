"""Runs a package's setup script in a container with the image's Python, to learn its requirements."""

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
from envbuild.render.mirrors import download_variables
from envbuild.render.recipe import resolver_recipe, tag_for
from envbuild.render.support_files import support_files

_LAST_LINES = 20


@dataclass(frozen=True)
class Sandbox:
    """The container for setup scripts. It connects to the engine only when a script must run."""

    profile: Profile
    base_image: str
    tools: Tools

    def describe(self, lock: Lock, source: Source, tools: list[Wheel] | None) -> Description:
        engine = self._engine()
        settings = self.tools.settings
        image = self._image(lock)
        package = source.package
        tree = source.files.tree
        subject = source.path or (package.git.url if package.git else package.name)
        self.tools.progress.step(f"Running the setup script of {subject} in a container")
        folder = FOLDER.lstrip("/")
        files = Context({f"{folder}/source/{name}": entry for name, entry in tree.entries.items()})
        add_build_files(
            files, folder, lock, self.profile, package.name, tree.project, source.env, tools or []
        )
        # Installing the tools may need credentials. They do not leak, since this container is never saved as an image.
        for name, text in build_secrets(self.profile, settings).items():
            files.add_text(f"{SECRETS_FOLDER}/{name}", text)
        command = ["/opt/envbuild/bootstrap/online", "python", f"{FOLDER}/build_source.py"]
        command.append("describe-isolated" if tools is None else "describe")
        env = download_variables(settings)
        job = Job(
            image, lock.platform, command, network=settings.build_network, env=env, files=files, writable=True
        )
        result = engine.runner.run(job, self.tools.progress.output)
        if result.status:
            raise OutsideError(
                f"{subject} has no wheel, and its setup script failed:",
                "Pin a release that has a wheel, or list the system packages that it needs under `apt`.",
                tool_output="\n".join(result.stderr.strip().splitlines()[-_LAST_LINES:]),
            )
        return from_metadata(result.stdout)

    def _engine(self) -> Engine:
        try:
            return self.tools.engine
        except OutsideError as error:
            reason = "a package has no wheel, and its setup code is run only in a container"
            error.problem = f"{reason}, but {error.problem}"
            raise

    def _image(self, draft: Lock) -> str:
        """Return the tag of the image to run setup scripts in, and build that image if it is missing.

        Most scripts run in a small image with only Python. A script that needs the framework runs in an image with
        the first layers of the profile's image.
        """
        base = self.base_image
        fits_plain_base = not draft.wheels and v(draft.plan.glibc) <= v(catalog.glibc(PLAIN_BASE))
        if catalog.image_tag(base) and fits_plain_base:
            base = PLAIN_BASE
        lock = draft.model_copy(update={"plan": draft.plan.model_copy(update={"base_image": base})})
        recipe = resolver_recipe(self.profile, lock)
        settings = self.tools.settings
        # The image holds this machine's certificates too.
        files = support_files(recipe, channel_url(Settings()))
        files.entries["ca.pem"] = settings.ca_bundle.read_bytes() if settings.ca_bundle else b""
        tag = tag_for("resolver", [settings.image(base), repr(recipe.steps), files.digest()])
        if not self.tools.engine.images.find(tag):
            make_image(tag, recipe, Context(), self.profile, self.tools, {})
        return tag
