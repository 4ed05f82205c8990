"""The `audit` command."""

from typing import Any

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit.kernels import Judged
from envbuild.cli import options
from envbuild.cli.live import live_tools
from envbuild.cli.output import Output, columns, host_json, host_line
from envbuild.cli.smoke import subject_options
from envbuild.commands.verify import Subject, audit_subject
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.machine.settings import Settings

_CELLS = {"native": "yes", "ptx": "PTX", "none": "-"}
_LEGEND = "yes: machine code. PTX: the driver must compile it. -: no code. *: training needs this library."


@options.command("audit", subject_options, options.host, options.settings, options.report)
def audit_command(subject: Subject, given_host: Host | None, settings: Settings, output: Output) -> int:
    """Read the installed binaries to see which GPUs they support; needs no GPU.

    Examples:
      envbuild audit k80-cuda11.4-tf2.11
      envbuild audit --image registry.example.org/lab/train:latest --gpu v100 --driver 535
      envbuild audit --path .venv --gpu h100
    """
    project = subject.project
    host = given_host or (project.target if project and project.target.is_known else this_machine())
    with live_tools(settings) as tools:
        name, audit = audit_subject(subject, host, tools)
    lines = [f"Audited {name}.", host_line(host)]
    lines += columns([(f"  {label}", text) for label, text in audit.found.items()])
    libraries = list(map(_library_json, audit.libraries))
    lines += ["", *_table(libraries), _LEGEND] if libraries else []
    findings = [*host.problems, *audit.findings]
    return output.report(findings, lines, host=host_json(host), found=audit.found, libraries=libraries)


def _library_json(judged: Judged) -> dict[str, Any]:
    targets = sorted(judged.targets, key=lambda code: (code.sm, code.suffix, code.ptx or ""))
    versions = [(f"sm_{code.sm}{code.suffix}", code.ptx) for code in targets]
    return {
        "name": judged.label,
        "version": judged.library.version,
        "role": judged.role,
        "machine_code": [name for name, ptx in versions if not ptx],
        "ptx": [{"target": name, "version": ptx} for name, ptx in versions if ptx],
        "coverage": {name: judged.route(Card(name, name).sm) for name in catalog.libraries().generations},
    }


def _table(libraries: list[dict[str, Any]]) -> list[str]:
    capabilities = catalog.libraries().generations
    names = [row.name[:3] if row else "" for row in map(catalog.architecture, capabilities)]
    rows = [["", *names], ["", *capabilities]]
    for library in libraries:
        label = f"{library['name']} *" if library["role"] == "core" else library["name"]
        rows.append([label, *(_CELLS[route] for route in library["coverage"].values())])
    return columns(rows)
