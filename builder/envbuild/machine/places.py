"""The locations of envbuild's config file, cache and data on this machine."""

import os
import re
import shutil
from pathlib import Path

import platformdirs

# A disk with less free space than this counts as full. A failed write is usually undone, which frees a little.
FULL_BYTES = 100 * 2**20

# The cache folders that `run` mounts: source overlays, per-project caches and shared downloads.
MOUNTED_KINDS = ("workspaces", "runs", "downloads")
# The names that envbuild writes in each cache folder. `prune` leaves other files alone.
# Locks are not listed, and so survive `prune`, because they determine the images' tags.
_HASHED_KINDS = ("checkouts", "diffs", "git", "micromamba", "passed", "index", "metadata", "sdists")
_CACHE_NAMES = {
    **dict.fromkeys(_HASHED_KINDS, r"[0-9a-f]{16,64}"),
    **dict.fromkeys(MOUNTED_KINDS, r"[0-9a-f]{16}"),
    "conda": r"shards-v1|[0-9a-f]{8,64}\.[a-z0-9.-]+",
    # envbuild 0.3 saved the only copy of a detached run's log here, with `ended` in its name.
    "logs": r"\d{8}-\d{6}-(?!ended-)[a-z]+-\d+\.log",
}


def config_file() -> Path:
    default = platformdirs.user_config_path("envbuild") / "config.yaml"
    return Path(os.environ.get("ENVBUILD_CONFIG") or default)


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
    def free_bytes(folder: Path) -> int:
        return shutil.disk_usage(next(filter(Path.exists, (folder, *folder.parents)))).free

    return [folder for folder in written_folders() if free_bytes(folder) < FULL_BYTES]


def cache_entries() -> list[Path]:
    entries = (entry for kind in _CACHE_NAMES for entry in cache_folder().glob(f"{kind}/*"))
    return [entry for entry in entries if re.fullmatch(_CACHE_NAMES[entry.parent.name], entry.name)]
