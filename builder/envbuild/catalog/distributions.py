"""Looks up the record of each Python distribution that envbuild knows something about."""

from functools import cache

from envbuild import catalog
from envbuild.catalog.package_schema import Correction, Distribution, Distributions, Repositories

_UNKNOWN = Distribution()


@cache
def repositories() -> Repositories:
    return catalog.load("repositories", Repositories)


@cache
def known() -> dict[str, Distribution]:
    return catalog.load("distributions", Distributions).distributions


def named(name: str) -> Distribution:
    """Return the record of a canonical name, or an empty record if there is none."""
    return known().get(name, _UNKNOWN)


def providers(module: str) -> list[str]:
    """Return the distributions that are known to hold a top-level module, the usual one first."""
    return list(_by_module().get(module, ()))


@cache
def _by_module() -> dict[str, list[str]]:
    providers: dict[str, list[str]] = {}
    for name in sorted(known(), key=lambda name: named(name).variant_of is not None):
        for module in modules_of(name):
            providers.setdefault(module, []).append(name)
    return providers


def needed_for(imported: str) -> str | None:
    """Return the distribution that a dotted import needs, where its top-level module alone does not tell."""
    while imported and imported not in _by_dotted_name():
        imported = imported.rpartition(".")[0]
    return _by_dotted_name().get(imported)


@cache
def _by_dotted_name() -> dict[str, str]:
    return {dotted: name for name, record in known().items() for dotted in record.needed_by}


def variants(name: str) -> list[str]:
    """Return this distribution and all others that install the same files."""
    usual = named(name).variant_of or name
    return [usual, *(other for other, record in known().items() if record.variant_of == usual)]


def requirement_for(name: str, version: str | None = None) -> str:
    """Return a requirement for the distribution. It has a git URL if the project is not on PyPI under that name."""
    record = named(name)
    if record.git is None:
        return f"{name}=={version}" if version else name
    revision = f"@{record.tag.format(version=version)}" if record.tag and version else ""
    folder = f"#subdirectory={record.subdirectory}" if record.subdirectory else ""
    return f"{name} @ git+{record.git}{revision}{folder}"


def modules_of(name: str) -> tuple[str, ...]:
    """Return the distribution's top-level modules. By default there is one, named after the distribution."""
    modules = named(name).modules
    return (name.replace("-", "_"),) if modules is None else modules


def likely_provider(module: str) -> str:
    """Return the distribution that provides a module. This may be a guess, so do not install it automatically."""
    return next(iter(providers(module)), module.replace("_", "-").lower())


def misnamed_as(written: str) -> str | None:
    """Return the distribution that people mean by a wrong name, such as scikit-learn for sklearn."""
    return next((name for name, record in known().items() if written in record.misnamed_as), None)


def from_conda_name(written: str) -> str | None:
    return next((name for name, record in known().items() if written in record.conda_names), None)


@cache
def replacements() -> dict[str, str]:
    """Map each removed name that the catalog lists to the code that replaces it."""
    listed: dict[str, str] = {}
    for record in known().values():
        listed |= record.replacements
        for module, names in record.moved_to.items():
            listed |= {name: f"{module}.{name.partition('.')[2]}" for name in names}
    return listed


@cache
def corrections() -> dict[str, Correction]:
    """Map each API name that is wrong in the generated tables of `envbuild.apis` to its correction."""
    return {name: row for record in known().values() for row in record.corrections for name in row.apis}
