"""The `init` command, and the options that it shares with `revive`."""

import shlex
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from envbuild.adopt.options import InitOptions
from envbuild.cli import options
from envbuild.cli.output import Output, finding_lines, host_line, plan_json, plan_line
from envbuild.commands.init import NOT_VERIFIED, initialize
from envbuild.core.findings import ranked
from envbuild.environment.variant import Variant
from envbuild.host import Host
from envbuild.host.local import this_machine
from envbuild.machine.settings import Settings
from envbuild.profile import values
from envbuild.profile.load import DEFAULT_NAME


@dataclass(frozen=True)
class ProfileFlags:
    init: InitOptions
    variant: Variant
    # The file to write the profile to, or None for stdout.
    path: Path | None
    overwrite: bool


def _flags(
    given_host: Host | None, variant: Variant, path: Path, force: bool, **choices: Any
) -> ProfileFlags:
    options.refuse_together({"--cpu": variant.is_cpu, "--cuda": choices["cuda"]})
    init = InitOptions(given_host or this_machine(), cpu=variant.is_cpu, platform=variant.platform, **choices)
    file = path / DEFAULT_NAME if path.is_dir() else path
    return ProfileFlags(init, variant, None if path == Path("-") else file, force)


profile_options = options.group(
    "flags",
    _flags,
    entry=click.option("--entry", type=Path, metavar="FILE", help="The script or notebook that trains."),
    file=click.option("--file", type=Path, metavar="FILE", help="The dependency file, if there are several."),
    groups=click.option(
        "--group",
        "groups",
        multiple=True,
        type=options.Checked("name", values.package_name),
        help="Also install this dependency group, or use this pixi environment; repeatable.",
    ),
    extras=click.option(
        "--extra",
        "extras",
        multiple=True,
        type=options.Checked("name", values.package_name),
        help="Install this extra of the project; repeatable.",
    ),
    framework=click.option("--framework", type=options.SPEC, help="The framework, such as jax or 'torch<2'."),
    cuda=options.cuda,
    python=options.python,
    as_of=click.option(
        "--as-of", type=options.Checked("date", values.date), help="Choose the versions of this date."
    ),
    pypi_only=click.option("--pypi-only", is_flag=True, help="Use only framework builds that are on PyPI."),
    path=click.option(
        "-o",
        "--output",
        "path",
        type=Path,
        default=DEFAULT_NAME,
        help=f"The new profile's file or folder; {DEFAULT_NAME} by default. `init` also takes - for stdout.",
    ),
    force=click.option("--force", is_flag=True, help="Overwrite the profile if it exists."),
    given_host=options.host,
    variant=options.variant,
)


@options.command("init", profile_options, options.settings, options.report)
@click.argument("repository", required=False, metavar="[PATH|GIT_URL]")
@click.option("--from-env", type=Path, help="Copy the versions of this virtualenv or conda environment.")
def init_command(
    repository: str | None, from_env: Path | None, flags: ProfileFlags, settings: Settings, output: Output
) -> int:
    """Write a profile for a repository, an environment or a framework; builds nothing.

    Examples:
      envbuild init . --entry train.py --gpu v100 --driver 535
      envbuild init https://github.com/google-research/multinerf -o multinerf.yaml
      envbuild init --from-env .venv
      envbuild init --framework jax
    """
    init = replace(flags.init, environment=from_env)
    options.refuse_together({"--from-env": from_env, "a repository or --as-of": repository or init.as_of})
    if not repository and (init.file or init.entry or init.groups or init.extras or init.pypi_only):
        raise click.UsageError(
            "--entry, --file, --group, --extra and --pypi-only need a repository, such as `.`."
        )
    if not (repository or init.framework or from_env):
        raise click.UsageError("Pass a repository, such as `.`, or --framework, or --from-env.")
    announce = partial(click.echo, err=True)
    draft = initialize(repository, init, flags.path, flags.overwrite, flags.variant, settings, announce)
    scripts = {
        "entry": draft.entry and str(draft.entry),
        "other_entries": list(map(str, draft.other_entries)),
        "missing_arguments": list(draft.missing_arguments),
    }
    lines = [host_line(init.host)]
    if draft.plan is None:
        output.report(draft.findings, [*lines, "No profile was written."], path=None, stack=None, **scripts)
        return 1
    findings = [*draft.findings, NOT_VERIFIED]
    if flags.path is None and not output.as_json:
        click.echo(draft.text, nl=False)
        announce("\n".join(finding_lines(ranked(findings))))
        return output.strict_status(findings)
    path = flags.path and str(flags.path)
    lines.append(f"Stack: {plan_line(draft.plan)}")
    lines.append(f"Wrote {path}. Next: envbuild build {shlex.quote(path or '-')}")
    stack = plan_json(draft.plan)
    return output.report(findings, lines, path=path, stack=stack, profile=draft.text, **scripts)
