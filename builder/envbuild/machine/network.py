"""The HTTP client. It uses the machine's certificates, proxy and logins, and retries transient failures."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import requests
import urllib3
from requests.adapters import HTTPAdapter

from envbuild.core.errors import OutsideError
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted, without_login

TIME_LIMIT_S = 60
NETWORK_FIX = "Check the network, and the mirror, proxy and CA bundle settings (docs/reference.md)."
# Cloud storage answers 403 for a file that it does not have.
_NOT_FOUND = (403, 404)


class _Retry(urllib3.Retry):
    """Retries a dropped connection but not a timeout, which has already cost the whole time limit."""

    def increment(self, *arguments: Any, **options: Any) -> "_Retry":
        if isinstance(error := options.get("error"), urllib3.exceptions.ReadTimeoutError):
            raise error
        return super().increment(*arguments, **options)


# Retries wait 0, 0.5 and 1 seconds, or as long as the server asks. An unreachable host is not retried.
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
    """Passes the settings with each request, because environment variables override a session's defaults."""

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
        # File URLs from a private index lack the login that the index's own URL has, so add that login here.
        private = [known for known in settings.urls_with_login if _origin(known) == _origin(str(url))]
        if private:
            options["auth"] = requests.utils.get_auth_from_url(private[0])
        return super().request(method, url, **options)


def is_reachable(url: str, settings: Settings) -> bool:
    """Return whether the server answers. A 404 counts, because the resolver then reports what is missing."""
    with suppress(OutsideError), _get(url, settings, allowed_errors=(404,)):
        return True
    return False


def exists(url: str, settings: Settings) -> bool:
    with _get(url, settings, _NOT_FOUND) as response:
        return response.ok


def page(url: str, settings: Settings) -> str:
    """Return the page's text, or an empty string if there is no such page."""
    with _get(url, settings, _NOT_FOUND) as response:
        return response.text if response.ok else ""


def download(url: str, settings: Settings, into: BinaryIO | None = None) -> str:
    """Download a file, and return its sha256."""
    digest = hashlib.sha256()
    with _get(url, settings, time_limit_s=TIME_LIMIT_S) as response:
        for chunk in response.iter_content(2**20):
            digest.update(chunk)
            if into:
                into.write(chunk)
    return digest.hexdigest()


@contextmanager
def _get(
    url: str, settings: Settings, allowed_errors: tuple[int, ...] = (), time_limit_s: int = 15
) -> Iterator[requests.Response]:
    try:
        with Session(settings, time_limit_s) as session, session.get(url, stream=True) as response:
            if response.status_code not in allowed_errors:
                response.raise_for_status()
            yield response
    except requests.RequestException as error:
        raise OutsideError(redacted(f"cannot download {url}: {error}"), NETWORK_FIX) from error


def _origin(url: str) -> list[str]:
    return without_login(url).split("/")[:3]
