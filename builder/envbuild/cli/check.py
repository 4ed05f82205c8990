"""The `check` and `suggest` commands, which use only envbuild's catalog of versions, and build nothing."""

import click

from envbuild.cli import options
from envbuild.cli.output import Output, columns, host_json, host_line, plan_json, plan_line
from envbuild.commands.check import check_framework, check_profile, suggest
from envbuild.core.platforms import Platform
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.local import this_machine

_versions = options.group("versions", dict, cuda=options.cuda, python=options.python)


@options.command("check", options.profile, _versions, options.host, options.variant, options.report)
@click.option("--framework", type=options.SPEC, help="A release to check, such as torch==2.1.0.")
def check_command(
    profile: str | None,
    framework: str | None,
    versions: dict[str, str | None],
    given_host: Host | None,
    variant: Variant,
    output: Output,
) -> int:
    """Say whether the versions that you chose will run on a GPU and driver.

    Examples:
      envbuild check k80-cuda11.4-tf2.11
      envbuild check --framework torch==2.1.0 --cuda 12.1 --gpu k80 --driver 470
    """
    options.refuse_together({"PROFILE": profile, "--framework": framework})
    options.refuse_together({"--cpu": variant.is_cpu, "--cuda": versions["cuda"]})
    host = given_host or this_machine()
    if framework:
        result = check_framework(framework, versions, variant, host)
    elif any(versions.values()):
        raise click.UsageError("--cuda and --python need --framework. A profile names its own versions.")
    else:
        result = check_profile(options.load_project(profile, variant), host)
    plan = result.plan
    lines = [host_line(result.host), *([f"Stack: {plan_line(plan)}"] if plan else [])]
    return output.report(result.findings, lines, stack=plan and plan_json(plan), host=host_json(result.host))


@options.command("suggest", _versions, options.host, options.platform, options.report)
@click.option("--framework", type=options.SPEC, help="Suggest only this framework, such as jax or 'torch<2'.")
def suggest_command(
    framework: str | None,
    versions: dict[str, str | None],
    given_host: Host | None,
    platform: Platform | None,
    output: Output,
) -> int:
    """Choose the newest JAX, TensorFlow and PyTorch that run on a GPU and driver.

    Examples:
      envbuild suggest --gpu k80 --driver 470
      envbuild suggest --framework "torch<2" --gpu 3090
    """
    host = given_host or this_machine()
    plans, findings = suggest(framework, host, platform, **versions)
    lines = [host_line(host), *columns([(plan_line(plan), f"on {plan.base_image}") for plan in plans])]
    return output.report(findings, lines, stacks=list(map(plan_json, plans)), host=host_json(host))
