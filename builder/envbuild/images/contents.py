"""Asks a built image for its packages, to write its bill of materials."""

from pydantic import ValidationError

from envbuild.core.errors import OutsideError
from envbuild.engine.protocols import Job
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.export.sbom import Code, Inventory, sbom
from envbuild.images.labels import LICENCE_LABEL, REVISION_LABEL, URL_LABEL
from envbuild.render.support_files import PROBE


def image_sbom(environment: Environment, local_name: str, name: str, tools: Tools) -> str:
    """Return the SBOM of the local image `local_name`. The SBOM refers to the image as `name`."""
    platform = environment.lock.platform
    labels = tools.engine.images.ensure(local_name, platform, tools.progress).labels
    tools.progress.step(f"Listing the packages in {local_name}")
    command = ["/opt/python/bin/python", "-I", "-c", (PROBE / "inventory.py").read_text("utf-8")]
    result = tools.engine.runner.run(Job(local_name, platform, command))
    try:
        inventory = Inventory.model_validate_json(result.stdout.strip().rpartition("\n")[2])
    except ValidationError as error:
        fix = "Check that envbuild built the image, and that this machine can run it."
        output = result.stderr.strip().rpartition("\n")[2]
        raise OutsideError(f"cannot list the packages in {local_name}:", fix, tool_output=output) from error
    code = Code(*(labels.get(label, "") for label in (URL_LABEL, REVISION_LABEL, LICENCE_LABEL)))
    return sbom(name, environment.profile, environment.lock, inventory, code)
