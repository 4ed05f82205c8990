"""Reads pixi.toml, and the same tables under `[tool.pixi]` in pyproject.toml."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from envbuild.adopt.conda_files import drop_private_packages, read_conda_spec
from envbuild.adopt.declared import Declared
from envbuild.adopt.named_indexes import NamedIndexes
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.machine.files import parse_toml
from envbuild.usercode.lines import Hint, PackageIndex, Place
from envbuild.usercode.tree import Tree

_Table = dict[str, Any]


def read_pixi(tree: Tree, path: Path, declared: Declared) -> None:
    """Add the default environment's packages. Every other feature and environment becomes an extra."""
    text = tree.text(path)
    manifest = _manifest(path, text)
    features = _table(manifest, "feature")
    environments = _table(manifest, "environments")
    enabled = _features_of(environments.get("default"))
    _read_feature(manifest, path, text, declared)
    for name in enabled:
        # In pyproject.toml, extras and dependency groups are features too.
        declared.packages += declared.extras.pop(name, [])
        _read_feature(_table(features, name), path, text, declared, name)
    for name in (name for name in features if name not in enabled):
        optional = Declared(declared.platform)
        _read_feature(_table(features, name), path, text, optional, name)
        declared.extras.setdefault(name, []).extend(optional.packages)
        # The feature for the GPU is usually the only one that names CUDA.
        declared.cuda += optional.cuda
    for name in (name for name in environments if name not in declared.extras):
        names = _features_of(environments[name])
        declared.extras[name] = [line for feature in names for line in declared.extras.get(feature, [])]
    workspace = _table(manifest, "workspace") or _table(manifest, "project")
    if "exclude-newer" in workspace:
        why = "it is only taken from pixi's lock"
        declared.notes.dropped(
            _place(path, text, "exclude-newer"), "exclude-newer", why, "Pass its date with --as-of."
        )
    drop_private_packages(workspace.get("channels"), declared)


def _features_of(environment: object) -> list[str]:
    names = environment.get("features", []) if isinstance(environment, dict) else environment
    return list(map(str, names)) if isinstance(names, list) else []


def pixi_tasks(tree: Tree) -> Iterator[tuple[Place, str]]:
    """Yield the command of each task in the repository's manifest."""
    paths = [path for path in (Path("pixi.toml"), Path("pyproject.toml")) if path in tree.files]
    for path, text in tree.readable_texts(paths):
        try:
            manifest = _manifest(path, text) if "tasks" in text else {}
        except InputError:
            # The reader of dependencies reports it.
            continue
        features = [table for name, table in _table(manifest, "feature").items() if "cpu" not in name]
        for feature in (manifest, *features):
            for name, task in _table(feature, "tasks").items():
                details = task if isinstance(task, dict) else {"cmd": task}
                command = details.get("cmd", "")
                command = " ".join(map(str, command)) if isinstance(command, list) else str(command)
                folder = f"cd {details['cwd']} && " if "cwd" in details else ""
                yield _place(path, text, name), folder + command


def _manifest(path: Path, text: str) -> _Table:
    try:
        data = parse_toml(text)
    except (ValueError, RecursionError) as error:
        fix = "Correct it, or name another file with --file."
        raise InputError(f"{path}: not valid TOML: {error}", fix) from error
    return data if path.name.endswith("pixi.toml") else _table(_table(data, "tool"), "pixi")


def _table(data: object, key: str) -> _Table:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, dict) else {}


def _place(path: Path, text: str, key: str, feature: str = "") -> Place:
    """Return the line that sets a key, since the TOML parser keeps no positions."""
    start = max(text.find(f"feature.{feature}"), 0) if feature else 0
    name = re.escape(key)
    match = re.compile(rf"""(?m)^[ \t]*["']?{name}["']?[ \t]*=|\.{name}\]""").search(text, start)
    return Place(path, text.count("\n", 0, match.start() if match else start) + 1)


def _read_feature(feature: _Table, path: Path, text: str, declared: Declared, name: str = "") -> None:
    subdir = "linux-aarch64" if declared.platform is Platform.ARM64 else "linux-64"
    if subdir not in str(feature.get("platforms", subdir)):
        return
    # A workspace may name its own platforms, such as cuda-linux-64.
    keys = [
        "unix",
        "linux",
        *sorted((key for key in _table(feature, "target") if key.endswith(subdir)), key=len),
    ]
    targets = [feature, *(_table(_table(feature, "target"), key) for key in keys)]
    conda = {key: spec for target in targets for key, spec in _table(target, "dependencies").items()}
    pypi = {key: spec for target in targets for key, spec in _table(target, "pypi-dependencies").items()}
    for package, spec in conda.items():
        _add_conda(package, spec, _place(path, text, package, name), declared)
    for package, spec in pypi.items():
        _add_pypi(package, spec, _place(path, text, package, name), declared)
    if cuda := _table(feature, "system-requirements").get("cuda"):
        declared.cuda.append(Hint(str(cuda), _place(path, text, "cuda", name)))
    options = _table(feature, "pypi-options")
    if "dependency-overrides" in options:
        place = Place.of_words(path, text, "dependency-overrides")
        why = "they are only taken from pixi's lock"
        declared.notes.dropped(place, "dependency-overrides", why, "Add them to `overrides`.")
    _read_indexes(options, path, text, declared)
    if any("activation" in target for target in targets):
        place = Place.of_words(path, text, "activation")
        why = "envbuild does not activate pixi's environment"
        declared.notes.dropped(
            place, "`activation`", why, "Add the variables that the training needs to `env`."
        )


def _add_conda(name: str, spec: object, place: Place, declared: Declared) -> None:
    details = spec if isinstance(spec, dict) else {"version": spec}
    if details.keys() & {"git", "path", "url"}:
        why = "envbuild does not build conda packages from their source"
        declared.notes.dropped(place, name, why, "Add it to `packages` or `extensions`.")
        return
    channel = f"{details['channel']}::" if "channel" in details else ""
    version = str(details.get("version", "*")).replace(" ", "")
    read_conda_spec(f"{channel}{name} {version} {details.get('build', '')}".strip(), place, declared)


def _add_pypi(name: str, spec: object, place: Place, declared: Declared) -> None:
    details: _Table = spec if isinstance(spec, dict) else {"version": spec}
    extras = f"[{','.join(map(str, details['extras']))}]" if isinstance(details.get("extras"), list) else ""
    if "path" in details:
        declared.add_local(f"{details['path']}{extras}", place)
        return
    version = str(details.get("version", "*"))
    wanted = f" @ {details['url']}" if "url" in details else "" if version == "*" else version
    if "git" in details:
        revision = next((f"@{details[key]}" for key in ("rev", "tag", "branch") if key in details), "")
        folder = f"#subdirectory={details['subdirectory']}" if "subdirectory" in details else ""
        wanted = f" @ git+{str(details['git']).removeprefix('git+')}{revision}{folder}"
    index = PackageIndex(str(details["index"]), place) if "index" in details else None
    declared.note_cuda(index.url if index else "", place)
    declared.add(name + extras + wanted, place, index=index)


def _read_indexes(options: _Table, path: Path, text: str, declared: Declared) -> None:
    links = options.get("find-links")
    pages = (
        [link.get("url", "") for link in links if isinstance(link, dict)] if isinstance(links, list) else []
    )
    extra = options.get("extra-index-urls", [])
    indexes = NamedIndexes(path, text)
    indexes.read_uv(
        {"index-url": options.get("index-url", []), "extra-index-url": extra, "find-links": pages}
    )
    declared.indexes += indexes.searched
    for index in indexes.searched:
        declared.note_cuda(index.url, index.place)
