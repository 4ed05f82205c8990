"""Names of Python's own library that have gone, or have not yet come."""

import collections.abc

from envbuild.catalog.package_schema import RemovedApi
from envbuild.explain.decide.patches import patch_for
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.remedies import SetKey
from envbuild.versions import v

_ADDED = {
    "3.8": "typing.Literal typing.Protocol typing.TypedDict typing.Final functools.cached_property importlib.metadata",
    "3.9": "typing.Annotated functools.cache zoneinfo graphlib argparse.BooleanOptionalAction",
    "3.10": "typing.TypeAlias typing.ParamSpec typing.TypeGuard itertools.pairwise types.NoneType types.UnionType",
    "3.11": "typing.Self typing.NotRequired typing.Required typing.Unpack tomllib enum.StrEnum datetime.UTC",
    "3.12": "typing.override itertools.batched",
}


def other_python_has(name: str, record: RemovedApi | None, hit: Hit) -> Diagnosis | None:
    module, _, attribute = name.partition(".")
    if module == "collections" and attribute in collections.abc.__all__:
        record = RemovedApi(name=name, package="python", removed="3.10", use=f"collections.abc.{attribute}")
    if record and record.package == "python":
        return _gone(record, hit)
    since = next((python for python, names in _ADDED.items() if name in names.split()), None)
    if since is None:
        return None
    says = f"{name} came with Python {since}, and this one is older."
    fix = "Or import it from typing_extensions." if module == "typing" else ""
    return Diagnosis("dependency-drift", "root", says, fix, hit, (SetKey(since, key="python"),))


def _gone(record: RemovedApi, hit: Hit) -> Diagnosis:
    older = SetKey(f"3.{v(record.removed).minor - 1}", key="python")
    frame = hit.frames[-1] if hit.frames else None
    words = [f"Or replace it with {record.use}."] if record.use else []
    if frame and frame.package:
        words.append(f"Or upgrade {frame.package}, which uses it.")
    says = f"{record.name} was removed in python {record.removed}."
    remedies = (older, *filter(None, [patch_for(record, frame)]))
    return Diagnosis("api-removed", "root", says, " ".join(words), hit, remedies)
