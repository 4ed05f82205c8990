"""Which distribution a module belongs to. A name that merely looks right is never enough."""

from packaging.utils import canonicalize_name

from envbuild import apis as history
from envbuild.catalog import distributions
from envbuild.explain.situation import Situation


def owner(module: str, situation: Situation) -> str | None:
    """By the records, the table of names, or the index's list of a wheel's files."""
    top, _, inner = module.partition(".")
    if inner and top in distributions.repositories().namespaces:
        # Many distributions share this top-level module.
        return "protobuf" if module.startswith("google.protobuf") else distributions.needed_for(module)
    recorded = [*distributions.providers(top), *filter(None, [history.libraries().get(top)])]
    if recorded:
        return next((name for name in recorded if name in situation.locked), recorded[0])
    namesake = canonicalize_name(top)
    return namesake if top[:1].isalpha() and situation.online.holds(namesake, top) else None


def installed_owner(module: str, situation: Situation) -> str | None:
    """For a module that the log shows to be installed, a locked distribution of its name counts too."""
    namesake = canonicalize_name(module.partition(".")[0])
    return namesake if namesake in situation.locked else owner(module, situation)


def own_folder(module: str, situation: Situation) -> str | None:
    """Where the repository has it. A file deep in the tree, such as models/timm.py, hides no library."""
    top = module.partition(".")[0]
    folder = situation.given.own_modules.get(top)
    is_library = distributions.providers(top) or top in history.libraries()
    return None if is_library and folder not in (".", "src") else folder


def is_known(distribution: str, situation: Situation) -> bool:
    """Whether a name that a log proposes may be installed. Anybody can write anything into a log."""
    name = canonicalize_name(distribution)
    return name in distributions.known() or name in history.libraries().values() or name in situation.locked
