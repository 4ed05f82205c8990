"""Adds a user like those on a cluster, with no root, no Docker, and no range in /etc/subuid."""

import os
import pwd
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rig.downloads import install_from_conda
from rig.engine import remove_tree
from rig.system import RigError, is_root, program

# This machine may need these to reach the package registries.
_NETWORK = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


@dataclass(frozen=True)
class User:
    name: str
    home: Path
    env: dict[str, str]

    def start(self, script: str, **env: str) -> subprocess.Popen[str]:
        """Start shell text in the user's home, with none of this process's rights or variables."""
        return subprocess.Popen(
            ["bash", "-ec", script],
            cwd=self.home,
            env=self.env | env,
            user=self.name,
            group=pwd.getpwnam(self.name).pw_gid,
            extra_groups=[],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, script: str, **env: str) -> str:
        with self.start(script, **env) as process:
            out, err = process.communicate()
        if process.returncode:
            raise RigError(f"`{script}` failed for {self.name}:\n{out[-3000:]}\n{err[-3000:]}")
        return out

    def take(self, folder: Path, name: str) -> None:
        """Copy a folder into the home, and make the user its owner."""
        shutil.copytree(folder, self.home / name, symlinks=True)
        subprocess.run(["chown", "-R", f"{self.name}:", self.home / name], check=True)


@contextmanager
def cluster_user() -> Iterator[User]:
    """Add a user whose PATH has Apptainer, Python and pipx. Afterwards, remove the user and their files."""
    if not is_root():
        raise RigError("Only root can add a user.")
    name = f"envbuild-{secrets.token_hex(3)}"
    root = Path(tempfile.mkdtemp(prefix="site-", dir="/var/tmp"))
    root.chmod(0o755)
    try:
        install_from_conda(["apptainer", "python=3.12", "pipx"], root / "software")
        (root / "scratch").mkdir()
        (root / "scratch").chmod(0o1777)
        # A system user is given no range of ids.
        adding = ["--system", "--user-group", "--create-home", f"--home-dir={root}/home", name]
        subprocess.run([program("useradd", "passwd"), *adding], check=True)
        try:
            names = (*_NETWORK, *map(str.lower, _NETWORK))
            env = {key: os.environ[key] for key in names if key in os.environ}
            path = f"{root}/home/.local/bin:{root}/software/bin:/usr/bin:/bin"
            env |= {"HOME": f"{root}/home", "USER": name, "PATH": path, "TMPDIR": f"{root}/scratch"}
            yield User(name, root / "home", env | {"DOCKER_HOST": "unix:///no/engine", "LANG": "C.UTF-8"})
        finally:
            subprocess.run([program("userdel", "passwd"), "--force", name], capture_output=True, check=False)
    finally:
        remove_tree(root)
