"""Passes this machine's mirrors to a build's steps, in a way that leaves no trace in the image."""

from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX, Settings
from envbuild.machine.urls import without_login, without_secrets

# Docker records every build argument in the image's history, except the proxies'. No step uses this proxy.
VARIABLE = "FTP_PROXY"


def mirror_list(settings: Settings, with_tokens: bool = False) -> str:
    """Return the NAME=URL words that `online` reads, or nothing without a mirror. No URL has its login."""
    mirrors = {
        "index": settings.index_url,
        "conda": settings.conda_mirror,
        "prebuilt": settings.wheel_mirror,
        JAX_INDEX: settings.jax_index,
        TORCH_INDEX: settings.torch_index,
    }
    strip = without_login if with_tokens else without_secrets
    words = [f"{name}={strip(url)}" for name, url in mirrors.items() if url and url != name]
    if settings.index_url:
        # Third-party code gets the index without its token. Otherwise it would look up private names on PyPI.
        words.append(f"public-index={without_secrets(settings.index_url)}")
    return " ".join(["envbuild", *words]) if words else ""


def mirror_variables(settings: Settings, with_tokens: bool = False) -> dict[str, str]:
    listed = mirror_list(settings, with_tokens)
    return {VARIABLE: listed} if listed else {}


def download_variables(settings: Settings, with_tokens: bool = False) -> dict[str, str]:
    return settings.proxy_variables() | mirror_variables(settings, with_tokens)
