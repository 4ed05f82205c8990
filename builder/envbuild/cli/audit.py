"""The audit command."""

from pathlib import Path
from typing import Any

import click

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.cli import options
from envbuild.cli.live import live_progress
from envbuild.cli.output import Output, columns, host_json, host_line
from envbuild.engine.client import Engine
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import request_for
from envbuild.profile import values
from envbuild.profile.load import load_profile
from envbuild.settings import Settings
from envbuild.verify.audit.image import audit_image
from envbuild.verify.audit.kernels import Judged
from envbuild.verify.audit.path import audit_path
from envbuild.workflow.building import built_image
from envbuild.workflow.locking import LockPolicy, locked
from envbuild.workflow.variant import Variant

_CELLS = {"native": "yes", "ptx": "PTX", "none": "-"}
_LEGEND = "yes: machine code. PTX: the driver must compile it. -: nothing. *: training needs this library."


@click.command("audit")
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
    if [profile, image, path].count(None) != 2:
        raise click.UsageError("Give one of a profile, --image and --path.")
    loaded = load_profile(profile) if profile else None
    target = request_for(loaded.profile).host if loaded else Host()
    host = given_host or (target if target.is_known else this_machine())
    with live_progress("audit") as progress:
        if path:
            audit = audit_path(path, host, framework)
        else:
            engine = Engine()
            if loaded:
                image = built_image(engine, locked(loaded, variant, LockPolicy(), settings, progress), loaded)
            audit = audit_image(engine, image or "", host, framework, progress)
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
            each["name"] + " *" * (each["role"] == "core"),
            *(_CELLS[route] for route in each["coverage"].values()),
        )
        for each in libraries
    ]
    return columns([("", *(name[:3] for name in names)), ("", *generations), *rows])
