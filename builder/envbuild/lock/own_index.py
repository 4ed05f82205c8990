"""Finds the framework's wheel on its own index, and makes sure that it is hashed only once."""

import contextlib
import html
from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.progress import Progress
from envbuild.core.versions import v
from envbuild.lock.links import Link, links_on
from envbuild.lock.model import Wheel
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

    def page_with_hashes(
        self, earlier: list[Wheel], folder: Path, settings: Settings, progress: Progress
    ) -> Place | None:
        """Write a page that lists the files with their hashes. Return None if the index has them all.

        uv downloads a wheel without a hash whole in every solve, and these are gigabytes.
        """
        if all(link.sha256 for link in self.links):
            return None
        locked = next(
            (
                wheel.sha256
                for wheel in earlier
                if (wheel.name, wheel.version) == (self.index.package, self.index.version)
            ),
            [],
        )
        links = self.links
        if len(locked) == len(links) == 1:
            links = [replace(links[0], sha256=locked[0])]
        anchors = [
            f'<a href="{html.escape(link.url)}#sha256={link.sha256 or _sha256(link, settings, progress)}">'
            f"{html.escape(link.file_name)}</a>"
            for link in links
        ]
        page = folder / f"{self.index.package}.html"
        page.write_text("\n".join(anchors), "utf-8")
        return Place(page.as_uri(), is_flat=True)


def reach(index: OwnIndex, settings: Settings) -> OwnWheels | None:
    """Return None if the index is unreachable. Its files may be on another host than its pages."""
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


def _sha256(link: Link, settings: Settings, progress: Progress) -> str:
    """A released file never changes, so its hash is cached by URL."""
    record = cache_entry("metadata", digest(without_login(link.url)))
    with contextlib.suppress(OSError):
        return record.read_text("ascii")
    progress.step(f"Downloading {link.file_name} to record its hash")
    sha256 = network.download(link.url, settings)
    write_text(record, sha256)
    return sha256
