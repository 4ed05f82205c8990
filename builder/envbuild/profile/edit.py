"""Changes a profile, by its keys and the names of its packages."""

import contextlib
from typing import Any

from packaging.requirements import Requirement
from packaging.specifiers import Specifier, SpecifierSet

from envbuild.core.errors import BadValueError
from envbuild.core.remedies import Value
from envbuild.core.versions import v
from envbuild.profile import values
from envbuild.profile.load import conda_name
from envbuild.profile.schema import Profile
from envbuild.profile.yaml_text import YamlText

_REQUIREMENT_LISTS = ("packages", "constraints", "overrides", "extensions")


class ProfileEditor:
    def __init__(self, text: str, loaded: Profile | None = None) -> None:
        """`text` must load. With `loaded`, what it inherits and its requirements files are heeded too."""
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
        stated = self._yaml.data.get(outer)
        if not inner:
            self._yaml.put((outer,), value, why)
        elif isinstance(stated, dict):
            self._yaml.put((outer, inner), value, why)
        else:
            self._yaml.put((outer,), _written_out(outer, stated) | {inner: value}, why)

    def require(self, key: str, requirement: str, why: str) -> None:
        """List a requirement in place of the package's entries, and keep the extras that they asked for.

        A requirement with a marker replaces only the entries that have the same marker.
        """
        replaced = _indices_of(key, requirement, self._entries(key))
        if key in _REQUIREMENT_LISTS:
            marker = _parsed(key, requirement).marker
            entries = self._entries(key)
            replaced = [at for at in replaced if not marker or _parsed(key, entries[at]).marker == marker]
            requirement = _with_extras(requirement, self.stated(key, requirement))
        if not replaced:
            self._yaml.append(key, requirement, why)
            return
        for at in reversed(replaced[1:]):
            self._yaml.remove(key, at)
        entry = self._entries(key)[replaced[0]]
        value = entry | {"package": requirement} if isinstance(entry, dict) else requirement
        self._yaml.put((key, replaced[0]), value, why)

    def lists(self, key: str, name: str) -> bool:
        return bool(_indices_of(key, name, self._entries(key)))

    def stated(self, key: str, name: str) -> list[Requirement]:
        """Return the profile's own requirements for a package under `key`, or else those that it inherits."""
        # Constraints add up, so an inherited one cannot be changed from here.
        inherited = getattr(self._loaded, key) if key in ("packages", "overrides") else []
        for entries in (self._entries(key), inherited):
            if found := _indices_of(key, name, entries):
                return [_parsed(key, entries[at]) for at in found]
        return []

    def drop_key(self, key: str, name: str) -> None:
        """Remove a package from a map whose keys are packages."""
        for at in reversed(_indices_of(key, name, list(self._yaml.data.get(key) or {}))):
            self._yaml.remove(key, at)

    def drop(self, key: str, name: str) -> str | None:
        """Remove all of a package's entries, and return the first."""
        entries = self._entries(key)
        found = _indices_of(key, name, entries)
        for at in reversed(found):
            self._yaml.remove(key, at)
        return _written(key, entries[found[0]]) if found else None

    def bound(self, requirement: str, why: str) -> None:
        """A constraint could only contradict the profile's own word on a version, so that word is changed."""
        framework = self._yaml.data.get("framework") or self._loaded.framework
        if framework and values.framework_name(framework) == values.requirement_name(requirement):
            self.put("framework", _narrowed(values.framework(framework), requirement), why)
            return
        versioned = [
            (key, entry)
            for key in ("overrides", "packages", "constraints")
            for entry in self.stated(key, requirement)
            if entry.specifier
        ]
        for key, entry in versioned:
            self.require(key, _narrowed(str(entry), requirement), why)
        if not versioned:
            self.require("constraints", requirement, why)

    def _entries(self, key: str) -> list[Any]:
        return self._yaml.data.get(key) or []


def _identity(entry: Any) -> Any:
    """An extension from an index is the same one whatever its version, and however it is written."""
    written = entry.get("package") if isinstance(entry, dict) else entry
    with contextlib.suppress(BadValueError):
        if isinstance(written, str):
            return values.requirement_name(values.requirement(written))
    return entry


def _written_out(key: str, shorthand: str | None) -> dict[str, Any]:
    if key != "cuda" or shorthand is None:
        return {}
    return {"from" if shorthand == "none" else "version": shorthand}


def _narrowed(stated: str, wanted: str) -> str:
    """The wanted versions, with the stated extras and marker, and the stated limits that leave room."""
    entry, limits = Requirement(stated), Requirement(wanted).specifier
    kept = [each for each in entry.specifier if all(_leaves_room(each, limit) for limit in limits)]
    entry.specifier = SpecifierSet(",".join(map(str, [*limits, *kept])))
    return str(entry)


def _leaves_room(stated: Specifier, wanted: Specifier) -> bool:
    lower, upper = (stated, wanted) if stated.operator.startswith(">") else (wanted, stated)
    is_range = lower.operator.startswith(">") and upper.operator.startswith("<")
    return stated.operator == "!=" or (is_range and v(lower.version) < v(upper.version))


def entry_name(key: str, text: str) -> str:
    """The package that an entry under `key` is about."""
    if key not in ("apt", "conda"):
        with contextlib.suppress(BadValueError):
            return values.requirement_name(values.requirement(text))
    return conda_name(text)


def _written(key: str, entry: Any) -> str:
    text: str = (
        entry.get("package") or entry.get("path") or entry["git"] if isinstance(entry, dict) else entry
    )
    return values.requirement(text) if key in ("packages", "constraints", "overrides") else text


def _parsed(key: str, entry: Any) -> Requirement:
    return Requirement(values.requirement(_written(key, entry)))


def _with_extras(text: str, earlier: list[Requirement]) -> str:
    requirement = Requirement(values.requirement(text))
    extras = {extra for entry in earlier for extra in entry.extras}
    if extras <= requirement.extras:
        return text
    requirement.extras |= extras
    return str(requirement)


def _indices_of(key: str, text: str, entries: list[Any]) -> list[int]:
    wanted = entry_name(key, text)
    return [at for at, entry in enumerate(entries) if entry_name(key, _written(key, entry)) == wanted]
