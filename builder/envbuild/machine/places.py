"""Where things are on this machine."""

import os
import re
import shutil
from pathlib import Path

import platformdirs

# A write that failed has usually been undone, so a full disk can have a little room again.
FULL_BYTES = 100 * 2**20

# The cache's folders for what `run` lays over the source, and for its containers' own and shared caches.
MOUNTED_KINDS = ("workspaces", "runs", "downloads")
# The names that envbuild gives in each folder of its cache, which may hold other people's files too.
# Locks are not listed, and so outlive `prune`: they name the images.
_CACHE_NAMES = {
    **dict.fromkeys(
        ("checkouts", "git", "micromamba", "passed", "index", "metadata", "sdists"), r"[0-9a-f]{16,64}"
    ),
    **dict.fromkeys(MOUNTED_KINDS, r"[0-9a-f]{16}"),
    "conda": r"shards-v1|[0-9a-f]{8,64}\.[a-z0-9.-]+",
    # A file with `ended` in its name is the only copy of a run's log.
    "logs": r"\d{8}-\d{6}-(?!ended-)[a-z]+-\d+\.log",
}


def config_file() -> Path:
    return Path(
        os.environ.get("ENVBUILD_CONFIG") or platformdirs.user_config_path("envbuild") / "config.yaml"
    )


def nvidia_smi() -> str | None:
    return shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path="/usr/lib/wsl/lib")


def cache_folder() -> Path:
    return Path(os.environ.get("ENVBUILD_CACHE_DIR") or platformdirs.user_cache_path("envbuild")).absolute()


def data_folder() -> Path:
    """Return the folder for what the user's runs wrote. Unlike the cache, it is never emptied."""
    return Path(os.environ.get("ENVBUILD_DATA_DIR") or platformdirs.user_data_path("envbuild")).absolute()


def cache_entry(kind: str, name: str) -> Path:
    assert re.fullmatch(_CACHE_NAMES[kind], name), f"prune would not know {kind}/{name}"
    return cache_folder() / kind / name


def written_folders() -> list[Path]:
    return [cache_folder(), Path(os.environ.get("TMPDIR") or "/tmp"), Path.cwd()]


def full_folders() -> list[Path]:
    nearest = {at: next(each for each in (at, *at.parents) if each.exists()) for at in written_folders()}
    return [at for at, existing in nearest.items() if shutil.disk_usage(existing).free < FULL_BYTES]


def cache_entries() -> list[Path]:
    return [
        entry
        for kind, pattern in _CACHE_NAMES.items()
        for entry in cache_folder().glob(f"{kind}/*")
        if re.fullmatch(pattern, entry.name)
    ]
