"""The audit command."""

from pathlib import Path
from typing import Any

import click

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit.kernels import Judged
from envbuild.checks.audit.path import audit_path
from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, columns, host_json, host_line
from envbuild.commands.verify import audit_of
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.machine.settings import Settings
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile import values
from envbuild.profile.load import nearest_profile

_CELLS = {"native": "yes", "ptx": "PTX", "none": "-"}
_LEGEND = "yes: machine code. PTX: the driver must compile it. -: nothing. *: training needs this library."


@click.command("audit", cls=options.WithSettings)
@options.profile_argument(required=False)
@click.option("--image", type=options.Checked("ref", values.image_reference), help="Audit any image.")
@click.option(
    "--path", type=Path, metavar="DIR|WHEEL", help="Audit a virtualenv, conda environment or wheel."
)
@click.option(
    "--framework", type=click.Choice(list(FRAMEWORKS)), help="The one that trains, if there are several."
)
@options.host
@options.variant
@options.settings
@options.report
@options.debug
def audit_command(
    profile: str | None,
    image: str | None,
    path: Path | None,
    framework: str | None,
    given_host: Host | None,
    variant: Variant,
    settings: Settings,
    output: Output,
) -> int:
    """Find what keeps an image from running on a GPU, from its binaries and with no GPU.

    \b
    Examples:
      envbuild audit k80-cuda11.4-tf2.11
      envbuild audit --image registry.example.org/lab/train:latest --gpu v100 --driver 535
      envbuild audit --path .venv --gpu h100
    """
    if [profile, image, path].count(None) == 3:
        profile = nearest_profile()
    if [profile, image, path].count(None) != 2:
        raise click.UsageError("Give one of a profile, --image and --path.")
    project = Project.named(profile, variant) if profile else None
    host = given_host or (project.target if project and project.target.is_known else this_machine())
    with live_progress("audit") as progress:
        if path:
            audit = audit_path(path, host, framework)
        else:
            image, audit = audit_of(
                project or image or "", host, framework, Tools(settings, progress), variant.platform
            )
    lines = [f"Audited {image or path}.", host_line(host)]
    lines += columns([(f"  {name}", text) for name, text in audit.found.items()])
    libraries = [_as_json(each) for each in audit.libraries]
    lines += ["", *_table(libraries), _LEGEND] if libraries else []
    findings = [*host.problems, *audit.findings]
    return output.report(findings, lines, host=host_json(host), found=audit.found, libraries=libraries)


def _as_json(judged: Judged) -> dict[str, Any]:
    targets = sorted(judged.targets, key=lambda code: (code.sm, code.suffix, code.ptx or ""))
    return {
        "name": judged.label,
        "version": judged.library.version,
        "role": judged.role,
        "machine_code": [f"sm_{code.sm}{code.suffix}" for code in targets if not code.ptx],
        "ptx": [
            {"target": f"sm_{code.sm}{code.suffix}", "version": code.ptx} for code in targets if code.ptx
        ],
        "coverage": {each: judged.route(Card(each, each).sm) for each in catalog.libraries().generations},
    }


def _table(libraries: list[dict[str, Any]]) -> list[str]:
    generations = catalog.libraries().generations
    names = [row.name if (row := catalog.architecture(each)) else "" for each in generations]
    rows = [
        (
            f"{each['name']} *" if each["role"] == "core" else each["name"],
            *(_CELLS[route] for route in each["coverage"].values()),
        )
        for each in libraries
    ]
    return columns([("", *(name[:3] for name in names)), ("", *generations), *rows])
