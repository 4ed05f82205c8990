"""Looks on the pages of an extension's makers for a wheel that matches the framework, CUDA and Python."""

import contextlib
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from envbuild import network
from envbuild.catalog import distributions
from envbuild.errors import OutsideError
from envbuild.lock.model import Prebuilt, Wheel
from envbuild.plan.frameworks.base import python_tags
from envbuild.plan.model import Plan
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.versions import minor, v


def find_prebuilt(
    name: str, version: str, plan: Plan, settings: Settings, progress: Progress
) -> Wheel | Prebuilt:
    """The wheel, pinned by hash, or why there is none."""
    record = distributions.named(name).compiling
    if not (record.wheel_page or record.wheel_url) or plan.framework.name != "torch":
        return "not-offered"
    try:
        for url in _candidates(name, version, plan, settings):
            if network.exists(settings.from_makers(url), settings):
                progress.step(f"Hashing the makers' wheel of {name} {version}")
                sha256 = network.download(settings.from_makers(url), settings)
                built = str(parse_wheel_filename(_file_name(url))[1])
                return Wheel(name=name, version=built, url=url, sha256=[sha256], prebuilt=True)
    except OutsideError:
        return "unreachable"
    return "no-match"


def _candidates(name: str, version: str, plan: Plan, settings: Settings) -> Iterator[str]:
    record, (interpreter, abi) = distributions.named(name).compiling, python_tags(plan.python)
    torch, cuda = plan.framework.version, v(plan.cuda) if plan.cuda else None
    words = {
        "version": version,
        "torch": minor(torch),
        "tags": f"{interpreter}-{abi}-linux_{plan.platform.machine}",
    }
    if record.wheel_page:
        page = record.wheel_page.format(cuda=f"cu{cuda.major}{cuda.minor}" if cuda else "cpu", **words)
        links = _Links()
        links.feed(network.page(settings.from_makers(page), settings))
        urls = (urldefrag(urljoin(page, link)).url for link in links.found)
        yield from (url for url in urls if _fits(url, name, version, plan))
    elif record.wheel_url and cuda:
        # PyTorch changed to the C++11 ABI with its builds for CUDA 12.6.
        is_cxx11 = v(torch) >= v("2.7") or plan.framework.build == "cu126"
        for tag in (f"{cuda.major}", f"{cuda.major}{cuda.minor}", *record.wheel_cudas.get(cuda.major, ())):
            url = record.wheel_url.format(cuda=f"cu{tag}", cxx11=str(is_cxx11).upper(), **words)
            yield quote(url, safe=":/")


def _fits(url: str, name: str, version: str, plan: Plan) -> bool:
    with contextlib.suppress(InvalidWheelFilename):
        its_name, its_version, _, tags = parse_wheel_filename(_file_name(url))
        is_for_linux = (
            tag for tag in tags if "linux" in tag.platform and tag.platform.endswith(plan.platform.machine)
        )
        runs = any(tag.interpreter == python_tags(plan.python)[0] for tag in is_for_linux)
        return runs and (its_name, v(its_version.public)) == (name, v(v(version).public))
    return False


def _file_name(url: str) -> str:
    return unquote(PurePosixPath(urlsplit(url).path).name)


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [value for key, value in attrs if (tag, key) == ("a", "href") and value]
