"""Runs one check, in a process of its own, and writes its outcome to a file."""

from __future__ import annotations

import faulthandler
import importlib
import json
import os
import platform
import runpy
import signal
import sys
import traceback
from pathlib import Path

from . import entry, extensions, offline
from .outcome import CheckError, Details, NotApplicableError
from .scan.check import scan


def run(framework: str, kind: str, subject: str, device: str, result: Path) -> None:
    # The log of an abort, or of a hang that the supervisor ends, then shows where it happened.
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1)
    try:
        details = _perform(framework, kind, subject, device)
        outcome: Details = {
            "status": details.pop("status", "passed"),
            "summary": details.pop("summary"),
            "details": details,
        }
    except NotApplicableError as reason:
        outcome = {"status": "skipped", "summary": str(reason)}
    except CheckError as error:
        outcome = {"status": "failed", "summary": str(error), "cause": error.cause, "parts": error.parts}
        for part in error.parts:
            print(part["log"], file=sys.stderr)
    except Exception as error:
        traceback.print_exc()
        lines = filter(None, map(str.strip, str(error).splitlines()))
        outcome = {"status": "failed", "summary": f"{type(error).__name__}: {' '.join(lines)[:400]}"}
    result.write_text(json.dumps(outcome))


def _perform(framework: str, kind: str, subject: str, device: str) -> Details:
    if subject and os.environ.get("ENVBUILD_DENY_SOCKETS"):
        # A check with a subject runs the user's code. The framework's checks need loopback.
        offline.deny_internet_sockets()
    if kind in ("import", "extension") and framework == "torch":
        # PyTorch extensions link libraries that the loader finds only after torch has loaded them.
        importlib.import_module(framework)
    if kind == "extension":
        return extensions.imported(subject)
    if kind == "entry":
        return entry.load(entry.SOURCE / subject)
    if kind == "scan":
        return scan(entry.SOURCE / subject, entry.SOURCE)
    if kind == "import":
        importlib.import_module(subject)
        return {"summary": "imported"}
    if kind == "script":
        return _script(subject)
    module = importlib.import_module(f"{__package__}.check_{framework}")
    details: Details = getattr(module, kind.replace("-", "_"))(device)
    if kind == "versions":
        versions = {"python": platform.python_version(), **details}
        details = {name: version for name, version in versions.items() if version}
        details["summary"] = ", ".join(f"{name} {version}" for name, version in details.items())
    return details


def _script(path: str) -> Details:
    sys.argv = [path]
    try:
        runpy.run_path(path, run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            reason = stop.code if isinstance(stop.code, str) else f"exit status {stop.code}"
            raise CheckError("check-failed", reason) from stop
    return {"summary": "exit status 0"}
