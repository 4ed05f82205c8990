"""Works out the one diff that ports a profile's source to its locked versions."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from envbuild.core import remedies as remedy_kinds
from envbuild.core.findings import Finding
from envbuild.core.remedies import AddPackage, Remedy, RewriteCode, SetKey
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.environment.trial import index_of_own_diff
from envbuild.lock import git
from envbuild.machine.files import MAX_TEXT_BYTES
from envbuild.port.diffs import diff_between, with_diff
from envbuild.port.rewriter import SUFFIXES, Place, Rewrite, rewrite
from envbuild.port.schema import rules_for
from envbuild.profile.schema import Patch
from envbuild.render.context import Context
from envbuild.render.extension_files import touched_by
from envbuild.render.own_files import DIFF_NAME, read_diff
from envbuild.repair.loop import Change, Obstacle
from envbuild.source.entries import File

# The diff is written anew from the files' contents, which would lose these.
_BEYOND_CONTENTS = re.compile(
    rb"(?m)^(GIT binary patch|rename from |copy from |new mode |new file mode 1(?!00644))"
)


@dataclass(frozen=True)
class Port:
    # The diff, with any package and variable that the new code needs. None if there is nothing to change.
    change: Change | None = None
    # The files and lines that the change fixes, numbered as in the environment's image.
    places: frozenset[tuple[str, int]] = frozenset()
    # The number of rewrites by each rule, most first.
    counts: dict[str, int] = field(default_factory=dict)
    # The places that no rewrite fixes.
    advice: list[Finding] = field(default_factory=list)


def port_for(environment: Environment, tools: Tools) -> Port:
    """Return the rewrites that the locked versions call for. Nothing is written."""
    patches = environment.profile.patches
    own_index = index_of_own_diff(environment.loaded)
    position = len(patches) if own_index is None else own_index
    earlier = [patch for patch in patches[:position] if not patch.package]
    later = [patch for patch in patches[position + 1 :] if not patch.package]
    own = patches[position : position + 1]

    base = _source_files(environment, tools)
    unreadable = {name for patch in earlier if not _apply(patch, base) for name in _touched(patch)}
    current = dict(base)
    if obstacle := _obstacle(environment, own, current):
        return Port(advice=[obstacle])
    # A later diff must still find its context, and a later replacement its text.
    off_limits = unreadable | {name for patch in later if patch.diff for name in _touched(patch)}
    protected: dict[str, list[str]] = {}
    for patch in later:
        if patch.replace:
            protected.setdefault(str(PurePosixPath(patch.file or "")), []).append(patch.replace)

    versions = versions_in(environment)
    result = rewrite(current, rules_for(versions), protected)
    blocked = sorted(off_limits & result.files.keys())
    rewritten = [place for place in result.rewritten if place.file not in blocked]
    ported = {name: data for name, data in result.files.items() if name not in blocked}
    advice = [*_advice(result, versions), *map(_blocked, blocked), *map(_failed, result.failed)]

    remedies: list[Remedy] = []
    if ported:
        remedies.append(RewriteCode(_listed_as(environment), diff=diff_between(base, current | ported)))
    needing = [place for place in (*rewritten, *result.remaining) if _needs(place, environment)]
    remedies += dict.fromkeys(remedy for place in needing for remedy in _needs(place, environment))
    if not remedies:
        return Port(advice=advice)
    fixed = [*rewritten, *(place for place in needing if place not in rewritten)]
    counts = dict(Counter(place.rule.name for place in fixed).most_common())
    # A rule may fix lines without touching them, as a new import of TensorFlow does.
    covered = [place for place in result.remaining if place.rule.name in counts and not place.step.advice]
    advised = [place for place in result.remaining if place.step.advice]
    places = _lines(fixed) | (_lines(covered) - _lines(advised))
    summary = ", ".join(f"{rule} ({count})" for rule, count in counts.items())
    return Port(
        Change(tuple(remedies), f"ports the code to the locked versions: {summary}"), places, counts, advice
    )


def with_port(obstacles: list[Obstacle], port: Port) -> list[Obstacle]:
    """Add the port to each obstacle's changes. A bound comes first, because it leaves the code as it is."""
    if port.change is None:
        return obstacles
    offered = []
    for obstacle in obstacles:
        # A patch of a single line gives way to the one diff, which fixes every place.
        patches = [
            change for change in obstacle.changes if isinstance(change.remedies[0], remedy_kinds.Patch)
        ]
        bounds = [change for change in obstacle.changes if change not in patches]
        is_fixed = (obstacle.finding.file, obstacle.finding.line) in port.places
        changes = (*bounds, port.change, *patches) if is_fixed else (*obstacle.changes, port.change)
        offered.append(Obstacle(obstacle.finding, changes))
    return offered


def unported(port: Port) -> list[Obstacle]:
    """Return the port as an obstacle of its own, so that it also reaches the lines that no check would run."""
    if port.change is None:
        return []
    message = "The code uses APIs that the locked versions have changed."
    return [Obstacle(Finding("api-removed", "warning", message, check="port"), (port.change,))]


def versions_in(environment: Environment) -> dict[str, str]:
    """Return the locked versions, with the framework's under its usual name whichever build it is."""
    plan = environment.plan
    return {plan.framework.name: plan.framework.version, **environment.lock.versions, "python": plan.python}


def _source_files(environment: Environment, tools: Tools) -> dict[str, bytes]:
    """Return the code under /src, and the other files that a patch changes, before any patch."""
    own_files = environment.own_files.files
    context = Context(dict(own_files.entries))
    for folder, checkout in own_files.checkouts:
        context.add_folder(folder, git.working_tree(checkout, tools.settings))
    patched = {name for patch in environment.profile.patches for name in _touched(patch)}
    files = {
        name.removeprefix("src/"): entry
        for name, entry in context.entries.items()
        if name.startswith("src/") and isinstance(entry, File)
    }
    return {
        name: file.path.read_bytes()
        for name, file in files.items()
        # A diff would have to quote a name with other characters, and the build does not read quoted names.
        if name in patched or (name.endswith(SUFFIXES) and name.isprintable() and file.size <= MAX_TEXT_BYTES)
    }


def _touched(patch: Patch) -> set[str]:
    return touched_by(read_diff(patch.diff)) if patch.diff else {str(PurePosixPath(patch.file or ""))}


def _apply(patch: Patch, files: dict[str, bytes]) -> bool:
    """Apply a patch to the files as the build does, and return whether it applied."""
    before = {name: files[name] for name in _touched(patch) & files.keys()}
    if patch.diff:
        after = with_diff(before, read_diff(patch.diff), needs_context=patch.diff.name != DIFF_NAME)
    else:
        after = {name: _replaced(data, patch) for name, data in before.items()}
    if after is not None:
        for name in before.keys() - after.keys():
            del files[name]
        files.update(after)
    return after is not None


def _replaced(data: bytes, patch: Patch) -> bytes:
    old = (patch.replace or "").encode()
    new = (patch.replacement or "").encode()
    if b"\r\n" in data and old not in data:
        return data.replace(old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n"))
    return data.replace(old, new)


def _obstacle(environment: Environment, own: list[Patch], files: dict[str, bytes]) -> Finding | None:
    """Apply the profile's own diff to the files if it has one. Return why no diff can be written, if so."""
    path = environment.loaded.path.with_name(DIFF_NAME)
    if not own and (path.exists() or path.is_symlink()):
        problem = f"{path} exists, and {environment.loaded.path.name} does not list it"
        fix = f"Rename that file, or add `diff: {DIFF_NAME}` under `patches` to have it extended."
    elif own and own[0].diff and _BEYOND_CONTENTS.search(read_diff(own[0].diff)):
        problem = f"{path} renames files, sets their modes or holds binary data, so it cannot be extended"
        fix = "Give it another name, also under `patches`."
    elif own and not _apply(own[0], files):
        problem = f"{path} no longer applies to the source"
        fix = "Delete it and its entry under `patches`, and run the command again."
    else:
        return None
    return Finding("patch-failed", "warning", f"The code was not ported: {problem}.", fix, check="port")


def _listed_as(environment: Environment) -> str:
    """Return the diff's path as the profile spells it, so that it is not listed twice."""
    entries = environment.loaded.documents[0].data.get("patches") or []
    paths = (entry["diff"] for entry in entries if entry.get("diff"))
    return next((path for path in paths if Path(path) == Path(DIFF_NAME)), DIFF_NAME)


def _needs(place: Place, environment: Environment) -> list[Remedy]:
    """Return the packages and variables that a place needs, and that the environment lacks."""
    packages = [name for name in place.step.packages if name not in environment.lock.versions]
    variables = {name: value for name, value in place.step.env.items() if name not in environment.profile.env}
    return [
        *map(AddPackage, packages),
        *(SetKey(value, key=f"env.{name}") for name, value in variables.items()),
    ]


def _lines(places: list[Place]) -> frozenset[tuple[str, int]]:
    return frozenset((place.file, line) for place in places for line in place.lines)


def _advice(result: Rewrite, versions: dict[str, str]) -> list[Finding]:
    findings = []
    for place in result.remaining:
        package = place.rule.package
        name = place.name.replace(".compat.v1.", ".")
        subject = name or "this line"
        message = f"{place.file}:{place.lines[0]}: {subject} may fail with {package} {versions[package]}"
        finding = Finding(
            "api-removed",
            "warning",
            f"{message}, and it cannot be safely rewritten automatically.",
            place.step.advice,
            check="port",
            name=name,
            package=package,
            file=place.file,
            line=place.lines[0],
        )
        findings += [finding] if place.step.advice else []
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.file, finding.line))


def _blocked(file: str) -> Finding:
    message = f"{file} was not ported, because another diff under `patches` changes it."
    fix = f"Check that `git apply` takes that diff, and list it before {DIFF_NAME}."
    return Finding("patch-failed", "warning", message, fix, check="port", file=file)


def _failed(file: str) -> Finding:
    message = f"{file} was not ported, because the rewritten file would not be valid code."
    return Finding("api-removed", "warning", message, "Port it by hand.", check="port", file=file)
