"""The `show`, `list`, `schema` and `completion` commands, which only print."""

import json

import click
from click.shell_completion import get_completion_class

from envbuild.cli import options
from envbuild.cli.main import cli
from envbuild.cli.output import Output, columns, plan_json
from envbuild.environment.project import Project
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile.json_schema import json_schema
from envbuild.profile.load import load_profile, shipped_profiles


@options.command("show", options.project, options.output)
def show_command(project: Project, output: Output) -> None:
    """Print the versions that a profile gets, and why; does not check them against a GPU.

    Examples:
      envbuild show k80-cuda11.4-tf2.11
      envbuild show ./envbuild.yaml --cuda-from conda
    """
    plan = project.plan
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
    reasons = plan.reasons
    rows = [(label, value, reasons[key]) for key, label, value in choices if value and key in reasons]
    heading = f"{project.loaded.name}: {project.loaded.profile.description}".removesuffix(": ")
    lines = [heading, f"Target: {project.target if project.target.is_known else 'none'}", "", *columns(rows)]
    output.result({"name": project.loaded.name, **plan_json(plan)}, lines)


@options.command("list", options.output)
def list_command(output: Output) -> None:
    """List the profiles that ship with envbuild.

    Examples:
      envbuild list --json
    """
    rows = [(name, load_profile(name).profile.description) for name in shipped_profiles()]
    output.result([{"name": name, "description": text} for name, text in rows], columns(rows))


@options.command("schema", options.output)
def schema_command(output: Output) -> None:
    """Print the JSON Schema of profiles, for editors.

    Examples:
      envbuild schema > profile.schema.json
    """
    schema = json_schema()
    output.result(schema, [json.dumps(schema, indent=2)])


@options.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion_command(shell: str) -> None:
    """Print the tab completion script for a shell.

    Examples:
      eval "$(envbuild completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion is not None
    click.echo(completion(cli, {}, "envbuild", "_ENVBUILD_COMPLETE").source())
