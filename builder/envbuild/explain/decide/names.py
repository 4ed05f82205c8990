"""A module's name that has gone, or has not yet come."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis as history
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.catalog.package_schema import RemovedApi
from envbuild.core.remedies import AddPackage
from envbuild.core.versions import v
from envbuild.explain.decide.bounds import Lack, asker, bounded
from envbuild.explain.decide.compiled import is_compiled, not_built
from envbuild.explain.decide.guesses import by_name_alone, with_upheavals
from envbuild.explain.decide.modules import is_usual_folder, missing_module
from envbuild.explain.decide.patches import patch_for
from envbuild.explain.decide.python import other_python_has
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner, own_folder
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

ALIASES = {"np": "numpy", "tf": "tensorflow", "jnp": "jax.numpy", "pd": "pandas", "nn": "torch.nn"}
# TensorFlow's modules know themselves by private names.
_PRIVATE_PATH = re.compile(
    r"^(tensorflow|keras)(?:_core)?(?:(?:\.python)?\._?api(?:\._?v[12])?|\._tf_keras\.keras)?"
)


def missing_names(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits:
        root, dot, rest = _module_of(hit).partition(".")
        if not root:
            if hit is hits[0] and not hit.after.lstrip().startswith("from"):
                yield _without_module(hit, situation)
            continue
        is_module = hit.text.lower().startswith("no")
        if not (is_module or dot or "name" in hit.values):
            # "This option was removed in" names no module.
            continue
        module = _PRIVATE_PATH.sub(r"\1", (root if is_module else ALIASES.get(root, root)) + dot + rest)
        name = ".".join(filter(None, [module, hit.values.get("name", "").strip(".")]))
        if diagnosis := _diagnosis(name, is_module, hit, situation):
            yield diagnosis


def _module_of(hit: Hit) -> str:
    if "module" in hit.values:
        return hit.values["module"].strip(".")
    # Before Python 3.7 the message does not name the module, but the line that raised it does.
    imports = re.findall(
        rf"from ([A-Za-z_][\w.]*) import [^\n]*\b{re.escape(hit.values['name'])}\b", hit.before
    )
    code = hit.frames[-1].code if hit.frames else ""
    imports += re.findall(rf"(?<![\w.])([A-Za-z_][\w.]*)\.{re.escape(hit.values['name'])}\b", code)
    return imports[-1] if imports and not hit.after.lstrip().startswith("from") else ""


def _without_module(hit: Hit, situation: Situation) -> Diagnosis:
    name = hit.values["name"]
    says = f"A module has no {name}. If it is a package's, the code is for another release of that."
    fix = "Pass the whole traceback. `envbuild init REPOSITORY` takes the versions of the code's day."
    guess = by_name_alone(rf"\w[\w.]*\.{re.escape(name)}", hit, situation)
    return guess or Diagnosis("api-removed", "possible", says, fix, hit)


def _diagnosis(name: str, is_module: bool, hit: Hit, situation: Situation) -> Diagnosis | None:
    top = name.partition(".")[0]
    record = distributions.removed_api(name)
    if own_folder(top, situation) is None and (of_python := other_python_has(name, record, hit, situation)):
        return of_python
    if is_module and "is not a package" in hit.rest and not hit.is_in_package:
        return None
    # A module that lacks a name is there, so the record of the module's own removal does not apply.
    if (
        record
        and (is_module or record.name == name)
        and (found := bounded(_recorded(record, hit, situation), situation))
    ):
        return found
    is_own = own_folder(top, situation) is not None or top in sys.stdlib_module_names
    tabled = None if is_own else history.libraries().get(top)
    if tabled and "." in name and (found := _in_releases(name, is_module, tabled, hit, situation)):
        return found
    # A function may have a name such as get_cuda_stream. A compiled part is taken from the top of a package.
    is_function = not is_module and name.count(".") > 1 and re.search(r"\.[a-z]+_cuda_\w+$", name)
    if is_compiled(name) and not tabled and not is_function:
        return not_built(name, hit, situation)
    if is_module and ("." not in name or distributions.needed_for(name)):
        return missing_module(name, hit, situation)
    if hit.is_near("circular import") and not hit.is_in_package:
        return None
    distribution = None if is_own else installed_owner(name, situation)
    if distribution is None:
        is_folder = is_own or is_usual_folder(top) or top in distributions.repositories().namespaces
        return (
            missing_module(name, hit, situation)
            if is_module and is_folder
            else _undated(name, top, hit, situation)
        )
    key = f"{name}/" if is_module else name
    lack = Lack(name, distribution, situation.online.spans(distribution, key), hit)
    if found := bounded(lack, situation):
        return found
    undated = _undated(name, distribution, hit, situation)
    if undated is None or undated.cause == "not-environment" or _is_own_import(hit, distribution):
        return undated
    if not is_module and name.count(".") == 1:
        undated = _of_another_provider(top, undated, situation) or undated
    return undated if undated.remedies else with_upheavals(undated, distribution, situation)


def _of_another_provider(module: str, undated: Diagnosis, situation: Situation) -> Diagnosis | None:
    """Several distributions may bring one module: `pip install whisper` does, and it is another project's."""
    providers = distributions.providers(module)
    if not providers or module in history.libraries():
        return None
    if len(providers) > 1:
        builds = f"Or it is only in another build of {module}. Install exactly one of {', '.join(providers)}."
        return replace(undated, fix=f"{undated.fix} {builds}")
    meant = providers[0]
    has_namesake = module in meant.split("-") and (meant != module or distributions.named(meant).git)
    if not has_namesake or meant in situation.locked:
        return None
    says = f"{undated.says} Or the installed {module} is another project of that name."
    fix = f"Run `pip uninstall {module}` before it. {undated.fix}"
    remedy = AddPackage(distributions.requirement_for(meant), instead_of=module)
    return replace(undated, says=says, fix=fix, remedies=(remedy,), lead="If so, use")


def _is_own_import(hit: Hit, distribution: str) -> bool:
    return hit.is_in_package and hit.packages[0] in distributions.modules_of(distribution)


def _recorded(record: RemovedApi, hit: Hit, situation: Situation) -> Lack:
    """A record knows better than the table when a name went, and the table knows if it came back."""
    again = [span for span in history.spans_of(record.package, record.name) if span.start > v(record.removed)]
    patch = patch_for(record, asker(hit, record.package), hit, situation)
    return Lack(record.name, record.package, [Span(None, record.removed), *again], hit, record.use, patch)


def _in_releases(
    name: str, is_module: bool, distribution: str, hit: Hit, situation: Situation
) -> Diagnosis | None:
    as_module = history.spans_of(distribution, f"{name}/") if is_module else []
    spans = as_module or history.spans_of(distribution, name)
    # The installed release has the module, so the name did not go with that.
    ends = {span.until for span in history.spans_of(distribution, name.rpartition(".")[0])}
    outlived = [span for span in spans if span.until not in ends - {None}]
    is_removal = any(span.until for span in outlived)
    chosen = outlived if is_removal else [Span(span.since, None) for span in spans[-1:]]
    return bounded(Lack(name, distribution, chosen, hit), situation)


def _undated(name: str, package: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """No release is known to have the name, so only the traceback tells anything."""
    top, frame = name.partition(".")[0], asker(hit, package)
    fix = "`envbuild init REPOSITORY` takes the versions of the code's day."
    if not situation.online.is_allowed:
        fix = f"`envbuild explain --online` finds the releases of {package} that have it. {fix}"
    if top in sys.stdlib_module_names:
        says = f"This Python has no {name}. The code is for an older or a newer one."
        return Diagnosis("dependency-drift", "likely", says, "Set `python` to that of the code's day.", hit)
    if hit.is_in_package and hit.packages[0] == top and hit.frames[-1].code.startswith(("from ", "import ")):
        says = (
            f"{package} cannot find its own {name}. Files of two releases are mixed, or this one is faulty."
        )
        fix = f"Run `pip uninstall {package}` until none is left, and install it again, or another release."
        return Diagnosis("dependency-drift", "likely", says, fix, hit)
    if frame and frame.package:
        says = f"{frame.package} uses {name}, which this release of {package} does not have."
        return Diagnosis("dependency-drift", "likely", says, fix, hit)
    if "Did you mean" in hit.rest and package in history.libraries().values():
        says = f"No release of {package} in the table has {name}, so it is most likely misspelt."
        return Diagnosis("not-environment", "maybe-own-code", says, "Correct the name.", hit)
    # Python names a missing submodule only if it has found the package.
    is_installed = (
        "-packages/" in hit.rest
        or hit.text.lower().startswith("no")
        or package in history.libraries().values()
    )
    if is_installed or distributions.named(package).fast_moving:
        says = f"This release of {package} has no {name}. The code is for an older or a newer one."
        return Diagnosis("api-removed", "likely", says, fix, hit)
    # A path in the message would have shown the module to be the repository's own.
    is_foreign = distributions.providers(top) or (name.count(".") > 1 and not is_usual_folder(top))
    if is_foreign and "/" not in hit.rest:
        says = f"The installed {package} has no {name}. Most likely the code is for another release of it."
        return Diagnosis("api-removed", "possible", says, fix, hit)
    return None
