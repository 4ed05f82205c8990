"""Looks on an extension's download pages for a prebuilt wheel that matches the framework, CUDA and Python."""

from collections.abc import Iterator
from urllib.parse import quote

from packaging.utils import parse_wheel_filename

from envbuild.catalog import distributions
from envbuild.core.errors import OutsideError
from envbuild.core.progress import Progress
from envbuild.core.versions import minor, v
from envbuild.lock.links import Link, links_on
from envbuild.lock.model import Prebuilt, Wheel
from envbuild.machine import network
from envbuild.machine.settings import Settings
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import is_within, python_tags
from envbuild.plan.model import Plan


def find_prebuilt(
    name: str, version: str, plan: Plan, settings: Settings, progress: Progress
) -> Wheel | Prebuilt:
    """Return the wheel, pinned by hash, or the reason why there is none."""
    record = distributions.named(name).compiling
    if not (record.wheel_page or record.wheel_url) or plan.framework.name != "torch":
        return "not-offered"
    if not is_usable(name, version, plan):
        return "no-match"
    try:
        for url in _candidates(name, version, plan, settings):
            if network.exists(settings.prebuilt_url(url), settings):
                progress.step(f"Downloading the prebuilt wheel of {name} {version} to record its hash")
                sha256 = network.download(settings.prebuilt_url(url), settings)
                built = str(parse_wheel_filename(Link(url).file_name)[1])
                return Wheel(name=name, version=built, url=url, sha256=[sha256], prebuilt=True)
    except OutsideError:
        return "unreachable"
    return "no-match"


def _candidates(name: str, version: str, plan: Plan, settings: Settings) -> Iterator[str]:
    record = distributions.named(name).compiling
    cuda = v(plan.cuda) if plan.cuda else None
    tags = "-".join([*python_tags(plan.python), f"linux_{plan.platform.machine}"])
    fields = {"version": version, "torch": minor(plan.framework.version), "tags": tags}
    if record.wheel_page:
        page = record.wheel_page.format(cuda=f"cu{cuda.major}{cuda.minor}" if cuda else "cpu", **fields)
        for link in links_on(page, network.page(settings.prebuilt_url(page), settings)):
            linked = link.wheel_version(name, plan.python, plan.platform)
            if linked and v(linked.public) == v(v(version).public):
                yield link.url
    elif record.wheel_url and cuda:
        for tag in (f"{cuda.major}", f"{cuda.major}{cuda.minor}", *record.wheel_cudas.get(cuda.major, ())):
            url = record.wheel_url.format(cuda=f"cu{tag}", cxx11=str(_has_cxx11_abi(plan)).upper(), **fields)
            yield quote(url, safe=":/")


def is_usable(name: str, version: str, plan: Plan) -> bool:
    """Return False if the release's prebuilt wheels are known not to load with the plan's build."""
    return not any(
        is_within(version, row.releases)
        and is_within(plan.framework.version, row.framework)
        and plan.framework.build in row.builds
        for row in distributions.named(name).compiling.unusable_wheels
    )


def _has_cxx11_abi(plan: Plan) -> bool:
    row = FRAMEWORKS[plan.framework.name].table.cxx11_abi
    return row is not None and (
        v(plan.framework.version) >= v(row.since) or plan.framework.build in row.earlier_builds
    )
