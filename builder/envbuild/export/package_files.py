"""Finds the URLs of a lock's Python packages. A lock holds only their hashes, so that it serves any mirror."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pypi_simple
from packaging import tags
from packaging.utils import parse_sdist_filename, parse_wheel_filename

from envbuild.core.errors import InputError, OutsideError
from envbuild.core.versions import v
from envbuild.lock.links import Link, links_on
from envbuild.lock.model import Wheel
from envbuild.machine import network
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX, Settings
from envbuild.machine.urls import redacted, without_login
from envbuild.plan.frameworks.base import python_tags
from envbuild.plan.model import Plan

_PARALLEL_REQUESTS = 8
_MANYLINUX_ALIASES = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


def locked_files(packages: list[Wheel], plan: Plan, settings: Settings) -> dict[str, list[Link]]:
    """Return the files that have each package's locked hashes, with the one that an installer prefers first."""
    ranks = {tag: rank for rank, tag in enumerate(dict.fromkeys(_supported_tags(plan)))}
    with ThreadPoolExecutor(_PARALLEL_REQUESTS) as pool:
        files = pool.map(lambda package: _files_of(package, ranks, settings), packages)
        return {package.name: links for package, links in zip(packages, files, strict=True)}


def _files_of(package: Wheel, ranks: dict[tags.Tag, int], settings: Settings) -> list[Link]:
    place = package.find_links or package.index or settings.index_url or pypi_simple.PYPI_SIMPLE_ENDPOINT
    listed = {link: _rank(link, package, ranks) for link in _links(package, place, settings)}
    links = sorted(
        (link for link, rank in listed.items() if rank is not None), key=lambda link: listed[link] or 0
    )
    if len(links) == len(package.sha256) == 1 and not links[0].sha256:
        # The page has no hashes, and the only file may be gigabytes. The installer checks it.
        links = [replace(links[0], sha256=package.sha256[0])]
    hashed = (
        Link(_shareable(link.url, settings), link.sha256 or network.download(link.url, settings))
        for link in links
    )
    locked = [link for link in hashed if link.sha256 in package.sha256]
    if not locked:
        raise OutsideError(
            f"{redacted(place)} has no file of {package.name} {package.version} with the locked hash",
            f"Check the index's settings, or run `envbuild lock --upgrade-package {package.name}`.",
        )
    return locked


def _links(package: Wheel, place: str, settings: Settings) -> list[Link]:
    url = settings.mirrored(place)
    if package.find_links:
        return links_on(url, network.page(url, settings))
    unreadable = (pypi_simple.UnsupportedContentTypeError, pypi_simple.UnsupportedRepoVersionError)
    try:
        with network.Session(settings) as session:
            page = pypi_simple.PyPISimple(url, session=session).get_project_page(package.name)
    except pypi_simple.NoSuchProjectError:
        return []
    except (OSError, ValueError, *unreadable) as error:
        problem = redacted(f"cannot list the files of {package.name} on {url}:")
        raise OutsideError(problem, network.NETWORK_FIX, tool_output=redacted(str(error))) from error
    return [Link(file.url, file.digests.get("sha256")) for file in page.packages]


def _rank(link: Link, package: Wheel, ranks: dict[tags.Tag, int]) -> int | None:
    """Return a file's place in an installer's order of preference, or None if the image could not have used it."""
    if package.sdist and link.sha256 in package.sha256:
        return 0
    wanted = package.name, v(package.version or "0")
    with suppress(ValueError):
        if package.sdist:
            return 0 if parse_sdist_filename(link.file_name) == wanted else None
        name, version, _, wheel_tags = parse_wheel_filename(link.file_name)
        if (name, version) == wanted:
            return min((ranks[tag] for tag in wheel_tags if tag in ranks), default=None)
    return None


def _supported_tags(plan: Plan) -> list[tags.Tag]:
    systems: list[str] = []
    for glibc in range(v(plan.glibc).minor, 4, -1):
        systems += filter(None, [f"manylinux_2_{glibc}", _MANYLINUX_ALIASES.get(glibc)])
    platforms = [f"{system}_{plan.platform.machine}" for system in (*systems, "linux")]
    python = v(plan.python).release[:2]
    interpreter, abi = python_tags(plan.python)
    return [
        *tags.cpython_tags(python, [abi], platforms),
        *tags.compatible_tags(python, interpreter, platforms),
    ]


def _shareable(url: str, settings: Settings) -> str:
    """Return the URL without a login, and with a framework's own index in place of its mirror."""
    url = without_login(url)
    for original, mirror in ((JAX_INDEX, settings.jax_index), (TORCH_INDEX, settings.torch_index)):
        if url.startswith(f"{without_login(mirror)}/"):
            return original + url.removeprefix(without_login(mirror))
    if redacted(url) != url:
        fix = "Export it on a machine whose index takes its login from ~/.netrc, or run `envbuild export requirements`."
        raise InputError(f"{redacted(url)} holds a token, which must not be written to a file", fix)
    return url
