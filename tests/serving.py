"""Package indexes and git repositories on loopback."""

import base64
import contextlib
import functools
import http.server
import io
import os
import subprocess
import tarfile
import threading
import zipfile


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def __init__(self, *arguments, login=None, **options):
        self.login = login
        super().__init__(*arguments, **options)

    def log_message(self, *arguments):
        pass

    def send_head(self):
        if (
            self.login
            and self.headers["Authorization"] != f"Basic {base64.b64encode(self.login.encode()).decode()}"
        ):
            return self.send_error(401)
        return super().send_head()


@contextlib.contextmanager
def _running(handler, port=0, **options):
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", port), functools.partial(handler, **options)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def failing(status=None, port=0):
    """Answer every request with `status`, or else never. Yield the URL, and an event that a request sets."""
    asked = threading.Event()
    ended = threading.Event()

    class Handler(_Quiet):
        def send_head(self):
            asked.set()
            return self.send_error(status) if status else ended.wait() and None

    with _running(Handler, port) as url:
        try:
            yield url, asked
        finally:
            ended.set()


def flaky(folder, faults):
    """Serve a folder, but first answer with each of `faults`: a status, or None to drop the connection."""
    pending = list(faults)

    class Handler(_Quiet):
        def send_head(self):
            if not pending:
                return super().send_head()
            status = pending.pop(0)
            return self.send_error(status) if status else None

    return _running(Handler, directory=folder)


def served(folder, login=None, port=0):
    """Serve a folder. Its listing is a valid find-links page, and a folder of folders is a valid index."""
    folder.mkdir(parents=True, exist_ok=True)
    return _running(_Quiet, port, directory=folder, login=login)


def make_wheel(folder, name, version, requires=(), code="", tags="py3-none-any"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{version}-{tags}.whl"
    info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {
        f"{name}/__init__.py": code,
        f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {need}\n" for need in requires),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tags}\n",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for member, text in files.items():
            archive.writestr(member, text)
        archive.writestr(f"{info}/RECORD", "".join(f"{member},,\n" for member in [*files, f"{info}/RECORD"]))
    return path


def make_sdist(folder, name, version, files):
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(folder / f"{name}-{version}.tar.gz", "w:gz") as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(f"{name}-{version}/{member}")
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))


def commit(repository, files, day="2024-01-01"):
    for name, text in files.items():
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        (repository / name).write_text(text)
    env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {
            f"GIT_{role}_NAME": "test",
            f"GIT_{role}_EMAIL": "test@example.org",
            f"GIT_{role}_DATE": f"{day}T12:00Z",
        }
    for arguments in (
        ["init", "-q", "-b", "main"],
        ["add", "-A"],
        ["commit", "-qm", day],
        ["rev-parse", "HEAD"],
    ):
        result = subprocess.run(
            ["git", *arguments], cwd=repository, env=env, check=True, capture_output=True, text=True
        )
    return result.stdout.strip()
