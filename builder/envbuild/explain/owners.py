"""Finds the distribution that provides a module.

A distribution with the same name as the module is not trusted, since it may be an unrelated project.
"""

from packaging.utils import canonicalize_name

from envbuild import apis
from envbuild.catalog import distributions
from envbuild.explain.situation import Situation


def owner(module: str, situation: Situation) -> str | None:
    """Return the module's distribution, from the catalog, the tables or the files in a wheel."""
    top, _, inner = module.partition(".")
    if inner and top in distributions.repositories().namespaces:
        # Many distributions share this top-level module.
        return "protobuf" if module.startswith("google.protobuf") else distributions.needed_for(module)
    recorded = [*distributions.providers(top), *filter(None, [apis.libraries().get(top)])]
    if recorded:
        return next((name for name in recorded if name in situation.locked), recorded[0])
    namesake = canonicalize_name(top)
    return namesake if top[:1].isalpha() and situation.online.holds(namesake, top) else None


def installed_owner(module: str, situation: Situation) -> str | None:
    """Return an installed module's distribution. Here a locked distribution of the same name counts too."""
    namesake = canonicalize_name(module.partition(".")[0])
    return namesake if namesake in situation.locked else owner(module, situation)


def own_folder(module: str, situation: Situation) -> str | None:
    """Return the repository's folder with this module. A nested file, such as models/timm.py, hides no library."""
    top = module.partition(".")[0]
    folder = situation.facts.own_modules.get(top)
    is_library = distributions.providers(top) or top in apis.libraries()
    return None if is_library and folder not in (".", "src") else folder


def is_known(distribution: str, situation: Situation) -> bool:
    """Check that a name from a log is safe to install, since anybody can write anything into a log."""
    name = canonicalize_name(distribution)
    return name in distributions.known() or apis.has_table(name) or name in situation.locked
