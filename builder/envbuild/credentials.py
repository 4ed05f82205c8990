"""Logins for private indexes and mirrors. They reach a build only as a secret, in the form of a netrc file."""

from urllib.parse import unquote

from requests.utils import get_netrc_auth

from envbuild.errors import InputError
from envbuild.profile.schema import Profile
from envbuild.profile.values import split_url
from envbuild.settings import Settings
from envbuild.urls import redacted

# Where the build's steps look for it.
SECRET = "run/secrets/netrc"


def download_urls(profile: Profile, settings: Settings) -> list[str]:
    return [*settings.download_urls, *(index.url or index.find_links or "" for index in profile.indexes)]


def netrc_for(urls: list[str]) -> str:
    """For these hosts only: from the URL itself, or else from the user's own netrc."""
    lines = {}
    for url in urls:
        parts = split_url(url)
        login = (
            (unquote(parts.username), unquote(parts.password or ""))
            if parts.username
            else get_netrc_auth(url)
        )
        if login and any(len(word.split()) > 1 or not word.isprintable() for word in login):
            raise InputError(f"the login for {redacted(url)} holds a space", "Use a token that has none.")
        if login:
            password = f" password {login[1]}" if login[1] else ""
            lines[parts.hostname] = f"machine {parts.hostname} login {login[0]}{password}\n"
    return "".join(lines.values())
