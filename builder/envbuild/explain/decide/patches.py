"""The change to the line that uses a removed name, where the records give its replacement."""

import builtins
import re

from envbuild.catalog import distributions
from envbuild.catalog.package_schema import RemovedApi
from envbuild.explain.frames import Frame
from envbuild.remedies import Patch

SOURCE_FOLDER = "/src/"


def patch_for(api: RemovedApi, frame: Frame | None) -> Patch | None:
    changed = _rewritten(frame.code, api) if frame and re.fullmatch(r"[\w.]+", api.use) else None
    if frame is None or changed is None or ".." in frame.path:
        return None
    if frame.package:
        # The build checks that it is installed, so a wrong guess installs nothing.
        package = distributions.likely_provider(frame.package)
        return Patch(changed, file=frame.installed_path, replace=frame.code, package=package)
    if frame.path.startswith(SOURCE_FOLDER) or re.fullmatch(r"\w[\w./-]*\.py", frame.path):
        return Patch(changed, file=frame.path.removeprefix(SOURCE_FOLDER), replace=frame.code)
    return None


def _rewritten(code: str, api: RemovedApi) -> str | None:
    old_module, _, old_name = api.name.rpartition(".")
    new_module, _, new_name = api.use.rpartition(".")
    if code.startswith(f"from {api.name} import "):
        # Within its package a module is renamed. Elsewhere it is rewritten, and has other names.
        is_renamed = new_module.startswith(old_module)
        return code.replace(api.name, api.use, 1) if is_renamed else None
    if code == f"from {old_module} import {old_name}" and new_module and new_name == old_name:
        return f"from {new_module} import {new_name}"
    used = re.search(rf"(?<![\w.])([\w.]+)\.{re.escape(old_name)}\b", code)
    if used is None or code.startswith(("from ", "import ")):
        return None
    if not new_module and hasattr(builtins, new_name):
        written = new_name
    elif api.use.startswith(f"{old_module}."):
        # The module keeps the name that the code has for it, such as np.
        written = used[1] + api.use.removeprefix(old_module)
    elif used[1] == old_module and new_module == old_module.partition(".")[0]:
        written = api.use
    else:
        return None
    return re.sub(rf"(?<![\w.]){re.escape(used[0])}\b", written, code)
