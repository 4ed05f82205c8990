"""Builds the K80 profile and smoke-tests it, on whatever engine this machine has. `make demo` runs this."""

import signal
import subprocess
import sys

from rig.bases import make_plain_base
from rig.engine import any_engine
from rig.system import RigError

PROFILE = "k80-cuda11.4-tf2.11"


def envbuild(*arguments: str) -> int:
    print(f"\n$ envbuild {' '.join(arguments)}", flush=True)
    return subprocess.call([sys.executable, "-m", "envbuild", *arguments])


def main() -> int:
    with any_engine() as is_private:
        if not is_private:
            return envbuild("build", PROFILE)
        print("No Docker engine runs here, so a private one was started.")
        print("It builds on a plain Debian base, with CUDA from conda-forge instead of nvidia/cuda.")
        status = envbuild("build", PROFILE, "--cuda-from", "conda", "--base-image", make_plain_base())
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
