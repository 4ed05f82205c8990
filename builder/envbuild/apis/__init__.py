"""Looks up which releases of Python and of common libraries provide an API, such as `numpy.float`.

The generated tables in `tables/` give the releases. The catalog (distributions.yaml) gives replacements, and
corrects the tables where they are wrong. Every function here applies those corrections.

Two functions are used to scan a user's code:

    >>> look_up("numpy.float")
    Api(name='numpy.float', distribution='numpy', spans=(Span(since=None, until='1.24'),), replacement='float')
    >>> raising_stubs({"torch": "1.12.1+cu116"})
    ['torch.Tensor.solve', 'torch.solve']

The tables are made by reading source code, so they can miss a name that compiled code or `__getattr__` provides.
Before you report a name as missing, confirm that in the image. Where there is no image yet, use `removed_api`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from packaging.utils import canonicalize_name

from envbuild.apis import tables
from envbuild.apis.tables import PYTHON, TORCH_HEADERS, Span, joined, libraries, parse_spans
from envbuild.catalog import distributions
from envbuild.core.versions import v

__all__ = [
    "PYTHON",
    "TORCH_HEADERS",
    "Api",
    "Span",
    "has_table",
    "joined",
    "libraries",
    "look_up",
    "matching",
    "modules_with_removals",
    "raising_stubs",
    "removed_api",
    "spans_of",
]


@dataclass(frozen=True)
class Api:
    name: str
    # The canonical name of the distribution, or "python" for the standard library.
    distribution: str
    # The releases in which the name works, oldest first.
    spans: tuple[Span, ...]
    # A dotted name or a short piece of code to write instead. Empty if none is known.
    replacement: str = ""

    @property
    def removed_in(self) -> str | None:
        """Return the release since which the name has been missing, or None if the newest release has it."""
        return self.spans[-1].until


def look_up(name: str) -> Api | None:
    """Return the history of a dotted name, such as `numpy.float` or `torch.Tensor.symeig`.

    A name inside a removed module may be answered with that module: see `Api.name`. None means that no change
    is known, so either every release has the name or none has. Methods are known only if the catalog lists them.
    """
    return _first_removed(list(_enclosing_apis(name)))


def raising_stubs(installed: Mapping[str, str]) -> list[str]:
    """Return the dotted names that still exist in the installed versions but always raise an error."""
    names: list[str] = []
    for distribution, version in installed.items():
        for correction in distributions.named(canonicalize_name(distribution)).corrections:
            if any(v(v(version).base_version) in span for span in parse_spans(correction.raises_in)):
                names += correction.apis
    return sorted(names)


@cache
def removed_api(name: str) -> Api | None:
    """Return the history of a name only if its removal is certain enough to cap a version without a test.

    It is certain if the catalog lists the name, or if the library's table was compared with installed releases.
    """
    if name.partition(".")[0] not in modules_with_removals():
        return None
    return _first_removed([api for api in _enclosing_apis(name) if _is_certainly_removed(api)])


@cache
def modules_with_removals() -> frozenset[str]:
    """Return the top-level modules for which `removed_api` can have an answer."""
    verified = (
        module for module, name in libraries().items() if distributions.named(name).verified_up_to != "0"
    )
    listed = (*distributions.replacements(), *distributions.corrections())
    return frozenset([*verified, *(name.partition(".")[0] for name in listed)])


def has_table(distribution: str | None) -> bool:
    return distribution in libraries().values()


def spans_of(table: str, key: str) -> list[Span]:
    """Return the ranges of releases that provide an API. `envbuild.apis.tables` describes the format of `key`."""
    releases = tables.load(table).get(key, "")
    correction = distributions.corrections().get(key) if table == _table_of(key) else None
    return parse_spans(correction.releases if correction else releases)


def matching(distribution: str, pattern: str) -> dict[str, list[Span]]:
    """Return the releases of each key in a library's table that matches a regular expression."""
    rows = tables.search(distribution, rf"({pattern}) (\S+)") if has_table(distribution) else []
    corrections = distributions.corrections()
    return {key: parse_spans(corrections[key].releases if key in corrections else text) for key, text in rows}


def _table_of(name: str) -> str:
    return libraries().get(name.partition(".")[0], PYTHON)


def _enclosing_apis(name: str) -> Iterator[Api]:
    """Yield the known history of the name and of each module around it, innermost first."""
    distribution = _table_of(name)
    while name:
        if spans := spans_of(distribution, name):
            yield Api(name, distribution, tuple(spans), distributions.replacements().get(name, ""))
        name = name.rpartition(".")[0]


def _first_removed(apis: list[Api]) -> Api | None:
    return min(apis, key=lambda api: (api.spans[-1].end, not api.replacement), default=None)


def _is_certainly_removed(api: Api) -> bool:
    if api.removed_in is None:
        return False
    if api.name in distributions.replacements() or api.name in distributions.corrections():
        return True
    record = distributions.named(api.distribution)
    is_excepted = any(f"{api.name}.".startswith(f"{prefix}.") for prefix in record.unverified)
    return v(api.removed_in) <= v(record.verified_up_to) and not is_excepted
