"""The imports rung: loads the profile's extensions and modules, and the imports of its entry script."""

from envbuild.checks.climb import Climb
from envbuild.checks.device import device_for, engine_host
from envbuild.checks.passed_record import RecordedProbe
from envbuild.checks.smoke import IMPORT_CHECKS, SmokeOptions, smoke
from envbuild.core.findings import Finding


def check(climb: Climb) -> list[Finding]:
    environment = climb.environment
    wanted = environment.profile.smoke
    is_prebuilt = any(wheel.prebuilt for wheel in environment.lock.wheels)
    has_extensions = is_prebuilt or environment.lock.extensions or environment.profile.extensions
    if not (wanted.entry or wanted.imports or has_extensions):
        return []
    host = engine_host(climb.tools)
    device, _ = device_for(environment, host)
    probe = RecordedProbe(environment, f"imports on {device} of {host}", climb.tools, climb.layer)
    probe.progress.step(f"Loading the imports in {probe.name}")
    options = SmokeOptions(device, only=IMPORT_CHECKS, skip=("devices",), facts=climb.facts(host))
    return probe.record_if_passing(smoke(probe, options, probe.progress).findings)
