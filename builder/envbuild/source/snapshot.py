"""Lists and hashes the files of a local source, except those that are ignored or look like secrets."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.source import secrets
from envbuild.source.entries import Entry, File, Folder, children
from envbuild.source.ignore_rules import GitIgnored, Patterns, dockerignore

LARGE_FILE_BYTES = 50 * 10**6
LARGE_FOLDER_BYTES = 250 * 10**6

_CHUNK_BYTES = 2**20


@dataclass
class Snapshot:
    entries: dict[str, Entry] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def snapshot(root: Path, include: list[str], exclude: list[str]) -> Snapshot:
    """Return the source's files, and raise SecretInSourceError if code or configuration holds a token.

    `include` wins over `exclude` and the ignore files. To include a secret, it must name the file itself.
    """
    taken = Snapshot()
    included = Patterns(include)
    left_out: list[str] = []
    embedded: list[secrets.EmbeddedToken] = []
    try:
        for name, entry in _Selection(root, included, Patterns(exclude)).walk("", is_ignored=False):
            may_be_secret = not secrets.is_asked_for(name, included)
            if may_be_secret and secrets.is_named_as_secret(name, isinstance(entry, Folder)):
                left_out += [] if isinstance(entry, Folder) else [name]
                continue
            if isinstance(entry, File):
                entry, start = _hashed(entry, secrets.searched_bytes(name) if may_be_secret else 0)
                text = secrets.text_of(start)
                if secrets.is_only_a_secret(name, text):
                    left_out.append(name)
                    continue
                embedded += secrets.embedded_tokens(name, text) if text else []
            taken.entries[name] = entry
    except OSError as error:
        raise _unreadable(error, root) from error
    if embedded:
        raise secrets.SecretInSourceError(root.resolve(), embedded)
    not_explicitly_included = {
        name: entry for name, entry in taken.entries.items() if not included.match(name, False)
    }
    taken.findings = [*_secrets_left_out(root, left_out), *_large_files(root, not_explicitly_included)]
    return taken


def listing(root: Path, include: list[str], exclude: list[str]) -> dict[str, Entry]:
    """Return the entries that are not ignored, without reading any file."""
    try:
        return dict(_Selection(root, Patterns(include), Patterns(exclude)).walk("", is_ignored=False))
    except OSError as error:
        raise _unreadable(error, root) from error


def sha256_of(path: Path) -> str | None:
    """Return a file's hash, or None if it cannot be read."""
    try:
        return _hashed(File(path, 0, is_program=False))[0].sha256
    except OSError:
        return None


def _unreadable(error: OSError, root: Path) -> InputError:
    fix = "Make it readable, or add it to the source's `exclude`."
    return InputError(f"cannot read {error.filename or root}: {error.strerror}", fix)


class _Selection:
    def __init__(self, root: Path, included: Patterns, excluded: Patterns) -> None:
        self._root = root
        self._included = included
        self._excluded = excluded
        self._git = GitIgnored(root)
        self._docker = dockerignore(root)

    def walk(self, folder: str, is_ignored: bool) -> Iterator[tuple[str, Entry]]:
        """Yield the selected entries. With `is_ignored`, git ignores the folder, and only `include` can select."""
        for path, entry in children(self._root / folder):
            name = f"{folder}/{path.name}".lstrip("/")
            is_folder = isinstance(entry, Folder)
            by_git = is_ignored or self._git.match(name, is_folder)
            excluding_rules = [
                rules for rules in (self._docker, self._excluded) if rules.match(name, is_folder)
            ]
            if not (by_git or excluding_rules) or self._included.match(name, is_folder):
                yield name, entry
            has_exceptions = not by_git and all(
                patterns.may_reach_into(name, True) for patterns in excluding_rules
            )
            if is_folder and (has_exceptions or self._included.may_reach_into(name, False)):
                self._git.enter(name)
                yield from self.walk(name, by_git)


def _hashed(file: File, kept_bytes: int = 0) -> tuple[File, bytes]:
    """Return the file with its hash, and its first bytes. One read gives both, so the secret scan sees hashed data."""
    with file.path.open("rb") as opened:
        start = opened.read(min(kept_bytes, file.size + 1))
        total = hashlib.sha256(start)
        while chunk := opened.read(_CHUNK_BYTES):
            total.update(chunk)
        return replace(file, size=opened.tell(), sha256=total.hexdigest()), start


def _secrets_left_out(root: Path, names: list[str]) -> list[Finding]:
    if not names:
        return []
    message = f"These files in {root.resolve()} look like secrets, and are left out of the image: {_first_few(names)}."
    fix = f"Mount those that the code needs. To copy one in, add `include: [/{names[0]}]` to the source."
    return [Finding("secret-left-out", "info", message, fix)]


def _large_files(root: Path, entries: dict[str, Entry]) -> list[Finding]:
    sizes = {name: entry.size for name, entry in entries.items() if isinstance(entry, File)}
    large = Counter({name: size for name, size in sizes.items() if size >= LARGE_FILE_BYTES})
    folders: Counter[str] = Counter()
    for name in sizes.keys() - large.keys():
        folders[f"{name.partition('/')[0]}/" if "/" in name else "*"] += sizes[name]
    large.update({name: size for name, size in folders.items() if size >= LARGE_FOLDER_BYTES})
    if not large:
        return []
    listed = _first_few([f"{name} ({size / 1e6:,.0f} MB)" for name, size in large.most_common()])
    message = f"Large files in {root.resolve()} are copied into the image, and anyone who pulls it gets them: {listed}."
    largest = large.most_common(1)[0][0]
    fix = f"Add `exclude: [/{largest}]` to the source and mount it instead. To keep it, add it to `include`."
    return [Finding("large-source", "warning", message, fix)]


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
