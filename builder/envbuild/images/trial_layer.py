"""Lays the few wheels that a trial changes over an image that is already built, so that the trial needs no build.

The wheels are unpacked on this machine, and mounted as Python's user site, which comes before the image's own
packages. A package that the trial removes stays visible, so a result must be confirmed on the real image.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from envbuild.core.versions import minor
from envbuild.engine.run_command import Mount
from envbuild.environment.model import Environment
from envbuild.lock.model import Wheel
from envbuild.machine.settings import Settings
from envbuild.render.recipe import image_keys

_TARGET = "/.envbuild/trial"
_LOCK_IN_IMAGE = "smoke/lock.yaml"


@dataclass(frozen=True)
class TrialLayer:
    # The environment whose image it lies on.
    base: Environment
    folder: Path

    @property
    def mount(self) -> Mount:
        return Mount(self.folder, _TARGET, read_only=True)

    @property
    def variables(self) -> dict[str, str]:
        return {"PYTHONUSERBASE": _TARGET, "PYTHONNOUSERSITE": ""}


def layer_over(base: Environment, trial: Environment, folder: Path, settings: Settings) -> TrialLayer | None:
    """Unpack into an empty folder the wheels in which the trial differs. Return None if it needs a real build."""
    moved = [wheel for wheel in trial.lock.wheels if base.lock.versions.get(wheel.name) != wheel.version]
    if not moved or not all(map(_is_plain, moved)) or not _differs_only_in_wheels(base, trial):
        return None
    patched = {patch.package for patch in trial.profile.patches}
    if any(wheel.name in patched for wheel in moved):
        return None
    plan = trial.plan
    requirements = "".join(
        f"{wheel.name}=={wheel.version} {' '.join(f'--hash=sha256:{digest}' for digest in wheel.sha256)}\n"
        for wheel in moved
    )
    command = [find_uv_bin(), "pip", "install", "--quiet", "--no-config", "--python", sys.executable]
    # Unpacking a wheel runs none of its code.
    command += ["--only-binary=:all:", "--no-deps", "--require-hashes", "--requirements", "-"]
    command += [
        "--python-version",
        plan.python,
        "--python-platform",
        f"{plan.platform.machine}-manylinux_2_28",
    ]
    command += ["--target", str(folder / f"lib/python{minor(plan.python)}/site-packages")]
    command += ["--default-index", settings.index_url] if settings.index_url else []
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("UV_") or name == "UV_CACHE_DIR"
    }
    result = subprocess.run(
        command,
        input=requirements,
        env=env | settings.network_variables(),
        text=True,
        capture_output=True,
        check=False,
    )
    # The real build reports a failure properly.
    return None if result.returncode else TrialLayer(base, folder)


def _is_plain(wheel: Wheel) -> bool:
    is_elsewhere = wheel.url or wheel.index or wheel.find_links
    return wheel.layer in ("dependencies", "packages") and not (wheel.is_built or is_elsewhere)


def _differs_only_in_wheels(base: Environment, trial: Environment) -> bool:
    def rest(environment: Environment) -> tuple[object, ...]:
        lock = environment.lock
        files = {
            name: entry
            for name, entry in environment.own_files.files.entries.items()
            if name != _LOCK_IN_IMAGE
        }
        checkouts = [wheel.git for wheel in lock.wheels if wheel.git]
        plan = lock.plan.model_dump(exclude={"reasons"})
        return (
            plan,
            lock.conda,
            lock.extensions,
            lock.source,
            checkouts,
            image_keys(environment.profile),
            files,
        )

    return rest(base) == rest(trial)
