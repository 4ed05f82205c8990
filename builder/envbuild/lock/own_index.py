"""Finds the framework's wheel on the framework's own package index, and avoids hashing it more than once."""

import contextlib
import html
from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.versions import v
from envbuild.lock.context import LockContext
from envbuild.lock.links import Link, links_on
from envbuild.lock.uv import Place
from envbuild.machine import network
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.machine.urls import without_login
from envbuild.plan.frameworks.base import OwnIndex


@dataclass(frozen=True)
class OwnWheels:
    """The files of the planned release that suit the plan's Python and processor."""

    index: OwnIndex
    links: list[Link]

    def page_with_hashes(self, context: LockContext, folder: Path) -> Place | None:
        """Write a page that lists the files with their hashes. Return None if the index has them all.

        If a wheel has no hash, uv downloads it completely on every run, and these wheels take gigabytes.
        """
        links = self.links
        if all(link.sha256 for link in links):
            return None
        previous = context.previous_of_same_plan.packages if context.previous_of_same_plan else []
        hashes = {(wheel.name, wheel.version): wheel.sha256 for wheel in previous}
        locked = hashes.get((self.index.package, self.index.version), [])
        if len(locked) == len(links) == 1:
            links = [replace(links[0], sha256=locked[0])]
        anchors = [
            f'<a href="{html.escape(link.url)}#sha256={link.sha256 or _sha256(link, context)}">'
            f"{html.escape(link.file_name)}</a>"
            for link in links
        ]
        page = folder / f"{self.index.package}.html"
        page.write_text("\n".join(anchors), "utf-8")
        return Place(page.as_uri(), is_flat=True)


def reach(index: OwnIndex, settings: Settings) -> OwnWheels | None:
    """Return the planned release's wheels, or None if the index or the host of its files is unreachable."""
    page = settings.mirrored(index.page)
    if not network.is_reachable(page, settings):
        return None
    links = [
        link
        for link in links_on(page, network.page(page, settings))
        if link.wheel_version(index.package, index.stack.python, index.stack.platform) == v(index.version)
    ]
    if links and not network.is_reachable(links[0].url, settings):
        return None
    return OwnWheels(index, links)


def _sha256(link: Link, context: LockContext) -> str:
    """Return the file's hash. A released file never changes, so the hash is cached by URL."""
    record = cache_entry("metadata", digest(without_login(link.url)))
    with contextlib.suppress(OSError):
        return record.read_text("ascii")
    context.progress.step(f"Downloading {link.file_name} to record its hash")
    sha256 = network.download(link.url, context.settings)
    write_text(record, sha256)
    return sha256
