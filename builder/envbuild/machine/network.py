"""The one HTTP client. It uses the machine's certificates, proxy and logins, and retries passing failures."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import requests
import urllib3
from requests.adapters import HTTPAdapter

from envbuild.core.errors import OutsideError
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted, without_login

TIME_LIMIT_S = 60
NETWORK_FIX = "Check the network, and the mirror, proxy and CA bundle settings (docs/settings.md)."


class _Retry(urllib3.Retry):
    """Retries a dropped connection but not a timeout, which has already cost the whole time limit."""

    def increment(self, *arguments: Any, **options: Any) -> "_Retry":
        if isinstance(error := options.get("error"), urllib3.exceptions.ReadTimeoutError):
            raise error
        return super().increment(*arguments, **options)


# It waits 0, 0.5 and 1 seconds, or as long as the server asks. A host that cannot be reached is tried once.
_RETRY = _Retry(
    total=3,
    connect=0,
    other=0,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=0.25,
    retry_after_max=20,
    raise_on_status=False,
)


class Session(requests.Session):
    """Passes the settings with each request, since the environment would outrank a session's own."""

    def __init__(self, settings: Settings, time_limit_s: float = TIME_LIMIT_S) -> None:
        super().__init__()
        self._settings = settings
        self._time_limit_s = time_limit_s
        for scheme in ("http://", "https://"):
            self.mount(scheme, HTTPAdapter(max_retries=_RETRY))

    def request(self, method: str | bytes, url: str | bytes, **options: Any) -> requests.Response:  # type: ignore[override]
        settings = self._settings
        options["timeout"] = self._time_limit_s
        if settings.ca_bundle:
            options["verify"] = str(settings.ca_bundle)
        no_proxy = settings.proxy_variables().get("no_proxy")
        if settings.proxy and not requests.utils.should_bypass_proxies(str(url), no_proxy):
            options["proxies"] = {"http": settings.proxy, "https": settings.proxy}
        # uv and the index client name a private index's files without the login that its URL has.
        private = [known for known in settings.urls_with_login if _origin(known) == _origin(str(url))]
        if private:
            options["auth"] = requests.utils.get_auth_from_url(private[0])
        return super().request(method, url, **options)


def is_reachable(url: str, settings: Settings) -> bool:
    """A 404 is an answer too: the resolver then says what is missing."""
    try:
        with _get(url, settings, time_limit_s=15) as response:
            return response.ok or response.status_code == 404
    except requests.RequestException:
        return False


def exists(url: str, settings: Settings) -> bool:
    with _answer(url, settings) as response:
        return response.ok


def page(url: str, settings: Settings) -> str:
    """Empty where there is no such page."""
    with _answer(url, settings) as response:
        return response.text if response.ok else ""


@contextmanager
def _answer(url: str, settings: Settings) -> Iterator[requests.Response]:
    try:
        with _get(url, settings, time_limit_s=15) as response:
            # Cloud storage answers 403 for what it does not have.
            if response.status_code not in (403, 404):
                response.raise_for_status()
            yield response
    except requests.RequestException as error:
        raise OutsideError(redacted(f"cannot read {url}: {error}"), NETWORK_FIX) from error


def download(url: str, settings: Settings, into: BinaryIO | None = None) -> str:
    """Returns the sha256 of what came."""
    digest = hashlib.sha256()
    try:
        with _get(url, settings, TIME_LIMIT_S) as response:
            response.raise_for_status()
            for chunk in response.iter_content(2**20):
                digest.update(chunk)
                if into:
                    into.write(chunk)
    except requests.RequestException as error:
        raise OutsideError(redacted(f"cannot download {url}: {error}"), NETWORK_FIX) from error
    return digest.hexdigest()


@contextmanager
def _get(url: str, settings: Settings, time_limit_s: int) -> Iterator[requests.Response]:
    with Session(settings, time_limit_s) as session, session.get(url, stream=True) as response:
        yield response


def _origin(url: str) -> list[str]:
    return without_login(url).split("/")[:3]
