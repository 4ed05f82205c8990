"""Plain HTTP downloads, with the machine's certificates and proxy."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import requests

from envbuild.errors import OutsideError
from envbuild.settings import Settings
from envbuild.urls import redacted, without_login

TIME_LIMIT_S = 60
NETWORK_FIX = "Check the network, and the mirror, proxy and CA bundle settings (docs/settings.md)."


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


def _get(url: str, settings: Settings, time_limit_s: int) -> requests.Response:
    variables = settings.proxy_variables()
    bypassed = requests.utils.should_bypass_proxies(url, variables.get("no_proxy"))
    # uv names a private index's files without the login that its URL has.
    private = (each for each in settings.urls_with_login if _origin(each) == _origin(url))
    return requests.get(
        url,
        auth=next(map(requests.utils.get_auth_from_url, private), None),
        stream=True,
        timeout=time_limit_s,
        verify=str(settings.ca_bundle) if settings.ca_bundle else True,
        proxies={"http": settings.proxy, "https": settings.proxy}
        if settings.proxy and not bypassed
        else None,
    )


def _origin(url: str) -> list[str]:
    return without_login(url).split("/")[:3]
