"""Plain HTTP downloads, with the machine's certificates and proxy."""

import hashlib
from typing import BinaryIO

import requests

from envbuild.errors import OutsideError
from envbuild.settings import Settings
from envbuild.urls import redacted

TIME_LIMIT_S = 60
NETWORK_FIX = "Check the network, and the mirror, proxy and CA bundle settings (docs/settings.md)."


def is_reachable(url: str, settings: Settings) -> bool:
    """A 404 is an answer too: the resolver then says what is missing."""
    try:
        with _get(url, settings, time_limit_s=15) as response:
            return response.ok or response.status_code == 404
    except requests.RequestException:
        return False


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
    return requests.get(
        url,
        stream=True,
        timeout=time_limit_s,
        verify=str(settings.ca_bundle) if settings.ca_bundle else True,
        proxies={"http": settings.proxy, "https": settings.proxy}
        if settings.proxy and not bypassed
        else None,
    )
