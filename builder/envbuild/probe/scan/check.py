"""The scan as one of the smoke test's checks."""

from __future__ import annotations

import os
from pathlib import Path

from .. import entry
from ..outcome import CheckError, Details, NotApplicableError
from .faults import find_faults

# Names the functions that exist and only raise, with spaces between them.
REMOVED_VARIABLE = "ENVBUILD_SCAN_REMOVED"


def scan(script: Path, root: Path) -> Details:
    try:
        # The entry's own first lines may extend the module search path.
        entry.load(script, root)
    except CheckError as error:
        raise NotApplicableError("the entry script's imports do not load") from error
    faults = find_faults(script, root, os.environ.get(REMOVED_VARIABLE, "").split())
    names = list(dict.fromkeys(fault["name"] for fault in faults))
    summary = (
        f"the packages lack {', '.join(names)}"[:300] if names else "the packages have all that the code uses"
    )
    status = "failed" if any(fault["is_certain"] for fault in faults) else "warning" if faults else "passed"
    return {"summary": summary, "status": status, "faults": faults}
