"""Commands that answer from the catalog: doctor, suggest, check and init."""

import datetime
from dataclasses import replace
from pathlib import Path

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, host_json, host_line, plan_json, plan_line
from envbuild.errors import InputError
from envbuild.files import write_text
from envbuild.findings import Finding, unknown, verdict
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.plan import advice
from envbuild.plan.choose import substitution
from envbuild.plan.describe import plan_for
from envbuild.plan.judge import judge
from envbuild.plan.model import Plan
from envbuild.plan.releases import UnknownReleaseError
from envbuild.plan.request import Request, request_for
from envbuild.profile import values
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.profile.schema import Profile
from envbuild.profile.write import Entry, profile_text
from envbuild.workflow.planning import current_plan
from envbuild.workflow.variant import Variant


def _request(spec: str, host: Host, **stated: object) -> Request:
    profile = Profile.model_validate({"framework": spec, **{key: at for key, at in stated.items() if at}})
    return replace(request_for(profile), host=host)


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
    host = given_host or this_machine()
    findings, engine = advice.of_host(host), None
    rows = [("Driver", host.driver or "none found")]
    for gpu in host.gpus:
        possible = " or ".join(dict.fromkeys(card.capability for card in host.candidates[gpu]))
        rows.append(("GPU", f"{gpu.name}, compute capability {possible or 'not known'}"))
    if given_host is None:
        from envbuild.workflow.doctor import examine_engine

        engine, of_engine = examine_engine(host)
        findings += of_engine
    if engine:
        rows.append(("Engine", f"{engine['name']} {engine['version']}"))
        rows.append(("GPU runtime", str(engine["gpu_runtime"] or "none found")))
        rows += [("Disk", f"{engine['free_gb']} GB free")] if engine["free_gb"] is not None else []
    if not host.is_known and not host.problems:
        fix = (
            "Images can still be built here. To judge another machine, pass its nvidia-smi output with --smi."
        )
        findings.append(
            Finding("no-gpu", "warning", "This machine has no nvidia-smi, and so no usable GPU.", fix)
        )
    fitting = []
    for name in shipped_profiles() if host.is_known else ():
        outcome = verdict(judge(current_plan(load_profile(name), Variant()).stack(), host))
        if outcome in ("ok", "warning"):
            fitting.append({"name": name, "verdict": outcome})
            rows.append(("Fits", name + " (with warnings)" * (outcome == "warning")))
    if host.is_known and not fitting:
        rows.append(("Fits", "no shipped profile is known to; try `envbuild suggest`"))
    lines = [f"From {host.origin}:", *columns(rows)]
    return output.report(findings, lines, **host_json(host), engine=engine, profiles=fitting)


@click.command("suggest")
@click.option("--framework", "spec", type=options.SPEC, help="Only this one: a name, or a range of versions.")
@options.host
@options.report
@options.debug
def suggest_command(spec: str | None, given_host: Host | None, output: Output) -> int:
    """Name the newest stack of each framework that runs on a GPU and driver.

    \b
    Examples:
      envbuild suggest --gpu k80 --driver 470
      envbuild suggest --framework "torch<2" --gpu 3090
    """
    host = given_host or this_machine()
    findings, plans, refusals = advice.of_host(host), [], []
    if not any(finding.blocks or finding.inconclusive for finding in findings):
        for request in (_request(each, host) for each in ([spec] if spec else values.FRAMEWORKS)):
            stack, found = advice.suggest(request)
            if stack:
                plans.append(plan_for(request, stack))
                findings += [replace(each, message=f"{stack.framework}: {each.message}") for each in found]
            else:
                refusals += found
        # While one framework fits, the machine is of use.
        findings += [replace(each, severity="warning") for each in refusals] if plans else refusals
        findings += [*advice.what_is_missing(host), *advice.ambiguities(host)]
    lines = [host_line(host), *columns([(plan_line(plan), f"on {plan.base_image}") for plan in plans])]
    return output.report(findings, lines, stacks=list(map(plan_json, plans)), host=host_json(host))


@click.command("check")
@options.profile_argument(required=False)
@click.option(
    "--framework", "spec", type=options.SPEC, help="Check a framework, such as torch==2.1.0, and no profile."
)
@options.cuda
@options.python
@options.host
@options.variant
@options.report
@options.debug
def check_command(
    profile: str | None,
    spec: str | None,
    cuda: str | None,
    python: str | None,
    given_host: Host | None,
    variant: Variant,
    output: Output,
) -> int:
    """Tell whether a profile or a framework will run on a GPU and driver.

    \b
    Examples:
      envbuild check k80-cuda11.4-tf2.11
      envbuild check --framework torch==2.1.0 --cuda 12.1 --gpu k80 --driver 470
    """
    if (profile is None) == (spec is None) or (profile and (cuda or python)):
        raise click.UsageError("Give either a profile, or --framework with any of --cuda and --python.")
    host = given_host or this_machine()
    plan: Plan | None = None
    try:
        if profile:
            loaded = load_profile(profile)
            host = (
                host if host.is_known else replace(request_for(loaded.profile).host, problems=host.problems)
            )
            plan = current_plan(loaded, variant)
            findings = advice.check_stack(plan.stack(), host)
            findings += [] if variant else substitution(request_for(loaded.profile), plan.stack())
        else:
            request = _request(spec or "", host, cuda=cuda, python=python)
            request = replace(request, origin=variant.cuda_from, base_image=variant.base_image)
            choice = advice.check_request(request)
            plan, findings = plan_for(request, choice.stack), choice.findings
    except UnknownReleaseError as error:
        findings = [*host.problems, unknown("unknown-release", f"Not judged: {error.message}.", error.fix)]
    lines = [host_line(host), *([f"Stack: {plan_line(plan)}"] if plan else [])]
    return output.report(findings, lines, stack=plan and plan_json(plan), host=host_json(host))


@click.command("init")
@click.option("--framework", "spec", type=options.SPEC, required=True, help="A name, a range or a pin.")
@options.cuda
@options.python
@click.option("--as-of", type=options.Checked("date", values.day), help="Choose as on this day.")
@click.option(
    "-o", "--output", "path", default="envbuild.yaml", show_default=True, metavar="FILE", help="- is stdout."
)
@click.option("--force", is_flag=True, help="Overwrite the file.")
@options.host
@options.report
@options.debug
def init_command(
    spec: str,
    cuda: str | None,
    python: str | None,
    as_of: datetime.date | None,
    path: str,
    force: bool,
    given_host: Host | None,
    output: Output,
) -> int:
    """Write a profile for the newest release of a framework that runs on a GPU and driver.

    \b
    Examples:
      envbuild init --framework jax
      envbuild init --framework torch --gpu v100 --driver 535 -o v100.yaml
    """
    if Path(path).exists() and not force:
        raise InputError(f"{path} already exists", "Name another file with -o, or overwrite it with --force.")
    host = given_host or this_machine()
    request = _request(spec, host, cuda=cuda, python=python, as_of=as_of)
    findings, stack = advice.of_host(host), None
    if not any(finding.blocks or finding.inconclusive for finding in findings):
        stack, findings = advice.suggest(request)
    if stack is None:
        output.report(findings, [host_line(host), "No profile was written."], path=None, stack=None)
        return 1
    plan = plan_for(request, stack)
    text = profile_text(_entries(request, plan))
    if path == "-":
        output.result({"profile": text, "stack": plan_json(plan)}, [text.rstrip()])
        return 0
    write_text(Path(path), text)
    lines = [host_line(host), f"Stack: {plan_line(plan)}", f"Wrote {path}. Next: envbuild build {path}"]
    return output.report([*findings, *advice.what_is_missing(host)], lines, path=path, stack=plan_json(plan))


def _entries(request: Request, plan: Plan) -> list[Entry]:
    host, name, version = request.host, plan.framework.name, plan.framework.version
    # Where nvidia-smi gave the capability of a card that the catalog lacks, the capability is what carries over.
    gpus = [
        gpu.name if host.candidates[gpu][0].kind else host.candidates[gpu][0].capability
        for gpu in host.candidates
    ]
    target = {"gpu": gpus[0] if len(gpus) == 1 else gpus, "driver": host.driver} if host.is_known else None
    no_target = "No GPU is known, so this targets none. Add `target: {gpu: NAME, driver: VERSION}`."
    return [
        ("description", f"{name} {version}" + (f" for {' and '.join(gpus)}" if gpus else ""), ""),
        ("target", target, f"from {host.origin}" if target else no_target),
        ("framework", f"{name}=={version}", plan.reasons["framework"]),
        ("python", plan.python, plan.reasons["python"]),
        ("cuda", plan.cuda or "none", plan.reasons.get("cuda", "")),
        ("as_of", request.as_of or datetime.date.today(), "what is not pinned resolves as on this day"),
        ("packages", [], ""),
    ]
