"""Where envbuild keeps things on this machine."""

import os
from pathlib import Path

import platformdirs


def config_file() -> Path:
    return Path(
        os.environ.get("ENVBUILD_CONFIG") or platformdirs.user_config_path("envbuild") / "config.yaml"
    )


def cache_folder() -> Path:
    return Path(os.environ.get("ENVBUILD_CACHE_DIR") or platformdirs.user_cache_path("envbuild")).absolute()
