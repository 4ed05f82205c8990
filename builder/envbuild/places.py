"""Where things are on this machine."""

import os
import shutil
from pathlib import Path

import platformdirs


def config_file() -> Path:
    return Path(
        os.environ.get("ENVBUILD_CONFIG") or platformdirs.user_config_path("envbuild") / "config.yaml"
    )


def nvidia_smi() -> str | None:
    return shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path="/usr/lib/wsl/lib")


def cache_folder() -> Path:
    return Path(os.environ.get("ENVBUILD_CACHE_DIR") or platformdirs.user_cache_path("envbuild")).absolute()
