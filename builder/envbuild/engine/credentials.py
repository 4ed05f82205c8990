"""Credentials for private indexes and mirrors. Only the build steps that download get them."""

from urllib.parse import unquote

from requests.utils import get_netrc_auth

from envbuild.core.errors import InputError
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted, without_secrets
from envbuild.profile.schema import Profile
from envbuild.profile.values import split_url
from envbuild.render.mirrors import mirror_list

# The folder in which build steps find the credentials.
SECRETS_FOLDER = "run/secrets"


def build_secrets(profile: Profile, settings: Settings) -> dict[str, str]:
    """Return the files that a download needs, by name: the logins, and the mirrors if a URL holds a token."""
    urls = [*settings.download_urls, *(index.url or index.find_links or "" for index in profile.indexes)]
    secrets = {"netrc": netrc_for(urls)}
    if mirror_list(settings, with_tokens=True) != mirror_list(settings):
        secrets["mirrors"] = mirror_list(settings, with_tokens=True)
    return {name: text for name, text in secrets.items() if text}


def is_private(url: str) -> bool:
    return without_secrets(url) != url or bool(netrc_for([url]))


def netrc_for(urls: list[str]) -> str:
    """Return a netrc for these hosts only. A login comes from the URL, or else from the user's own netrc."""
    lines = {}
    for url in urls:
        parts = split_url(url)
        in_url = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        if login := in_url or get_netrc_auth(url):
            if any(len(word.split()) > 1 or not word.isprintable() for word in login):
                raise InputError(f"the login for {redacted(url)} contains a space", "Use a token instead.")
            password = f" password {login[1]}" if login[1] else ""
            lines[parts.hostname] = f"machine {parts.hostname} login {login[0]}{password}\n"
    return "".join(lines.values())
