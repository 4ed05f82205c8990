"""The files that a profile brings into its image, as they were at one moment. The tag is made from them."""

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


@dataclass(frozen=True)
class OwnFiles:
    files: Context
    # What was left out as a secret, and what is large.
    findings: list[Finding]


def own_files(profile: Profile, lock: Lock, own_paths: list[Path]) -> OwnFiles:
    """`own_paths` are files of envbuild's, such as the profile itself, which are no part of a source."""
    files = Context()
    findings = _add_source(files, profile, lock, own_paths)
    files |= patch_files(profile)
    _add_checks(files, profile, lock)
    files.add_text("smoke/lock.yaml", lock_text(lock))
    return OwnFiles(files, findings)


def _add_source(files: Context, profile: Profile, lock: Lock, own_paths: list[Path]) -> list[Finding]:
    checkouts, findings = iter(lock.source), []
    for source in profile.source:
        folder = PurePosixPath("src", source.into)
        if source.path is None:
            files.checkouts.append((str(folder), next(checkouts)))
            continue
        taken = snapshot(source.path, source.include, [*OWN_NAMES, *source.exclude])
        entries = without_own_outputs(taken.entries, own_paths)
        if all(isinstance(entry, Folder) for entry in entries.values()):
            raise InputError(f"{source.path} has no files that are not ignored", "Check its ignore files.")
        files.entries |= {str(folder / name): entry for name, entry in entries.items()}
        findings += taken.findings
    return findings


def patch_files(profile: Profile) -> Context:
    files, listed = Context(), []
    for number, patch in enumerate(profile.patches, 1):
        entry = patch.model_dump(mode="json", by_alias=True, exclude_none=True)
        if patch.diff:
            entry.update(diff=f"{number}.diff", name=patch.diff.name)
            files.entries[f"patches/{number}.diff"] = _diff(patch.diff)
        listed.append(entry)
    if listed:
        files.add_text("patches/patches.json", json.dumps(listed, indent=1))
    return files


def _diff(path: Path) -> bytes:
    """Byte for byte, since it must match another file's line ends and encoding."""
    data = read_bytes(path)
    _require_no_token(path)
    # PowerShell's `git diff > file` writes UTF-16, which patch cannot read.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = read_text(path).encode()
    return data if data.endswith(b"\n") else data + b"\n"


def _require_no_token(path: Path) -> None:
    for token in embedded_tokens(path.name, text_of(read_bytes(path))):
        raise InputError(
            f"{path}:{token.line}: this looks like {token.kind}, which the image would keep",
            "Read it from the environment, and pass it to each run with `-e NAME`.",
        )


def _add_checks(files: Context, profile: Profile, lock: Lock) -> None:
    scripts = {f"checks/{number}/{path.name}": path for number, path in enumerate(profile.smoke.scripts)}
    for name, path in scripts.items():
        _require_no_token(path)
        files.add_text(f"smoke/{name}", read_text(path))
    wanted = {
        "framework": lock.plan.framework.name,
        "cuda": lock.plan.cuda,
        "imports": profile.smoke.imports,
        "scripts": list(scripts),
        "entry": profile.smoke.entry,
        "extensions": _to_prove(profile, lock),
    }
    files.add_text("smoke/smoke.json", json.dumps(wanted, indent=1))


def _to_prove(profile: Profile, lock: Lock) -> dict[str, bool]:
    """The extensions that `smoke` imports, and whether `audit` expects CUDA code in each."""
    asked = {requirement_name(each.package) for each in profile.extensions if each.package}
    from_git = {each.git for each in profile.extensions if each.git}
    found = {
        each.name: each.prebuilt and bool(lock.plan.cuda)
        for each in lock.wheels
        if each.prebuilt or each.name in asked
    }
    for each in lock.extensions:
        package = each.package
        is_asked = each.path or package.name in asked or (package.git and package.git.url in from_git)
        if is_asked or each.cuda or distributions.named(package.name).built_against_torch:
            found[package.name] = each.cuda
    return found
