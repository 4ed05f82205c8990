"""Passes this machine's mirrors to a build's steps, in a way that leaves no trace in the image."""

from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX, Settings
from envbuild.machine.urls import without_login, without_secrets

# Docker records all build arguments in the image's history except proxy variables. The mirrors are therefore passed in
# FTP_PROXY, which no step needs as a proxy.
VARIABLE = "FTP_PROXY"


def mirror_list(settings: Settings, with_tokens: bool = False) -> str:
    """Return the NAME=URL pairs that the `online` script reads, without logins. Return "" if there is no mirror."""
    mirrors = {
        "index": settings.index_url,
        "conda": settings.conda_mirror,
        "prebuilt": settings.wheel_mirror,
        JAX_INDEX: settings.jax_index,
        TORCH_INDEX: settings.torch_index,
    }
    strip = without_login if with_tokens else without_secrets
    pairs = [f"{name}={strip(url)}" for name, url in mirrors.items() if url and url != name]
    if settings.index_url:
        # Give third-party build code the index without its token. With no index, it would seek private names on PyPI.
        pairs.append(f"public-index={without_secrets(settings.index_url)}")
    return " ".join(["envbuild", *pairs]) if pairs else ""


def mirror_variables(settings: Settings, with_tokens: bool = False) -> dict[str, str]:
    listed = mirror_list(settings, with_tokens)
    return {VARIABLE: listed} if listed else {}


def download_variables(settings: Settings, with_tokens: bool = False) -> dict[str, str]:
    return settings.proxy_variables() | mirror_variables(settings, with_tokens)
