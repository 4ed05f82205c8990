"""Caches the probe's answers about an image that has passed, so that the next build need not run it again."""

import contextlib
import datetime
import json
from dataclasses import replace
from typing import Any

from envbuild.checks.probes import OnLine, probe_files, probe_in
from envbuild.core.digests import digest
from envbuild.core.findings import Finding, verdict
from envbuild.core.progress import Progress
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images.trial_layer import TrialLayer
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_entry


class RecordedProbe:
    """A probe that returns cached answers if this image has already passed the same check with the same probe."""

    def __init__(
        self, environment: Environment, purpose: str, tools: Tools, layer: TrialLayer | None = None
    ) -> None:
        self.inner = replace(probe_in(layer.base if layer else environment, tools), layer=layer)
        self.name = self.inner.name
        self.is_emulated = self.inner.is_emulated
        key = digest(
            [
                self.inner.image.id,
                probe_files().digest(),
                tools.engine.address,
                purpose,
                layer and environment.tag,
            ]
        )
        self._record = cache_entry("passed", key)
        self._answers: dict[str, Any] = {}
        self.passed_on: datetime.date | None = None
        with contextlib.suppress(OSError, ValueError):
            self._answers = json.loads(self._record.read_bytes())
            self.passed_on = datetime.date.fromtimestamp(self._record.stat().st_mtime)
        # There is no progress to show if nothing will be run.
        self.progress = Progress() if self.passed_on else tools.progress

    def ask(self, arguments: list[str], gpus: bool = False, on_stderr: OnLine | None = None) -> Any:
        question = json.dumps(arguments)
        if question not in self._answers:
            self._answers[question] = self.inner.ask(arguments, gpus, on_stderr)
            self.passed_on = None
        return self._answers[question]

    def record_if_passing(self, findings: list[Finding]) -> list[Finding]:
        """Cache the probe's answers if the findings pass, and return the findings unchanged."""
        if self.passed_on is None and verdict(findings) in ("ok", "warning"):
            write_text(self._record, json.dumps(self._answers))
        return findings
