"""The cache folders that keep a container's downloads and compiled kernels after it exits."""

import os
from pathlib import Path, PurePosixPath
from typing import Literal

from envbuild.core.digests import digest
from envbuild.engine.run_command import Mount
from envbuild.environment.model import Environment
from envbuild.machine.places import cache_entry
from envbuild.render.shell_steps import HOME

Caches = Literal["shared", "own", "none"]

CACHE = PurePosixPath(HOME, ".cache")
# The variables that set compilers' cache folders. By default the caches are in /tmp, scattered in the home, or off.
_COMPILERS = {
    "TORCHINDUCTOR_CACHE_DIR": "inductor",
    "TORCH_EXTENSIONS_DIR": "extensions",
    "TRITON_CACHE_DIR": "triton",
    "JAX_COMPILATION_CACHE_DIR": "jax",
    "CUDA_CACHE_PATH": "cuda",
}


def cache_mounts(environment: Environment, wanted: Caches) -> list[Mount]:
    """Return the cache's mounts. Compiled code stays with its project, and only downloads are shared."""
    if wanted == "none":
        return [Mount(None, str(CACHE))]
    project_cache = cache_entry("runs", environment.project_key)
    # The folder is private, because a login made in the container leaves its token here.
    project_cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    mounts = [Mount(project_cache, str(CACHE))]
    for name, host_folder in _download_folders().items() if wanted == "shared" else ():
        folder = host_folder if _can_share(host_folder) else cache_entry("downloads", digest(name))
        # An engine would create the mount point as root.
        for path in (folder, project_cache / name):
            path.mkdir(parents=True, exist_ok=True)
        mounts.append(Mount(folder.resolve(), str(CACHE / name)))
    return mounts


def is_download_cache(mount: Mount) -> bool:
    return mount.target in (str(CACHE / name) for name in _download_folders())


def cache_variables(environment: Environment, wanted: Caches) -> dict[str, str]:
    plan = environment.lock.plan
    stack = f"{plan.framework.name}{plan.framework.version}-py{plan.python}-cuda{plan.cuda or ''}"
    folder = CACHE / "compiled" / f"{stack}-{environment.lock.platform.architecture}"
    return {} if wanted == "none" else {name: str(folder / inner) for name, inner in _COMPILERS.items()}


def _download_folders() -> dict[str, Path]:
    """Return this machine's download caches, found as the libraries find them, by their path under `CACHE`."""

    def named(variable: str, default: Path) -> Path:
        return Path(os.environ.get(variable) or default).expanduser()

    cache = named("XDG_CACHE_HOME", Path("~/.cache"))
    hub = named("HUGGINGFACE_HUB_CACHE", named("HF_HOME", cache / "huggingface") / "hub")
    return {
        "huggingface/hub": named("HF_HUB_CACHE", hub),
        "torch/hub/checkpoints": named("TORCH_HOME", cache / "torch") / "hub/checkpoints",
    }


def _can_share(folder: Path) -> bool:
    """Return whether a folder is safe to mount: this user owns it, and it contains no login and no home folder."""
    if not os.access(folder, os.W_OK | os.X_OK) or not folder.is_dir() or folder.stat().st_uid != os.getuid():
        return False
    token_places = filter(None, map(os.environ.get, ("HF_HOME", "HF_TOKEN_PATH")))
    private = (Path(path).expanduser().resolve() for path in ("~", "~/.cache/huggingface", *token_places))
    holds_private = any(path.is_relative_to(folder.resolve()) for path in private)
    return not holds_private and not (folder / "token").exists()
