"""Commands that only read: list, show, schema and completion."""

import json

import click
from click.shell_completion import get_completion_class

from envbuild.cli import options
from envbuild.cli.output import Output, columns, plan_json
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile.json_schema import json_schema
from envbuild.profile.load import load_profile, shipped_profiles


@click.command("list")
@options.output
@options.debug
def list_command(output: Output) -> None:
    """List the shipped profiles.

    \b
    Examples:
      envbuild list --json
    """
    rows = [(name, load_profile(name).profile.description) for name in shipped_profiles()]
    output.result([{"name": name, "description": text} for name, text in rows], columns(rows))


@click.command("show")
@options.profile_argument()
@options.variant
@options.output
@options.debug
def show_command(profile: str, variant: Variant, output: Output) -> None:
    """Show a profile's plan, with the reason for each choice.

    \b
    Examples:
      envbuild show k80-cuda11.4-tf2.11
      envbuild show ./envbuild.yaml --cuda-from conda
    """
    project = Project.named(profile, variant)
    loaded, plan, target = project.loaded, project.plan, project.target
    project.require_published(plan)
    choices = [
        ("platform", "platform", plan.platform.value),
        ("framework", plan.framework.name, plan.framework.version),
        ("binary", FRAMEWORKS[plan.framework.name].binary_package, plan.framework.binary),
        ("build", "build", plan.framework.build),
        ("python", "Python", plan.python),
        ("cuda", "CUDA", plan.cuda),
        ("cudnn", "cuDNN", plan.cudnn),
        ("base_image", "base image", plan.base_image),
        ("bounds", "bounds", ", ".join(plan.bounds)),
    ]
    rows = [
        (label, value, plan.reasons[key]) for key, label, value in choices if value and key in plan.reasons
    ]
    heading = f"{loaded.name}: {loaded.profile.description}".removesuffix(": ")
    lines = [heading, f"Target: {target if target.is_known else 'none'}", "", *columns(rows)]
    output.result({"name": loaded.name, **plan_json(plan)}, lines)


@click.command("schema")
@options.debug
def schema_command() -> None:
    """Print the JSON Schema of profiles, for editors.

    \b
    Examples:
      envbuild schema > profile.schema.json
    """
    click.echo(json.dumps(json_schema(), indent=2))


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@options.debug
def completion_command(shell: str) -> None:
    """Print a shell's completion script.

    \b
    Examples:
      eval "$(envbuild completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion is not None
    root = click.get_current_context().find_root().command
    click.echo(completion(root, {}, "envbuild", "_ENVBUILD_COMPLETE").source())
