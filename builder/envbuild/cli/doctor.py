"""The doctor command."""

from dataclasses import asdict

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, host_json
from envbuild.commands.doctor import examine
from envbuild.engine.tools import Tools
from envbuild.host import Host
from envbuild.machine.settings import load_settings


@click.command("doctor")
@options.host
@options.report
@options.debug
def doctor_command(given_host: Host | None, output: Output) -> int:
    """Examine the GPUs, driver, engine and disk, and list the profiles that fit.

    \b
    Examples:
      envbuild doctor
      ssh node17 nvidia-smi | envbuild doctor --smi -
    """
    found = examine(given_host, Tools(load_settings({})))
    host, engine = found.host, found.engine
    rows = [("Driver", host.driver or "none found")]
    for gpu in host.gpus:
        possible = " or ".join(dict.fromkeys(card.capability for card in host.candidates[gpu]))
        rows.append(("GPU", f"{gpu.name}, compute capability {possible or 'not known'}"))
    for each in found.slurm:
        gpus = f"{each.per_node} {each.gpu or 'unnamed'} GPU{'s' if each.per_node > 1 else ''}"
        rows.append(("Slurm", f"partition {each.partition}: {gpus} a node, on {each.nodes}"))
    if engine:
        rows += [
            ("Engine", f"{engine.name} {engine.version}"),
            ("GPU runtime", engine.gpu_runtime or "none found"),
        ]
    if engine and engine.free_gb is not None:
        rows.append(("Disk", f"{engine.free_gb} GB free"))
    rows += [
        ("Fits", name if each == "ok" else f"{name} (with warnings)") for name, each in found.fitting.items()
    ]
    if host.is_known and not found.fitting:
        rows.append(("Fits", "no shipped profile is known to; try `envbuild suggest`"))
    return output.report(
        found.findings,
        [f"From {host.origin}:", *columns(rows)],
        **host_json(host),
        engine=engine and asdict(engine),
        slurm=[asdict(each) for each in found.slurm],
        profiles=[{"name": name, "verdict": each} for name, each in found.fitting.items()],
    )
