"""What `init` tells the user about its draft."""

from envbuild.adopt.fitting import Fitted
from envbuild.adopt.notes import some_of
from envbuild.adopt.options import InitOptions
from envbuild.adopt.survey import Survey
from envbuild.core.findings import Finding
from envbuild.core.versions import starts_with


def remarks(found: Survey, fitted: Fitted, options: InitOptions, broken_apis: list[Finding]) -> list[Finding]:
    return [
        *_on_the_stack(fitted, options),
        *found.training.findings,
        *_on_the_command(found),
        *broken_apis,
        *fitted.choice.findings,
        *found.supplied.findings(),
        *found.extensions.findings,
        *_on_what_was_read(found, options),
        *found.dependencies.findings,
        *found.dependencies.declared.notes.findings(),
    ]


def _on_the_stack(fitted: Fitted, options: InitOptions) -> list[Finding]:
    stack, found = fitted.stack, []
    if fitted.has_moved:
        message = f"Moved to {stack.framework} {stack.version}: {fitted.reasons['framework'].rstrip('.')}."
        found.append(
            Finding("framework-moved", "warning", message, "Check the code's results against the paper's.")
        )
    for name, asked, taken in (("Python", options.python, stack.python), ("CUDA", options.cuda, stack.cuda)):
        if asked and taken and not starts_with(taken, asked) and not starts_with(asked, taken):
            message = f"{name} {asked} does not suit this stack, which has {taken}."
            found.append(Finding("not-as-asked", "warning", message))
    return found


def _on_the_command(survey: Survey) -> list[Finding]:
    command = survey.command
    if command is None:
        message = f"No script seems to train, so the profile has no `command`; {survey.entry} is only loaded."
        fix = "Name the script to start with --entry."
        return [Finding("not-as-asked", "warning", message, fix)] if survey.entry else []
    found = []
    if command.missing:
        message = f"The command `{command.text}` lacks {', '.join(command.missing)}."
        fix = "Add your values to `command` in the profile. Pass a secret with `-e` when you run it."
        found.append(Finding("line-changed", "warning", message, fix))
    if command.outside:
        message = f"{command.place}: the command reads {some_of(command.outside)}, which the image lacks."
        found.append(Finding("not-verified", "warning", message, "Add it to `mounts`, or change `command`."))
    if command.is_rescaled:
        message = f"{command.place}: the command no longer asks for the author's number of GPUs and machines."
        fix = "The total batch size may depend on that number. Set it in `command` for your machine."
        found.append(Finding("line-changed", "warning", message, fix))
    return found


def _on_what_was_read(survey: Survey, options: InitOptions) -> list[Finding]:
    found = []
    if survey.dependencies.path is None:
        message = "No dependency file was found, so the packages come from the imports and the README."
        found.append(Finding("no-dependency-file", "info", message, "If there is one, name it with --file."))
    if survey.entry is None:
        message = "No entry script was found, so the smoke test will load none of the repository's code."
        found.append(Finding("not-verified", "warning", message, "Name one with --entry."))
    elif survey.other_entries and not options.entry:
        message = f"Took {survey.entry} as the entry script, and not {some_of(list(map(str, survey.other_entries)))}."
        found.append(Finding("other-files", "info", message, "--entry chooses another."))
    if unreadable := [
        str(at) for at, module in survey.usage.catalogue.modules.items() if not module.is_readable
    ]:
        message = f"Files that this Python cannot parse were not read: {some_of(unreadable)}."
        found.append(Finding("file-unreadable", "info", message))
    return found
