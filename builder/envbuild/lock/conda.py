"""Solves conda-forge packages with py-rattler, for the image's platform and not the host's."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import rattler
from rattler import exceptions

from envbuild.core.errors import InputError, OutsideError
from envbuild.core.platforms import Platform
from envbuild.lock.model import CondaEnvironment, CondaPackage
from envbuild.machine.network import NETWORK_FIX
from envbuild.machine.places import cache_folder
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted
from envbuild.plan.model import Plan

# Build 0 is the statically linked one, which needs nothing from the base image.
MICROMAMBA = "micromamba 2.9.0 0"
# The oldest uv version that is known to build an image, for each platform.
UV = {Platform.AMD64: "uv>=0.12", Platform.ARM64: "uv>=0.11.7"}


def channel_url(settings: Settings) -> str:
    return settings.conda_mirror or rattler.Channel("conda-forge").base_url.rstrip("/")


def solve(
    specs: list[str],
    plan: Plan,
    settings: Settings,
    keep: CondaEnvironment | None = None,
    pinned: Sequence[rattler.RepoDataRecord] = (),
) -> CondaEnvironment:
    """Solve the specs, and keep the versions in `keep` where possible. `pinned` are the records of a pixi.lock."""
    try:
        with _variables(settings.network_variables()):
            records = asyncio.run(_solve(specs, plan, settings, keep, pinned))
    except (exceptions.SolverError, exceptions.InvalidMatchSpecError) as error:
        names = {record.name.normalized for record in pinned}
        listed = [spec for spec in specs if spec.partition(" ")[0] not in names]
        listed += [f"and {len(pinned)} from the project's lock"] if pinned else []
        raise InputError(
            f"cannot resolve the conda packages {', '.join(listed)} for {plan.platform.conda_subdir}:",
            "Check `python`, `cuda` and `conda` in the profile against the versions that conda-forge has.",
            tool_output="\n".join(line[:200] for line in str(error).strip().splitlines()[:12]),
        ) from error
    except (exceptions.GatewayError, exceptions.FetchRepoDataError) as error:
        raise OutsideError(
            "cannot read the conda-forge channel:", NETWORK_FIX, tool_output=redacted(str(error))
        ) from error
    packages = [CondaPackage(file=_file(record), sha256=(record.sha256 or b"").hex()) for record in records]
    return CondaEnvironment(specs=specs, packages=sorted(packages, key=lambda package: package.name))


async def _solve(
    specs: list[str],
    plan: Plan,
    settings: Settings,
    keep: CondaEnvironment | None,
    pinned: Sequence[rattler.RepoDataRecord],
) -> list[rattler.RepoDataRecord]:
    gateway = rattler.Gateway(cache_folder() / "conda", client=rattler.Client.default_client(timeout=120))
    channels = [rattler.Channel(channel_url(settings))]
    platforms = [rattler.Subdir(plan.platform.conda_subdir), rattler.Subdir("noarch")]
    kept = []
    if keep:
        files = {package.file for package in keep.packages}
        names = [package.name for package in keep.packages]
        available = await gateway.query(channels, platforms, names, recursive=False)
        kept = [record for records in available for record in records if _file(record) in files]
    # Declare a driver that supports every CUDA version, because the planner has already checked the real one.
    system = {"__glibc": plan.glibc, "__unix": "0", "__linux": "4.18", "__cuda": "99"}
    return await rattler.solve(
        channels,
        [rattler.MatchSpec(spec, strict=False) for spec in specs],
        gateway=gateway,
        platforms=platforms,
        locked_packages=kept,
        pinned_packages=list(pinned),
        virtual_packages=[
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in system.items()
        ],
    )


def _file(record: rattler.RepoDataRecord) -> str:
    return f"{record.subdir}/{record.file_name}"


@contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    """Set environment variables temporarily. rattler reads its certificate and proxy settings from them."""
    before = dict(os.environ)
    os.environ.update(values)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
