"""Tells a build's steps this machine's mirrors, in a way that leaves no trace in the image."""

import re

from envbuild.settings import JAX_INDEX, TORCH_INDEX, Settings
from envbuild.urls import redacted, without_login

# Docker records every build argument in the image's history, except the proxies'. No step uses this proxy.
VARIABLE = "FTP_PROXY"
# A part of a path that reads like a token: digits among letters, or too long to be a word.
_TOKEN = re.compile(r"(?=.{10}).*[A-Za-z]\d+[A-Za-z]|.*[A-Za-z\d]{16}")


def mirror_list(settings: Settings, with_tokens: bool = False) -> str:
    """Return the NAME=URL words that `online` reads, or nothing without a mirror. No URL has its login."""
    mirrors = {
        "index": settings.index_url,
        "conda": settings.conda_mirror,
        "makers": settings.wheel_mirror,
        JAX_INDEX: settings.jax_index,
        TORCH_INDEX: settings.torch_index,
    }
    shown = without_login if with_tokens else public_url
    words = [f"{name}={shown(url)}" for name, url in mirrors.items() if url and url != name]
    if settings.index_url:
        words.append(f"public-index={public_url(settings.index_url)}")
    return " ".join(["envbuild", *words]) if words else ""


def mirror_variables(settings: Settings, with_tokens: bool = False) -> dict[str, str]:
    listed = mirror_list(settings, with_tokens)
    return {VARIABLE: listed} if listed else {}


def public_url(url: str) -> str:
    """Return the URL as a stranger's code may see it.

    A token is starred rather than the index left out, or a private name would be fetched from the public index.
    """
    parts = redacted(without_login(url)).split("/")
    return "/".join([*parts[:3], *("***" if _TOKEN.match(part) else part for part in parts[3:])])
