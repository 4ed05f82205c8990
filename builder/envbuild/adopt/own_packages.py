"""Chooses which of the repository's own projects are installed as editable packages."""

from pathlib import Path

from envbuild.adopt.survey import Survey
from envbuild.lock.built.project_metadata import ProjectMetadata
from envbuild.profile.write import Entry
from envbuild.usercode.tree import Tree


def editable_entry(tree: Tree, survey: Survey) -> Entry:
    """Return the profile's `editable`. Its projects leave `survey.extensions` if they have nothing to compile."""
    dependencies = survey.dependencies
    required = {local.folder for local in dependencies.declared.local}
    around_entry = survey.entry.parents if survey.entry else [Path()]
    folders = []
    for folder in dict.fromkeys([*dependencies.projects.values(), *sorted(required)]):
        project = ProjectMetadata(tree.root / folder)
        is_wanted = folder in required or folder in survey.extensions.entries
        is_wanted = is_wanted or (folder in around_entry and project.is_package)
        # Only a real build can tell a computed version to the code that looks it up.
        needs_build = project.is_compiled or (folder in survey.extensions.entries and not project.version)
        if is_wanted and project.name and not needs_build and str(folder).isprintable():
            survey.extensions.entries.pop(folder, None)
            # The local packages in a project's lock are installed without an entry.
            if not (dependencies.project_lock and folder in required):
                folders.append((survey.into / folder).as_posix())
    return (
        "editable",
        sorted(folders),
        "installed with their scripts and metadata; edits to the code need no build",
    )
