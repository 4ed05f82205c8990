"""Collects the findings that `init` reports about its draft."""

from collections.abc import Iterator

from envbuild.adopt.notes import some_of
from envbuild.adopt.options import InitOptions
from envbuild.adopt.stack import FittedStack
from envbuild.adopt.survey import Survey
from envbuild.core.findings import Finding
from envbuild.core.versions import starts_with


def draft_findings(
    survey: Survey, fitted: FittedStack, options: InitOptions, broken_apis: list[Finding]
) -> list[Finding]:
    return [
        *_stack_findings(fitted, options),
        *survey.training.findings,
        *_command_findings(survey),
        *broken_apis,
        *fitted.choice.findings,
        *survey.imports.findings(),
        *survey.extensions.findings,
        *_file_findings(survey, options),
        *survey.dependencies.findings,
        *survey.dependencies.declared.notes.findings(),
    ]


def _stack_findings(fitted: FittedStack, options: InitOptions) -> Iterator[Finding]:
    stack = fitted.stack
    if fitted.has_moved:
        message = f"The profile uses {stack.framework} {stack.version}, {fitted.reasons['framework']}."
        fix = "Another release can behave differently, so compare your results with the published ones."
        yield Finding("framework-moved", "warning", message, fix)
    for name, asked, used in (("Python", options.python, stack.python), ("CUDA", options.cuda, stack.cuda)):
        if asked and used and not starts_with(used, asked) and not starts_with(asked, used):
            message = (
                f"{name} {asked} does not work with this framework and target, so the profile uses {used}."
            )
            yield Finding("not-as-asked", "warning", message)


def _command_findings(survey: Survey) -> Iterator[Finding]:
    command = survey.command
    if command is None and survey.entry:
        message = (
            f"No script seems to train, so the profile has no `command`; {survey.entry} is only imported."
        )
        yield Finding("not-as-asked", "warning", message, "Name the script to run with --entry.")
    if command and command.missing:
        message = f"The command `{command.text}` is missing arguments: {', '.join(command.missing)}."
        fix = "Add your values to `command` in the profile. Pass a secret with `-e` when you run it."
        yield Finding("line-changed", "warning", message, fix)
    if command and command.outside:
        message = f"{command.place}: the command reads {some_of(command.outside)}, which is not in the image."
        yield Finding("not-verified", "warning", message, "Add it to `mounts`, or change `command`.")
    if command and command.is_rescaled:
        message = f"{command.place}: the author's number of GPUs and machines was removed from the command."
        fix = "The total batch size may depend on that number. Set it in `command` for your machine."
        yield Finding("line-changed", "warning", message, fix)


def _file_findings(survey: Survey, options: InitOptions) -> Iterator[Finding]:
    if survey.dependencies.path is None:
        message = "No dependency file was found, so the packages come from the imports and the README."
        yield Finding("no-dependency-file", "info", message, "If there is one, name it with --file.")
    if survey.entry is None:
        message = "No training script was found, so the smoke test will load none of the repository's code."
        yield Finding("not-verified", "warning", message, "Name the script with --entry.")
    elif survey.other_entries and not options.entry:
        message = f"Chose {survey.entry} as the training script, and not {some_of(survey.other_entries)}."
        yield Finding("other-files", "info", message, "Use --entry to choose another script.")
    if unparsed := [path for path, module in survey.usage.catalogue.modules.items() if module.path is None]:
        message = f"Skipped files that envbuild's own Python cannot parse: {some_of(unparsed)}."
        yield Finding("file-unreadable", "info", message)
