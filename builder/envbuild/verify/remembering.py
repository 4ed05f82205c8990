"""Keeps the probe's answers about an image that has passed, to be judged again without running anything."""

import contextlib
import datetime
import json
from collections.abc import Callable
from typing import Any

from envbuild.files import write_text
from envbuild.findings import Finding, verdict
from envbuild.places import cache_entry
from envbuild.verify.probing import Probe


class RememberingProbe:
    def __init__(self, probe: Probe, key: str) -> None:
        self.name, self.is_emulated = probe.name, probe.is_emulated
        self._probe, self._record = probe, cache_entry("passed", key)
        self._answers: dict[str, Any] = {}
        self.passed_on: datetime.date | None = None
        with contextlib.suppress(OSError, ValueError):
            self._answers = json.loads(self._record.read_bytes())
            self.passed_on = datetime.date.fromtimestamp(self._record.stat().st_mtime)

    def ask(
        self, arguments: list[str], gpus: bool = False, on_stderr: Callable[[str], None] | None = None
    ) -> Any:
        question = json.dumps(arguments)
        if question not in self._answers:
            self._answers[question] = self._probe.ask(arguments, gpus, on_stderr)
            self.passed_on = None
        return self._answers[question]

    def kept_if_passing(self, findings: list[Finding]) -> list[Finding]:
        """`findings` are what was made of the answers."""
        if self.passed_on is None and verdict(findings) in ("ok", "warning"):
            write_text(self._record, json.dumps(self._answers))
        return findings
