"""The changes to a profile that envbuild can propose, as values that can be shown and applied."""

import json
import shlex
from dataclasses import dataclass
from typing import ClassVar, Protocol

Value = str | bool | dict[str, str]


class EditableProfile(Protocol):
    """`why` becomes a comment beside the change."""

    def add(self, key: str, item: Value, why: str) -> None:
        """Appends to a list."""

    def put(self, key: str, value: Value, why: str) -> None:
        """Sets a key, which may be dotted."""

    def require(self, key: str, requirement: str, why: str) -> None:
        """Appends to a list of requirements, in place of any entry for the same package."""

    def bound(self, requirement: str, why: str) -> None:
        """Holds a package within a range of versions, wherever the profile decides its version."""


@dataclass(frozen=True)
class Remedy:
    value: str
    action: ClassVar[str]
    profile_key: ClassVar[str]

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.add(self.profile_key, self.value, why)

    @property
    def profile_line(self) -> str:
        return f"{self.profile_key}: [{_in_yaml(self.value)}]"

    @property
    def command(self) -> str | None:
        """The same change for somebody who has no profile, if one command makes it."""
        return None

    @property
    def in_words(self) -> str:
        return f"`{self.profile_line}`" + (f", or `{self.command}`" if self.command else "")

    def as_json(self) -> dict[str, object]:
        return {"action": self.action, "value": self.value}


class AddPackage(Remedy):
    action, profile_key = "add-package", "packages"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.require(self.profile_key, self.value, why)

    @property
    def command(self) -> str:
        return shlex.join(["pip", "install", self.value])


class Constrain(Remedy):
    action, profile_key = "constrain", "constraints"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.bound(self.value, why)

    @property
    def command(self) -> str:
        return shlex.join(["pip", "install", self.value])


class Override(Remedy):
    action, profile_key = "override", "overrides"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.require(self.profile_key, self.value, why)

    @property
    def command(self) -> str:
        return shlex.join(["pip", "install", "--no-deps", self.value])


class Exclude(Remedy):
    action, profile_key = "exclude", "exclude"

    @property
    def command(self) -> str:
        return shlex.join(["pip", "uninstall", self.value])


class AddApt(Remedy):
    """`value` is one package, or several that go together, with spaces between."""

    action, profile_key = "add-apt", "apt"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        for package in self.value.split():
            profile.add(self.profile_key, package, why)

    @property
    def profile_line(self) -> str:
        return f"{self.profile_key}: [{', '.join(self.value.split())}]"

    @property
    def command(self) -> str:
        return shlex.join(["apt-get", "install", *self.value.split()])


class AddConda(Remedy):
    action, profile_key = "add-conda", "conda"

    @property
    def command(self) -> str:
        return shlex.join(["conda", "install", "-c", "conda-forge", self.value])


@dataclass(frozen=True, kw_only=True)
class SetKey(Remedy):
    # Such as `python`, `cuda.from` or `env.MUJOCO_GL`.
    key: str
    action = "set"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.put(self.key, self.value == "true" if self.key == "compilers" else self.value, why)

    @property
    def profile_line(self) -> str:
        outer, _, inner = self.key.partition(".")
        value = self.value if self.key == "compilers" else _in_yaml(self.value)
        return f"{outer}: {{{inner}: {value}}}" if inner else f"{outer}: {value}"

    @property
    def command(self) -> str | None:
        if self.key.startswith("env."):
            return f"export {self.key.removeprefix('env.')}={shlex.quote(self.value)}"
        return shlex.join(["pip", "install", self.value]) if self.key == "framework" else None

    def as_json(self) -> dict[str, object]:
        return {"action": self.action, "key": self.key, "value": self.value}


@dataclass(frozen=True, kw_only=True)
class Patch(Remedy):
    """Puts `value` in the place of `replace`, in a file of the source or of an installed package."""

    file: str
    replace: str
    package: str | None = None
    action, profile_key = "patch", "patches"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.add(self.profile_key, dict(self._entry), why)

    @property
    def profile_line(self) -> str:
        fields = ", ".join(f"{name}: {_in_yaml(text)}" for name, text in self._entry.items())
        return f"{self.profile_key}: [{{{fields}}}]"

    def as_json(self) -> dict[str, object]:
        return {"action": self.action, "value": self._entry}

    @property
    def _entry(self) -> dict[str, str]:
        package = {"package": self.package} if self.package else {}
        return package | {"file": self.file, "replace": self.replace, "with": self.value}


def _in_yaml(text: str) -> str:
    """Quoted wherever YAML would read it as something else: a number, a list or a boolean."""
    is_plain = text[:1].isalpha() and not set(text) & set(",:[]{}#'\"\n") and text == text.strip()
    return text if is_plain and text.lower() not in ("true", "false", "null") else json.dumps(text)
