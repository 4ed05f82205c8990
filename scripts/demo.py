"""`make demo`: revives a small project until it trains, and builds the K80 profile, on whatever engine is here."""

import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from rig.bases import make_plain_base
from rig.engine import any_engine
from rig.system import RigError

PROFILE = "k80-cuda11.4-tf2.11"
EXAMPLE = Path(__file__).parents[1] / "examples/spirals"


def envbuild(*arguments: str, folder: str | None = None) -> int:
    print(f"\n$ envbuild {' '.join(arguments)}", flush=True)
    return subprocess.call([sys.executable, "-m", "envbuild", *arguments], cwd=folder)


def revive_example(*flags: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLE, Path(folder, EXAMPLE.name))
        return envbuild("revive", EXAMPLE.name, "--as-of", "2024-01-31", "--cpu", *flags, folder=folder)


def main() -> int:
    with any_engine() as is_private:
        if not is_private:
            return revive_example() or envbuild("build", PROFILE)
        print("No Docker engine runs here, so a private one was started.")
        print("It builds on a plain Debian base, with CUDA from conda-forge instead of nvidia/cuda.")
        base = ("--base-image", make_plain_base())
        status = revive_example(*base) or envbuild("build", PROFILE, "--cuda-from", "conda", *base)
    print("\nThe private engine has been stopped, and its images removed.")
    return status


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except RigError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
