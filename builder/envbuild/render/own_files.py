"""Takes a snapshot of the files that a profile copies into its image. Their hash is part of the image's tag."""

import codecs
import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.lock.model import Lock
from envbuild.lock.store import lock_text
from envbuild.machine.files import read_bytes, read_text
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.render.context import Context
from envbuild.source.entries import Folder
from envbuild.source.own_outputs import OWN_NAMES, without_own_outputs
from envbuild.source.secrets import embedded_tokens, text_of
from envbuild.source.snapshot import snapshot

# The file name of the diff that ports the user's code. The file is stored next to the profile.
DIFF_NAME = "envbuild.patch"
_CONTEXT_LINES = 3


@dataclass(frozen=True)
class OwnFiles:
    files: Context
    # Findings about the files that were left out as secrets, and about large files.
    findings: list[Finding]


def own_files(profile: Profile, lock: Lock, own_paths: list[Path]) -> OwnFiles:
    """Return the files to copy. `own_paths` lists envbuild's files, such as the profile, to omit from sources."""
    files = Context()
    findings = _add_source(files, profile, lock, own_paths)
    files |= patch_files(profile)
    _add_checks(files, profile, lock)
    files.add_text("smoke/lock.yaml", lock_text(lock))
    return OwnFiles(files, findings)


def _add_source(files: Context, profile: Profile, lock: Lock, own_paths: list[Path]) -> list[Finding]:
    checkouts = iter(lock.source)
    findings = []
    for source in profile.source:
        folder = PurePosixPath("src", source.into)
        if source.path is None:
            files.checkouts.append((str(folder), next(checkouts)))
            continue
        taken = snapshot(source.path, source.include, [*OWN_NAMES, *source.exclude])
        entries = without_own_outputs(taken.entries, own_paths)
        if all(isinstance(entry, Folder) for entry in entries.values()):
            fix = "Check its .gitignore and .dockerignore, and the source's `exclude`."
            raise InputError(f"the source {source.path} is empty, or all its files are ignored", fix)
        files.entries |= {str(folder / name): entry for name, entry in entries.items()}
        findings += taken.findings
    return findings


def patch_files(profile: Profile) -> Context:
    files = Context()
    listed = []
    for number, patch in enumerate(profile.patches, 1):
        entry = patch.model_dump(mode="json", by_alias=True, exclude_none=True)
        if patch.diff:
            entry.update(diff=f"{number}.diff", name=patch.diff.name)
            if patch.diff.name == DIFF_NAME:
                # The port stays in effect while the user edits the code, also next to a ported line.
                entry["fuzz"] = _CONTEXT_LINES
            files.entries[f"patches/{number}.diff"] = read_diff(patch.diff)
        listed.append(entry)
    if listed:
        files.add_text("patches/patches.json", json.dumps(listed, indent=1))
    return files


def read_diff(path: Path) -> bytes:
    """Read a diff byte for byte, since it must match another file's line endings and encoding."""
    data = read_bytes(path)
    _require_no_token(path)
    # PowerShell's `git diff > file` writes UTF-16, which patch cannot read.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = read_text(path).encode()
    return data if data.endswith(b"\n") else data + b"\n"


def _require_no_token(path: Path) -> None:
    for token in embedded_tokens(path.name, text_of(read_bytes(path))):
        raise InputError(
            f"{path}:{token.line}: this looks like {token.kind}, which would be stored in the image",
            "Remove it from the file. Read it from an environment variable, and pass that to each run with `-e NAME`.",
        )


def _add_checks(files: Context, profile: Profile, lock: Lock) -> None:
    scripts = {f"checks/{number}/{path.name}": path for number, path in enumerate(profile.smoke.scripts)}
    for name, path in scripts.items():
        _require_no_token(path)
        files.add_text(f"smoke/{name}", read_text(path))
    checks = {
        "framework": lock.plan.framework.name,
        "cuda": lock.plan.cuda,
        "imports": profile.smoke.imports,
        "scripts": list(scripts),
        "entry": profile.smoke.entry,
        "extensions": _extensions_to_check(profile, lock),
    }
    files.add_text("smoke/smoke.json", json.dumps(checks, indent=1))


def _extensions_to_check(profile: Profile, lock: Lock) -> dict[str, bool]:
    """Return the extensions that `smoke` imports, and whether `audit` expects CUDA code in each."""
    names = {requirement_name(extension.package) for extension in profile.extensions if extension.package}
    urls = {extension.git for extension in profile.extensions if extension.git}
    wheels = [wheel for wheel in lock.wheels if wheel.prebuilt or wheel.name in names]
    has_cuda = {wheel.name: wheel.prebuilt and bool(lock.plan.cuda) for wheel in wheels}
    for extension in lock.extensions:
        package = extension.package
        is_listed = extension.path or package.name in names or (package.git and package.git.url in urls)
        if is_listed or extension.cuda or distributions.named(package.name).built_against_torch:
            has_cuda[package.name] = extension.cuda
    return has_cuda
