"""Collects the findings that `init` reports about its draft."""

from collections.abc import Iterator

from envbuild.adopt.notes import Notes, some_of
from envbuild.adopt.options import InitOptions
from envbuild.adopt.stack import FittedStack
from envbuild.adopt.survey import Survey
from envbuild.core.findings import Finding
from envbuild.core.versions import starts_with
from envbuild.machine.urls import redacted
from envbuild.plan.request import framework_of
from envbuild.usercode.lines import Line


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
        *_dockerfile_findings(survey, fitted),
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
        yield Finding("arguments-missing", "warning", message, fix)
    if command and command.outside:
        message = f"{command.place}: the command reads {some_of(command.outside)}, which is not in the image."
        yield Finding("not-verified", "warning", message, "Add it to `mounts`, or change `command`.")
    if command and command.is_rescaled:
        message = f"{command.place}: the author's number of GPUs and machines was removed from the command."
        fix = "The total batch size may depend on that number. Set it in `command` for your machine."
        yield Finding("line-changed", "warning", message, fix)


def _dockerfile_findings(survey: Survey, fitted: FittedStack) -> Iterator[Finding]:
    """Report whatever the profile does not take from the Dockerfile."""
    if error := survey.dockerfile_error:
        yield Finding("file-unreadable", "warning", f"Skipped {error.message}.", error.fix)
    dockerfile = survey.dockerfile
    if dockerfile is None:
        return
    if dockerfile.unverified_base:
        message = f"envbuild's record of the versions in {dockerfile.unverified_base} is not verified."
        fix = "Compare the profile's framework, Python and CUDA with NVIDIA's release notes for that tag."
        yield Finding("not-verified", "warning", message, fix)
    notes = Notes(list(dockerfile.notes.all))
    if dockerfile.command and dockerfile.command[0] != (survey.command and survey.command.place):
        notes.dropped(
            dockerfile.command[0], "the image's command", "it does not start the chosen training script"
        )
    if survey.dependencies.path != dockerfile.path:
        declared = dockerfile.declared
        notes.all += [note for note in declared.notes.all if note.place.file == dockerfile.path]
        listed = survey.dependencies.declared.packages
        unused = [
            redacted(line.text)
            for line in declared.packages + declared.unknown_conda
            if line.place.file == dockerfile.path and not _is_kept(line, listed, fitted)
        ]
        extras = survey.dependencies.declared.extras
        listed_names = {line.name for line in listed}
        unused += [
            f"the extra {name}"
            for local in declared.local
            for name in local.extras
            if name not in extras or any(line.name not in listed_names for line in extras[name])
        ]
        unused += [name for name in declared.conda if name not in survey.dependencies.declared.conda]
        if unused:
            message = (
                f"{dockerfile.path} also installs {some_of(unused)}, but the packages and their versions come from "
                f"{survey.dependencies.path or 'the imports'}."
            )
            fix = f"To use them, pass `--file {dockerfile.path}`."
            if survey.dependencies.project_lock:
                fix = "Add those that the training needs to the project's lock, or to `packages`."
            yield Finding("line-dropped", "warning", message, fix)
    yield from notes.findings()


def _is_kept(line: Line, listed: list[Line], fitted: FittedStack) -> bool:
    if framework_of(line.requirement) == fitted.stack.framework:
        return not line.pin or line.pin == fitted.stack.version
    is_open = not (line.requirement.specifier or line.requirement.url)
    return any(other.text == line.text or (is_open and other.name == line.name) for other in listed)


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
