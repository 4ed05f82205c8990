"""Queries the package index, and caches its answers."""

import contextlib
import datetime
import hashlib
import io
import json
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar, cast

import pypi_simple
from packaging.version import InvalidVersion, Version

from envbuild.core.errors import OutsideError
from envbuild.index.modules import WheelModules
from envbuild.index.remote_file import RemoteFile
from envbuild.index.source_archive import as_wheel
from envbuild.machine.network import NETWORK_FIX, Session
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted, without_login

# Cached lists of releases expire, since new releases appear. Answers about a wheel never expire.
LISTING_MAX_AGE_S = 24 * 3600
READ_AHEAD_BYTES = 2**18

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Release:
    version: str
    # The upload date in ISO format. Not every index gives it.
    uploaded: str | None
    # The file names of all wheels, and the URL of the one to read. Without wheels, the URL is the sdist's.
    wheels: list[str]
    url: str | None

    @property
    def day(self) -> datetime.date | None:
        return datetime.date.fromisoformat(self.uploaded) if self.uploaded else None


class Index:
    """A client for the package index. Its methods raise OutsideError if the index cannot be read."""

    def __init__(self, settings: Settings) -> None:
        self._url = settings.index_url or pypi_simple.PYPI_SIMPLE_ENDPOINT
        self._session = Session(settings)

    def releases(self, name: str) -> list[Release]:
        """Return the final releases that were not yanked, oldest first. An unknown name has none."""
        rows = self._cached(["listing", name], lambda: self._listing(name), LISTING_MAX_AGE_S)
        return [Release(**row) for row in rows]

    def modules(self, name: str) -> list[str]:
        """Return the top-level modules in the newest wheel of a distribution."""
        newest = next((release for release in reversed(self.releases(name)) if release.wheels), None)
        return self.ask(newest, "modules", lambda wheel: wheel.top_level) if newest else []

    def ask(self, release: Release, question: str, read: Callable[[WheelModules], Answer]) -> Answer:
        """Return what `read` finds in a release's wheel. `question` is the key of the answer in the cache."""

        def answer() -> Answer:
            with self.opened(release) as archive:
                return read(WheelModules(archive))

        return self._cached([question, *(release.wheels or [release.url or ""])], answer)

    @contextlib.contextmanager
    def opened(self, release: Release, read_ahead: int = READ_AHEAD_BYTES) -> Iterator[zipfile.ZipFile]:
        """Open a release's wheel. Only the parts that are read are downloaded."""
        assert release.url, "the release has no file that can be read"
        with self._reading(release.url):
            file = io.BufferedReader(RemoteFile(self._session, release.url), read_ahead)
            with zipfile.ZipFile(file) if release.wheels else as_wheel(file) as archive:
                yield archive

    def _listing(self, name: str) -> list[dict[str, Any]]:
        with self._reading(self._url):
            try:
                page = pypi_simple.PyPISimple(self._url, session=self._session).get_project_page(name)
            except pypi_simple.NoSuchProjectError:
                return []
        files: dict[Version, list[pypi_simple.DistributionPackage]] = {}
        for file in page.packages:
            with contextlib.suppress(InvalidVersion):
                version = Version(file.version or "")
                if not (file.is_yanked or version.is_prerelease):
                    files.setdefault(version, []).append(file)
        return [asdict(_release(version, files[version])) for version in sorted(files)]

    @contextlib.contextmanager
    def _reading(self, url: str) -> Iterator[None]:
        unreadable = (pypi_simple.UnsupportedContentTypeError, pypi_simple.UnsupportedRepoVersionError)
        try:
            yield
        except (OSError, ValueError, zipfile.BadZipFile, zlib.error, *unreadable) as error:
            problem = redacted(f"cannot read {url}")
            raise OutsideError(problem, NETWORK_FIX, tool_output=redacted(str(error))) from error

    def _cached(self, key: list[str], find: Callable[[], Answer], max_age_s: float = float("inf")) -> Answer:
        name = hashlib.sha256(json.dumps([without_login(self._url), *key]).encode()).hexdigest()[:32]
        path = cache_entry("index", name)
        # Errors in reading or writing the cache are ignored, since the index can be asked again.
        with contextlib.suppress(OSError, ValueError):
            if time.time() - path.stat().st_mtime < max_age_s:
                return cast(Answer, json.loads(path.read_bytes()))
        answer = find()
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
                json.dump(answer, file)
            Path(file.name).replace(path)
        return answer


def _release(version: Version, files: list[pypi_simple.DistributionPackage]) -> Release:
    wheels = [file for file in files if file.package_type == "wheel"]
    dates = [file.upload_time.date().isoformat() for file in files if file.upload_time]
    sources = (file for file in files if file.filename.endswith(".tar.gz"))
    best = min(wheels, key=_least_suited_last, default=next(sources, None))
    url = without_login(best.url) if best else None
    return Release(str(version), min(dates, default=None), sorted(file.filename for file in wheels), url)


def _least_suited_last(wheel: pypi_simple.DistributionPackage) -> tuple[bool, bool, bool]:
    name = wheel.filename
    return "-py2-" in name or "-cp27-" in name, not ("linux" in name or "-any." in name), "x86_64" not in name
