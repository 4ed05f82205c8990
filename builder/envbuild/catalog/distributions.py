"""One record for each Python distribution that envbuild knows something about."""

from functools import cache

from envbuild import catalog
from envbuild.catalog.package_schema import Distribution, Distributions, RemovedApi, Repositories

_UNKNOWN = Distribution()


@cache
def repositories() -> Repositories:
    return catalog.load("repositories", Repositories)


@cache
def known() -> dict[str, Distribution]:
    return catalog.load("distributions", Distributions).distributions


def named(name: str) -> Distribution:
    """The record of a canonical name; an empty one where nothing is known."""
    return known().get(name, _UNKNOWN)


def providers(module: str) -> list[str]:
    """The distributions that are known to hold a top-level module, the usual one first."""
    return list(_by_module().get(module, ()))


@cache
def _by_module() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in sorted(known(), key=lambda name: named(name).variant_of is not None):
        for module in modules_of(name):
            found.setdefault(module, []).append(name)
    return found


def needed_for(imported: str) -> str | None:
    """The distribution that a dotted name needs where its top-level module does not tell."""
    while imported and imported not in _by_dotted_name():
        imported = imported.rpartition(".")[0]
    return _by_dotted_name().get(imported)


@cache
def _by_dotted_name() -> dict[str, str]:
    return {dotted: name for name, record in known().items() for dotted in record.needed_by}


def variants(name: str) -> list[str]:
    """The distributions that install the same files as this one, itself included."""
    usual = named(name).variant_of or name
    return [usual, *(other for other, record in known().items() if record.variant_of == usual)]


def requirement_for(name: str, version: str | None = None) -> str:
    """How to ask for it: by git URL where PyPI has another project, or nothing, under its name."""
    record = named(name)
    if record.git is None:
        return f"{name}=={version}" if version else name
    revision = f"@{record.tag.format(version=version)}" if record.tag and version else ""
    folder = f"#subdirectory={record.subdirectory}" if record.subdirectory else ""
    return f"{name} @ git+{record.git}{revision}{folder}"


def modules_of(name: str) -> tuple[str, ...]:
    """Its top-level modules. Most distributions are named after their only one."""
    modules = named(name).modules
    return (name.replace("-", "_"),) if modules is None else modules


def likely_provider(module: str) -> str:
    """A guess where no record has the module, so never install it unasked."""
    return next(iter(providers(module)), module.replace("_", "-").lower())


def misnamed_as(written: str) -> str | None:
    """The distribution that is meant by a name which pip would get wrong, such as sklearn."""
    return next((name for name, record in known().items() if written in record.misnamed_as), None)


def from_conda_name(written: str) -> str | None:
    return next((name for name, record in known().items() if written in record.conda_names), None)


@cache
def removed_apis() -> dict[str, RemovedApi]:
    return {
        api: RemovedApi(
            name=api,
            package=name,
            removed=removal.release,
            use=f"{removal.moved_to}.{api.partition('.')[2]}" if removal.moved_to else use,
        )
        for name, record in known().items()
        for removal in record.removed
        for api, use in removal.apis.items()
    }


def removed_api(name: str) -> RemovedApi | None:
    """The name itself, or else the nearest module that it was in."""
    while name and name not in removed_apis():
        name = name.rpartition(".")[0]
    return removed_apis().get(name)
