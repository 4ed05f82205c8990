"""What envbuild knows of an environment that it built, for `explain` to use."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from envbuild.explain.situation import Given
from envbuild.host import Host
from envbuild.lock import git
from envbuild.lock.model import Lock
from envbuild.profile.schema import Profile
from envbuild.settings import Settings

# A module that lies deeper is part of a package, and is never imported by its own name.
_DEPTHS = ("*.py", "*/*.py", "*/*/*.py", "*/*/*/*.py")


def given_by(lock: Lock, host: Host) -> Given:
    plan = lock.plan
    return Given(
        host,
        f"{plan.framework.name}=={plan.framework.version}",
        plan.cuda,
        installed={each.name: each.version for each in lock.packages if each.version},
        python=plan.python,
        base_image=plan.base_image,
    )


def given_for(profile: Profile, lock: Lock | None, host: Host, settings: Settings) -> Given:
    """For repairs, which may ask the index, and must never look there for one of the repository's modules."""
    given = given_by(lock, host) if lock else Given(host, profile.framework, python=profile.python)
    modules: dict[str, str] = {}
    for path in sorted(_python_files(profile, lock, settings), key=lambda path: len(path.parts)):
        for at, part in enumerate(path.with_suffix("").parts):
            modules.setdefault(part, str(PurePosixPath(*path.parts[:at])))
    return replace(given, own_modules=modules, online=settings)


def _python_files(profile: Profile, lock: Lock | None, settings: Settings) -> Iterator[PurePosixPath]:
    checkouts = {each.url: each for each in lock.source} if lock else {}
    for source in profile.source:
        root: Path | None = source.path
        if source.git in checkouts:
            root = git.working_tree(checkouts[source.git], settings)
        for path in (each for pattern in _DEPTHS for each in root.glob(pattern)) if root else ():
            yield PurePosixPath(source.into, path.relative_to(root or "").as_posix())
