"""Whether each compiled extension has code for the GPU, and finds what it needs in the framework."""

from envbuild.catalog import distributions
from envbuild.checks.audit.evidence import SeenExtension, Survey
from envbuild.checks.audit.kernels import Judged, coverage_findings
from envbuild.core.findings import Finding
from envbuild.explain.report import root_causes
from envbuild.host import Host


def extension_findings(survey: Survey, host: Host) -> list[Finding]:
    return [finding for extension in survey.extensions for finding in _of(extension, survey, host)]


def _of(extension: SeenExtension, survey: Survey, host: Host) -> list[Finding]:
    findings = []
    for path, error in extension.load_errors.items():
        # What else keeps a library from loading here, such as the driver's absence, says nothing against it.
        cause = next((each for each in root_causes(error) if each.cause == "abi-mismatch"), None)
        if cause:
            message = f"{survey.short(path)} needs a symbol that the installed framework lacks: {error}"
            fix = f"Compile {extension.name} against this release: list its source under `extensions`."
            findings.append(Finding("abi-mismatch", "error", message, fix))
            break
    files = [each for each in survey.libraries if each.path in extension.files and each.code]
    judged = [Judged(each, survey.short(each.path), "core") for each in files]
    has_kernels = extension.needs_cuda and not distributions.named(extension.name).compiling.needs_toolkit
    if has_kernels and not judged:
        message = f"{extension.name} has CUDA sources, and was built with no CUDA code."
        fix = "Its setup script needs to be told. Find the variable that it reads, and set it in the extension's `env`."
        findings.append(Finding("cpu-only-build", "error", message, fix))
    for card in host.cards:
        # Some packages hold one library for each GPU, and load the one that fits.
        if all(each.route(card.sm, host.driver) != "native" for each in judged):
            findings += coverage_findings(judged, card, host.driver)
    return findings
