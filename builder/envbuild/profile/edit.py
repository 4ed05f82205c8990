"""Changes a profile, by its keys and the names of its packages."""

import contextlib
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from packaging.requirements import Requirement
from packaging.specifiers import Specifier, SpecifierSet

from envbuild.core.errors import BadValueError, InputError
from envbuild.core.remedies import Value
from envbuild.core.versions import v
from envbuild.profile import values
from envbuild.profile.load import conda_name
from envbuild.profile.schema import Profile
from envbuild.profile.yaml_text import YamlText

_SCRIPT = re.compile(r"(?<![^\s='\"])(?:\./)?\w[\w./-]*\.(?:py|sh)\b")
_REQUIREMENT_LISTS = ("packages", "constraints", "overrides", "extensions")


class ProfileEditor:
    def __init__(self, text: str, loaded: Profile | None = None) -> None:
        """Edit a valid profile's text. Pass `loaded` to include its inherited keys and requirements files."""
        self._yaml = YamlText(text)
        self._loaded = loaded or Profile()

    @property
    def text(self) -> str:
        return self._yaml.text

    def add(self, key: str, item: Value, why: str) -> None:
        entries = self._entries(key)
        is_listed = _identity(item) in map(_identity, entries) if key == "extensions" else item in entries
        if not is_listed:
            self._yaml.append(key, item, why)

    def put(self, key: str, value: Value, why: str) -> None:
        outer, _, inner = key.partition(".")
        current = self._yaml.data.get(outer)
        if not inner:
            self._yaml.put((outer,), value, why)
        elif isinstance(current, dict):
            self._yaml.put((outer, inner), value, why)
        else:
            self._yaml.put((outer,), _expand_shorthand(outer, current) | {inner: value}, why)

    def require(self, key: str, requirement: str, why: str) -> None:
        """List a requirement in place of the package's entries, and keep the extras that they asked for.

        A requirement with a marker replaces only the entries that have the same marker.
        """
        entries = self._entries(key)
        replaced = _indices_of(key, requirement, entries)
        if key in _REQUIREMENT_LISTS:
            if marker := _parsed(key, requirement).marker:
                replaced = [index for index in replaced if _parsed(key, entries[index]).marker == marker]
            requirement = _with_extras(requirement, self.requirements(key, requirement))
        if not replaced:
            self._yaml.append(key, requirement, why)
            return
        for index in reversed(replaced[1:]):
            self._yaml.remove(key, index)
        entry = entries[replaced[0]]
        value = entry | {"package": requirement} if isinstance(entry, dict) else requirement
        self._yaml.put((key, replaced[0]), value, why)

    def lists(self, key: str, name: str) -> bool:
        return bool(_indices_of(key, name, self._entries(key)))

    def requirements(self, key: str, name: str) -> list[Requirement]:
        """Return the profile's own requirements for a package under `key`, or else those that it inherits."""
        # Constraints add up, so an inherited one cannot be changed from here.
        inherited = getattr(self._loaded, key) if key in ("packages", "overrides") else []
        for entries in (self._entries(key), inherited):
            if indices := _indices_of(key, name, entries):
                return [_parsed(key, entries[index]) for index in indices]
        return []

    def drop_key(self, key: str, name: str) -> None:
        """Remove a package from a map whose keys are packages."""
        for index in reversed(_indices_of(key, name, list(self._yaml.data.get(key) or {}))):
            self._yaml.remove(key, index)

    def drop(self, key: str, name: str) -> str | None:
        """Remove all of a package's entries, and return the first."""
        entries = self._entries(key)
        indices = _indices_of(key, name, entries)
        for index in reversed(indices):
            self._yaml.remove(key, index)
        return _entry_text(key, entries[indices[0]]) if indices else None

    def bound(self, requirement: str, why: str) -> None:
        """Limit a package's versions. Edit the entries that name a version, which a constraint would contradict."""
        framework = self._yaml.data.get("framework") or self._loaded.framework
        if framework and values.framework_name(framework) == values.requirement_name(requirement):
            self.put("framework", _narrowed(values.framework(framework), requirement), why)
            return
        versioned = [
            (key, entry)
            for key in ("overrides", "packages", "constraints")
            for entry in self.requirements(key, requirement)
            if entry.specifier
        ]
        for key, entry in versioned:
            self.require(key, _narrowed(str(entry), requirement), why)
        if not versioned:
            self.require("constraints", requirement, why)

    def move_source(self, into: str, why: str) -> None:
        data = self._yaml.data
        sources = data.get("source") or []
        if isinstance(sources, dict):
            self._yaml.put(("source", "into"), into, why)
        else:
            tops = [index for index, source in enumerate(sources) if (source.get("into") or ".") == "."]
            if not tops:
                raise InputError(
                    "the profile inherits its `source`", f"Set `into: {into}` where that is written."
                )
            for index in tops:
                self._yaml.put(("source", index), sources[index] | {"into": into}, why)
        others = [source.into for source in self._loaded.source if source.into != "."]

        def moved(path: str) -> str:
            is_elsewhere = any(map(PurePosixPath(path).is_relative_to, others))
            return path if is_elsewhere else str(PurePosixPath(into, path))

        for key, field in (("patches", "file"), ("extensions", "path")):
            for index, entry in enumerate(self._entries(key)):
                if isinstance(entry, dict) and field in entry and "package" not in entry:
                    count = {"count": int(entry["count"])} if "count" in entry else {}
                    self._yaml.put((key, index), entry | count | {field: moved(entry[field])}, "")
        if script := (data.get("smoke") or {}).get("entry"):
            self.put("smoke.entry", moved(script), "")
        commands = {
            "command": data.get("command"),
            "rehearsal.command": (data.get("rehearsal") or {}).get("command"),
        }
        for key, command in commands.items():
            if command:
                self.put(key, _with_scripts(command, moved), "")
        # The repository's top stays on the path, so that its plain imports and `python -m` keep working.
        folders = (data.get("env") or {}).get("PYTHONPATH", "/src").split(":")
        inner = [f"/src/{moved(folder[5:])}" if folder.startswith("/src/") else folder for folder in folders]
        self.put("env.PYTHONPATH", ":".join(dict.fromkeys(["/src", f"/src/{into}", *inner])), "")

    def _entries(self, key: str) -> list[Any]:
        return self._yaml.data.get(key) or []


def _with_scripts(command: str | list[str], moved: Callable[[str], str]) -> str | list[str]:
    """Return a command with each relative path of a script changed."""
    if isinstance(command, str):
        return _SCRIPT.sub(lambda script: moved(script[0]), command)
    return [str(_with_scripts(word, moved)) for word in command]


def _identity(entry: Any) -> Any:
    """Return a value that is equal for two entries of the same extension, whatever their versions."""
    written = entry.get("package") if isinstance(entry, dict) else entry
    with contextlib.suppress(BadValueError):
        if isinstance(written, str):
            return values.requirement_name(values.requirement(written))
    return entry


def _expand_shorthand(key: str, shorthand: str | None) -> dict[str, Any]:
    if key != "cuda" or shorthand is None:
        return {}
    return {"from" if shorthand == "none" else "version": shorthand}


def _narrowed(current: str, wanted: str) -> str:
    """Return `current` with the wanted versions, and with those of its own limits that are compatible."""
    entry = Requirement(current)
    new_limits = Requirement(wanted).specifier
    kept = [old for old in entry.specifier if all(_is_compatible(old, new) for new in new_limits)]
    entry.specifier = SpecifierSet(",".join(map(str, [*new_limits, *kept])))
    return str(entry)


def _is_compatible(old: Specifier, new: Specifier) -> bool:
    lower, upper = (old, new) if old.operator.startswith(">") else (new, old)
    is_range = lower.operator.startswith(">") and upper.operator.startswith("<")
    return old.operator == "!=" or (is_range and v(lower.version) < v(upper.version))


def entry_name(key: str, text: str) -> str:
    """Return the package name in an entry of the list `key`, or else the entry itself, such as a path."""
    if key == "apt":
        return text.partition("=")[0]
    with contextlib.suppress(BadValueError):
        return conda_name(text) if key == "conda" else values.requirement_name(values.requirement(text))
    return text


def _entry_text(key: str, entry: Any) -> str:
    if isinstance(entry, dict):
        entry = entry.get("package") or entry.get("path") or entry["git"]
    return values.requirement(entry) if key in ("packages", "constraints", "overrides") else str(entry)


def _parsed(key: str, entry: Any) -> Requirement:
    return Requirement(values.requirement(_entry_text(key, entry)))


def _with_extras(text: str, earlier: list[Requirement]) -> str:
    requirement = Requirement(values.requirement(text))
    extras = {extra for entry in earlier for extra in entry.extras}
    if extras <= requirement.extras:
        return text
    requirement.extras |= extras
    return str(requirement)


def _indices_of(key: str, text: str, entries: list[Any]) -> list[int]:
    names = (entry_name(key, _entry_text(key, entry)) for entry in entries)
    return [index for index, name in enumerate(names) if name == entry_name(key, text)]
