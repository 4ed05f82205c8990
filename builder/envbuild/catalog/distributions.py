"""One record for each Python distribution that envbuild knows something about."""

from functools import cache

from envbuild import catalog
from envbuild.catalog.package_schema import Distribution, Distributions, RemovedApi, Repositories


@cache
def repositories() -> Repositories:
    return catalog.load("repositories", Repositories)


@cache
def known() -> dict[str, Distribution]:
    return catalog.load("distributions", Distributions).distributions


def named(name: str) -> Distribution:
    """The record of a canonical name; an empty one where nothing is known."""
    return known().get(name) or Distribution()


def providers(module: str) -> list[str]:
    """The distributions that are known to hold a top-level module, the usual one first."""
    return [name for name in known() if module in modules_of(name)]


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
