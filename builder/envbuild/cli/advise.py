"""Commands that answer from the catalog: doctor, suggest and check."""

from dataclasses import replace

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, host_json, host_line, plan_json, plan_line
from envbuild.findings import Finding, unknown, verdict
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.plan import advice
from envbuild.plan.choose import substitution
from envbuild.plan.describe import plan_for
from envbuild.plan.judge import judge
from envbuild.plan.model import Plan
from envbuild.plan.releases import UnknownReleaseError
from envbuild.plan.request import request_for, request_from_flags
from envbuild.profile import values
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.workflow.planning import current_plan
from envbuild.workflow.variant import Variant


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
        for request in (request_from_flags(each, host) for each in ([spec] if spec else values.FRAMEWORKS)):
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
            request = request_from_flags(spec or "", host, cuda=cuda, python=python)
            request = replace(request, origin=variant.cuda_from, base_image=variant.base_image)
            choice = advice.check_request(request)
            plan, findings = plan_for(request, choice.stack), choice.findings
    except UnknownReleaseError as error:
        findings = [*host.problems, unknown("unknown-release", f"Not judged: {error.message}.", error.fix)]
    lines = [host_line(host), *([f"Stack: {plan_line(plan)}"] if plan else [])]
    return output.report(findings, lines, stack=plan and plan_json(plan), host=host_json(host))
