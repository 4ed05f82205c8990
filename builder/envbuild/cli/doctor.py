"""The `doctor` command."""

from dataclasses import asdict

from envbuild.cli import options
from envbuild.cli.output import Output, columns, host_json
from envbuild.commands.doctor import examine
from envbuild.engine.tools import Tools
from envbuild.host import Host
from envbuild.machine.settings import Settings


@options.command("doctor", options.host, options.settings, options.report)
def doctor_command(given_host: Host | None, settings: Settings, output: Output) -> int:
    """Examine the machine itself: its GPUs, driver, container engine and disk.

    Examples:
      envbuild doctor
      ssh node17 nvidia-smi | envbuild doctor --smi -
    """
    result = examine(given_host, Tools(settings))
    host = result.host
    rows = [("Driver", host.driver or "none found")]
    for gpu in host.gpus:
        capabilities = " or ".join(dict.fromkeys(card.capability for card in host.candidates[gpu]))
        rows.append(("GPU", f"{gpu.name}, compute capability {capabilities or 'not known'}"))
    for nodes in result.slurm:
        gpus = f"{nodes.per_node} {nodes.gpu or 'unnamed'} GPU{'s' if nodes.per_node > 1 else ''}"
        rows.append(("Slurm", f"partition {nodes.partition}: {gpus} a node, on {nodes.nodes}"))
    if engine := result.engine:
        rows.append(("Engine", f"{engine.name} {engine.version}"))
        rows.append(("GPU runtime", engine.gpu_runtime or "none found"))
        if engine.free_gb is not None:
            rows.append(("Disk", f"{engine.free_gb} GB free"))
    fitting = result.fitting.items()
    rows += [("Fits", name if verdict == "ok" else f"{name} (with warnings)") for name, verdict in fitting]
    if host.is_known and not fitting:
        rows.append(("Fits", "none of the shipped profiles; try `envbuild suggest`"))
    return output.report(
        result.findings,
        [f"From {host.origin}:", *columns(rows)],
        **host_json(host),
        engine=engine and asdict(engine),
        slurm=list(map(asdict, result.slurm)),
        profiles=[{"name": name, "verdict": verdict} for name, verdict in fitting],
    )
