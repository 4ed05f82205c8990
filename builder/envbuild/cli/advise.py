"""Commands that answer from the catalog: suggest and check."""

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, host_json, host_line, plan_json, plan_line
from envbuild.commands import advise as advising
from envbuild.core.platforms import Platform
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.profile.load import nearest_profile


@click.command("suggest")
@click.option("--framework", "spec", type=options.SPEC, help="Only this one: a name, or a range of versions.")
@options.host
@options.platform
@options.report
@options.debug
def suggest_command(
    spec: str | None, given_host: Host | None, platform: Platform | None, output: Output
) -> int:
    """Name the newest stack of each framework that runs on a GPU and driver.

    \b
    Examples:
      envbuild suggest --gpu k80 --driver 470
      envbuild suggest --framework "torch<2" --gpu 3090
    """
    host = given_host or this_machine()
    plans, findings = advising.suggest(spec, host, platform)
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
    if profile is None and spec is None:
        profile = nearest_profile()
    if (profile is None) == (spec is None) or (profile and (cuda or python)):
        raise click.UsageError("Give either a profile, or --framework with any of --cuda and --python.")
    host = given_host or this_machine()
    if profile:
        checked = advising.check_profile(Project.named(profile, variant), host)
    else:
        checked = advising.check_framework(spec or "", cuda, python, variant, host)
    host, plan = checked.host, checked.plan
    lines = [host_line(host), *([f"Stack: {plan_line(plan)}"] if plan else [])]
    return output.report(checked.findings, lines, stack=plan and plan_json(plan), host=host_json(host))
