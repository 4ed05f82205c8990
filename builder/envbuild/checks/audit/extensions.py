"""Checks that each compiled extension has code for the GPU, and links against the installed framework."""

from collections.abc import Iterator

from envbuild.catalog import distributions
from envbuild.checks.audit.evidence import Survey
from envbuild.checks.audit.kernels import Judged, coverage_findings
from envbuild.core.findings import Finding
from envbuild.explain.report import root_causes
from envbuild.host import Host


def extension_findings(survey: Survey, host: Host) -> Iterator[Finding]:
    for extension in survey.extensions:
        for path, error in extension.load_errors.items():
            # Other load errors, such as a missing driver, are not the extension's fault.
            if any(finding.cause == "abi-mismatch" for finding in root_causes(error)):
                message = f"{survey.short(path)} needs a symbol that the installed framework lacks: {error}"
                fix = f"Compile {extension.name} against the installed framework: list its source under `extensions`."
                yield Finding("abi-mismatch", "error", message, fix)
                break
        files = [file for file in survey.libraries if file.path in extension.files and file.code]
        judged = [Judged(file, survey.short(file.path), "core") for file in files]
        has_kernels = extension.needs_cuda and not distributions.named(extension.name).compiling.needs_toolkit
        if has_kernels and not judged:
            message = f"{extension.name} has CUDA sources, but was built with no CUDA code."
            fix = "Find the variable that turns on CUDA in its setup script, and set it in the extension's `env`."
            yield Finding("cpu-only-build", "error", message, fix)
        for card in host.cards:
            # Some packages hold one library for each GPU, and load the one that fits.
            if all(file.route(card.sm, host.driver) != "native" for file in judged):
                yield from coverage_findings(judged, card, host.driver)
