"""The links on an index's page, and which of them are wheels for an image."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from urllib.parse import parse_qs, unquote, urldefrag, urlsplit

from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from envbuild.core.platforms import Platform
from envbuild.plan.frameworks.base import python_tags


@dataclass(frozen=True)
class Link:
    url: str
    sha256: str | None = None

    @property
    def file_name(self) -> str:
        return unquote(PurePosixPath(urlsplit(self.url).path).name)

    def wheel_version(self, name: str, python: str, platform: Platform) -> Version | None:
        """Return the file's version if it is a wheel of that package for that Python and platform."""
        try:
            wheel_name, version, _, tags = parse_wheel_filename(self.file_name)
        except InvalidWheelFilename:
            return None
        interpreter, abi = python_tags(python)
        is_compatible = any(
            tag.interpreter in (interpreter, "py3")
            and tag.abi in (abi, "abi3", "none")
            and (tag.platform == "any" or fnmatchcase(tag.platform, f"*linux*{platform.machine}"))
            for tag in tags
        )
        return version if is_compatible and wheel_name == name else None


def links_on(url: str, text: str) -> list[Link]:
    """Return the links in `text`, which is the HTML of the page at `url`."""
    # Imported late, since most commands that load the lock's modules read no page.
    from pypi_simple import RepositoryPage

    parts = (urldefrag(link.url) for link in RepositoryPage.from_html(text, base_url=url).links)
    return [Link(address, parse_qs(fragment).get("sha256", [None])[0]) for address, fragment in parts]
