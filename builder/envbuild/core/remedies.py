"""The changes to a profile that envbuild can propose, as values that can be shown and applied."""

import json
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Protocol
from urllib.parse import parse_qsl, urlsplit

import yaml
from packaging.requirements import Requirement

Entry = dict[str, str | int | dict[str, str]]
Value = str | bool | list[str] | Entry


class EditableProfile(Protocol):
    """The edits that remedies make. In each method, `why` becomes a comment beside the change."""

    def add(self, key: str, item: Value, why: str) -> None:
        """Append to a list."""

    def put(self, key: str, value: Value, why: str) -> None:
        """Set a key, which may be dotted."""

    def require(self, key: str, requirement: str, why: str) -> None:
        """Append to a list of requirements, replacing any entry for the same package."""

    def bound(self, requirement: str, why: str) -> None:
        """Limit a package to a range of versions, by editing whichever profile entry sets its version."""

    def move_source(self, into: str, why: str) -> None:
        """Move the source from the top of /src into a subfolder, and update the profile's paths to match."""

    def drop(self, key: str, name: str) -> str | None:
        """Remove a package from a list of requirements, and return its entry if there was one."""


@dataclass(frozen=True)
class Remedy:
    value: str
    # A shell command to suggest instead of the default one, `_usual_command`.
    shell: str | None = field(default=None, kw_only=True, compare=False)
    action: ClassVar[str]
    profile_key: ClassVar[str]
    # The default shell command, without its last argument, which is `value`.
    command_prefix: ClassVar[str] = ""

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.add(self.profile_key, self._entry, why)

    @property
    def _entry(self) -> str | Entry:
        return self.value

    @property
    def profile_line(self) -> str:
        return f"{self.profile_key}: [{in_yaml(self._entry)}]"

    @property
    def command(self) -> str | None:
        """Return a shell command that makes the same change without a profile, if there is one."""
        return self.shell or self._usual_command

    @property
    def _usual_command(self) -> str | None:
        return f"{self.command_prefix} {shlex.quote(self.value)}" if self.command_prefix else None

    @property
    def in_words(self) -> str:
        return f"`{self.profile_line}`" + (f", or `{self.command}`" if self.command else "")

    def as_json(self) -> dict[str, object]:
        return {"action": self.action, "value": self._entry}


@dataclass(frozen=True, kw_only=True)
class AddPackage(Remedy):
    # The wrong name that the profile uses for this package, such as sklearn. That entry is removed.
    instead_of: str | None = None
    # A package to exclude, because it installs the same files and other packages may depend on it.
    excluding: str | None = None
    action = "add-package"
    profile_key = "packages"
    command_prefix = "pip install"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        if self.instead_of:
            profile.drop(self.profile_key, self.instead_of)
        if self.excluding:
            Exclude(self.excluding).apply(profile, why)
        profile.require(self.profile_key, self.value, why)

    @property
    def in_words(self) -> str:
        exclusion = f" with `{Exclude(self.excluding).profile_line}`" if self.excluding else ""
        return f"`{self.profile_line}`{exclusion}, or `{self.command}`"

    def as_json(self) -> dict[str, object]:
        return super().as_json() | ({"excluding": self.excluding} if self.excluding else {})


class Constrain(Remedy):
    action = "constrain"
    profile_key = "constraints"
    command_prefix = "pip install"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.bound(self.value, why)


class Override(Remedy):
    action = "override"
    profile_key = "overrides"
    command_prefix = "pip install --no-deps"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.require(self.profile_key, self.value, why)


class Exclude(Remedy):
    action = "exclude"
    profile_key = "exclude"
    command_prefix = "pip uninstall"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.drop("packages", self.value)
        profile.add(self.profile_key, self.value, why)


class AddApt(Remedy):
    """Adds one system package, or several that `value` separates with spaces."""

    action = "add-apt"
    profile_key = "apt"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        for package in self.value.split():
            profile.add(self.profile_key, package, why)

    @property
    def profile_line(self) -> str:
        return f"{self.profile_key}: [{', '.join(self.value.split())}]"

    @property
    def _usual_command(self) -> str:
        return shlex.join(["apt-get", "install", *self.value.split()])


class AddConda(Remedy):
    action = "add-conda"
    profile_key = "conda"
    command_prefix = "conda install -c conda-forge"


@dataclass(frozen=True, kw_only=True)
class AddExtension(Remedy):
    """Adds an extension. `value` is a requirement, a folder under /src or a git URL, as `place` says."""

    place: Literal["package", "path", "git"] = "package"
    subdirectory: str | None = None
    # For a git URL, the package name under which the profile's `packages` may already list it.
    distribution: str | None = None
    # Environment variables for the suggested shell command. envbuild's build reads them from the catalog.
    variables: tuple[tuple[str, str], ...] = ()
    # The `env` of the profile's entry. Setting any variable forces compilation instead of a prebuilt wheel.
    env: tuple[tuple[str, str], ...] = ()
    action = "add-extension"
    profile_key = "extensions"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        # Move the package and its pin out of `packages`, where it would be installed from its wheel again.
        name = self.value if self.place == "package" else self.distribution
        listed = profile.drop("packages", name) if name else None
        if self.env:
            listed = profile.drop(self.profile_key, self.value) or listed
        url = Requirement(listed).url if listed else None
        if url and url.startswith("git+"):
            profile.add(self.profile_key, _git_entry(url), why)
        else:
            pinned = replace(self, value=listed) if listed and self.place == "package" and not url else self
            profile.add(self.profile_key, pinned._entry, why)

    @property
    def _usual_command(self) -> str:
        arguments = [
            "pip",
            "install",
            "--force-reinstall",
            "--no-deps",
            "--no-cache-dir",
            "--no-build-isolation",
        ]
        if self.place == "git":
            fragment = f"#subdirectory={self.subdirectory}" if self.subdirectory else ""
            arguments.append(f"git+{self.value}{fragment}")
        elif self.place == "path":
            arguments.append(f"./{self.value}")
        else:
            arguments += ["--no-binary", Requirement(self.value).name, self.value]
        assignments = [f"{name}={shlex.quote(text)}" for name, text in self.variables]
        return " ".join([*assignments, shlex.join(arguments)])

    @property
    def _entry(self) -> str | Entry:
        entry: Entry = {self.place: self.value}
        if self.subdirectory:
            entry["subdirectory"] = self.subdirectory
        if self.env:
            entry["env"] = dict(self.env)
        return self.value if list(entry) == ["package"] else entry


@dataclass(frozen=True, kw_only=True)
class SetKey(Remedy):
    # The profile key, such as `python`, `cuda.from` or `env.MUJOCO_GL`.
    key: str
    action = "set"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.put(self.key, self.value == "true" if self.key == "compilers" else self.value, why)

    @property
    def profile_line(self) -> str:
        outer, _, inner = self.key.partition(".")
        value = self.value if self.key == "compilers" else in_yaml(self.value)
        return f"{outer}: {{{inner}: {value}}}" if inner else f"{outer}: {value}"

    @property
    def _usual_command(self) -> str | None:
        if self.key.startswith("env."):
            return f"export {self.key.removeprefix('env.')}={shlex.quote(self.value)}"
        if self.key == "python":
            return shlex.join(["conda", "install", f"python={self.value}"])
        return shlex.join(["pip", "install", self.value]) if self.key == "framework" else None

    def as_json(self) -> dict[str, object]:
        return {"action": self.action, "key": self.key, "value": self.value}


class MoveSource(Remedy):
    """Puts the repository into a folder of /src, so that its code can import it by that name."""

    action = "move-source"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.move_source(self.value, why)

    @property
    def profile_line(self) -> str:
        return f"source: {{into: {in_yaml(self.value)}}}"


@dataclass(frozen=True, kw_only=True)
class Patch(Remedy):
    """Replaces the text `replace` with `value`, in a file of the source or of an installed package."""

    file: str
    replace: str
    package: str | None = None
    # How often `replace` occurs in the file.
    count: int = 1
    action = "patch"
    profile_key = "patches"

    @property
    def _entry(self) -> Entry:
        package: Entry = {"package": self.package} if self.package else {}
        count: Entry = {"count": self.count} if self.count > 1 else {}
        return package | {"file": self.file, "replace": self.replace, "with": self.value} | count


@dataclass(frozen=True, kw_only=True)
class RewriteCode(Remedy):
    """Adds the diff at the path `value` to `patches`. The diff file itself is written by `Trial.save`."""

    # The content of the diff file, including the changes of any earlier `RewriteCode`.
    diff: bytes = field(repr=False)
    action = "patch"
    profile_key = "patches"

    @property
    def _entry(self) -> Entry:
        return {"diff": self.value}


def latest_diff(remedies: Iterable[Remedy]) -> bytes | None:
    diffs = [remedy.diff for remedy in remedies if isinstance(remedy, RewriteCode)]
    return diffs[-1] if diffs else None


def _git_entry(url: str) -> Entry:
    parts = urlsplit(url.removeprefix("git+"))
    path, _, revision = parts.path.partition("@")
    folder = dict(parse_qsl(parts.fragment)).get("subdirectory", "")
    entry = {"git": parts._replace(path=path, fragment="").geturl(), "rev": revision, "subdirectory": folder}
    return {key: text for key, text in entry.items() if text}


def in_yaml(value: object) -> str:
    """Format a value on one line, quoting any text that YAML would read as a number, a list or a boolean."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{in_yaml(name)}: {in_yaml(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(in_yaml, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    is_plain = re.fullmatch(r"[A-Za-z](?:[\w .<>=!~*+/()@;-]*[\w*)])?", value, re.ASCII)
    if is_plain and value.lower() not in ("true", "false", "null", "yes", "no", "on", "off"):
        return value
    return yaml.safe_dump(value, default_style='"', width=float("inf"), allow_unicode=True).strip()
