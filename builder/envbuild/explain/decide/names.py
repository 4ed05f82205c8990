"""Diagnoses a module's attribute or submodule that was removed, or has not been added yet."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.core.remedies import AddPackage
from envbuild.explain.decide.bounds import MissingApi, diagnose_missing_api, frame_using_api
from envbuild.explain.decide.compiled import is_compiled, not_built
from envbuild.explain.decide.guesses import guess_from_name, with_breaking_releases
from envbuild.explain.decide.modules import is_usual_folder, missing_module
from envbuild.explain.decide.patches import patch_for
from envbuild.explain.decide.python import diagnose_python_api
from envbuild.explain.decide.spelling import misspelling
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner, own_folder
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

ALIASES = {"np": "numpy", "tf": "tensorflow", "jnp": "jax.numpy", "pd": "pandas", "nn": "torch.nn"}
# In error messages, TensorFlow's modules appear under private names.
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
            yield replace(diagnosis, name=name)


def _module_of(hit: Hit) -> str:
    if "module" in hit.values:
        return hit.values["module"].strip(".")
    # Before Python 3.7 the message does not name the module, but the line that raised it does.
    name = re.escape(hit.values["name"])
    imports = re.findall(rf"from ([A-Za-z_][\w.]*) import [^\n]*\b{name}\b", hit.before)
    imports += re.findall(rf"(?<![\w.])([A-Za-z_][\w.]*)\.{name}\b", hit.code)
    return imports[-1] if imports and not hit.after.lstrip().startswith("from") else ""


def _without_module(hit: Hit, situation: Situation) -> Diagnosis:
    name = hit.values["name"]
    message = f"A module has no {name}. If it is a library, the code was written for another release of it."
    fix = f"Pass the complete traceback. {USE_INIT}"
    guess = guess_from_name(rf"\w[\w.]*\.{re.escape(name)}", hit, situation)
    return replace(guess or Diagnosis("api-removed", "possible", message, fix, hit), name=name)


def _diagnosis(name: str, is_module: bool, hit: Hit, situation: Situation) -> Diagnosis | None:
    top = name.partition(".")[0]
    is_local = own_folder(top, situation) is not None
    if not is_local and (python_diagnosis := diagnose_python_api(name, hit, situation)):
        return python_diagnosis
    if is_module and "is not a package" in hit.rest and not hit.raising_package:
        return None
    is_own = is_local or top in sys.stdlib_module_names
    tabled = None if is_own else apis.libraries().get(top)
    if (
        tabled
        and "." in name
        and (
            versioned := diagnose_missing_api(
                _missing_api(name, is_module, tabled, hit, situation), situation
            )
        )
    ):
        return versioned
    # get_cuda_stream is a function, not an extension. Extensions are imported from the top of a package.
    is_function = not is_module and name.count(".") > 1 and re.search(r"\.[a-z]+_cuda_\w+$", name)
    if is_compiled(name) and not tabled and not is_function:
        return not_built(name, hit, situation)
    if is_module and ("." not in name or distributions.needed_for(name)):
        return missing_module(name, hit, situation)
    if hit.is_near("circular import") and not hit.raising_package:
        return None
    if "get attribute" in hit.text and (top == "__main__" or is_usual_folder(top)):
        message = f"A checkpoint holds a {hit.values['name']}, which {hit.values['module']} no longer has."
        fix = "Define or import that class there, or use the code that saved the checkpoint."
        return Diagnosis("not-environment", "own-code", message, fix, hit)
    distribution = None if is_own else installed_owner(name, situation)
    if distribution is None:
        is_folder = is_own or is_usual_folder(top) or top in distributions.repositories().namespaces
        is_folder |= any(f"/{top}/" in frame.path for frame in hit.frames if not frame.package)
        if is_module and is_folder:
            return missing_module(name, hit, situation)
        return _diagnose_from_traceback(name, top, hit, situation)
    spans = situation.online.spans(distribution, f"{name}/" if is_module else name)
    if versioned := diagnose_missing_api(MissingApi(name, distribution, spans, hit), situation):
        return versioned
    generic = _diagnose_from_traceback(name, distribution, hit, situation)
    if generic is None or generic.cause == "not-environment":
        return generic
    generic = replace(generic, package=distribution)
    if hit.raising_package in distributions.modules_of(distribution):
        return generic
    if not is_module and name.count(".") == 1:
        generic = _suggest_other_provider(top, generic, situation) or generic
    return generic if generic.remedies else with_breaking_releases(generic, distribution, situation)


def _suggest_other_provider(module: str, generic: Diagnosis, situation: Situation) -> Diagnosis | None:
    """Suggest another distribution of the same module. `pip install whisper`, say, gives an unrelated project."""
    providers = distributions.providers(module)
    if not providers or module in apis.libraries():
        return None
    if len(providers) > 1:
        builds = f"Or it is only in another build of {module}. Install exactly one of {', '.join(providers)}."
        return replace(generic, fix=f"{generic.fix} {builds}")
    meant = providers[0]
    has_namesake = module in meant.split("-") and (meant != module or distributions.named(meant).git)
    if not has_namesake or meant in situation.locked:
        return None
    message = f"{generic.message} Or the installed {module} is another project of that name."
    fix = f"Run `pip uninstall {module}` first. {generic.fix}"
    remedy = AddPackage(distributions.requirement_for(meant), instead_of=module)
    return replace(generic, message=message, fix=fix, remedies=(remedy,), lead="If so, use")


def _missing_api(name: str, is_module: bool, distribution: str, hit: Hit, situation: Situation) -> MissingApi:
    api = apis.look_up(name)
    installed = situation.version_of(distribution)
    # If an attribute is missing then its module exists, so the removal of that module does not apply.
    if api and api.replacement and (is_module or api.name == name):
        span = Span(None, api.removed_in)
        if not (installed and installed in span):
            patch = patch_for(api, frame_using_api(hit, distribution), hit, situation)
            return MissingApi(api.name, distribution, [span], hit, api.replacement, patch)
    spans = (apis.spans_of(distribution, f"{name}/") if is_module else []) or apis.spans_of(
        distribution, name
    )
    module_ends = {span.until for span in apis.spans_of(distribution, name.rpartition(".")[0])} - {None}
    own_spans = [span for span in spans if span.until not in module_ends]
    if any(span.until for span in own_spans):
        return MissingApi(name, distribution, own_spans, hit)
    return MissingApi(name, distribution, [Span(span.since, None) for span in spans[-1:]], hit)


def _diagnose_from_traceback(name: str, package: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a name that no release is known to have, from the traceback alone."""
    top = name.partition(".")[0]
    is_submodule = hit.text.lower().startswith("no")
    frame = frame_using_api(hit, package)
    fix = USE_INIT
    if not situation.online.is_allowed:
        fix = f"`envbuild explain --online` finds the releases of {package} that have it. {fix}"
    if top in sys.stdlib_module_names:
        message = f"This Python has no {name}. The code is for an older or a newer one."
        fix = "Set `python` to the version that the code was written for."
        return Diagnosis("dependency-drift", "likely", message, fix, hit)
    if hit.raising_package == top and hit.code.startswith(("from ", "import ")):
        message = f"{package} cannot import its own {name}. Two releases are mixed, or this one is faulty."
        fix = f"Run `pip uninstall {package}` until no copy is left. Then install it again, or try another release."
        return Diagnosis("dependency-drift", "likely", message, fix, hit)
    if frame and frame.package:
        message = f"{frame.package} uses {name}, which this release of {package} does not have."
        return Diagnosis("dependency-drift", "likely", message, fix, hit)
    if never_released := _diagnose_unknown_name(name, package, fix, hit):
        return never_released
    is_installed = "-packages/" in hit.rest or package in situation.locked or apis.has_table(package)
    # Python names a missing submodule only if it has found the package, which may be the repository's own.
    if (
        is_installed
        or distributions.named(package).fast_moving
        or (is_submodule and distributions.providers(top))
    ):
        message = f"This release of {package} has no {name}. The code is for an older or a newer one."
        return Diagnosis("api-removed", "likely", message, fix, hit)
    if is_submodule:
        message = f"{top} was found, but it has no {name}. It is another release, or another project's {top}."
        fix = f"If it is the repository's own, run `pip install -e .` there, or set PYTHONPATH. {fix}"
        return Diagnosis("api-removed", "possible", message, fix, hit)
    # A path in the message would have shown the module to be the repository's own.
    is_foreign = distributions.providers(top) or (name.count(".") > 1 and not is_usual_folder(top))
    if is_foreign and "/" not in hit.rest:
        message = f"The installed {package} has no {name}. Most likely the code is for another release of it."
        return Diagnosis("api-removed", "possible", message, fix, hit)
    return None


def _diagnose_unknown_name(name: str, package: str, fix: str, hit: Hit) -> Diagnosis | None:
    """Diagnose a name that no release in the library's table has, so that no version bound can help."""
    module, _, last = name.rpartition(".")
    rows = apis.matching(package, rf"{re.escape(module)}\.\S+")
    siblings = {key.split(".")[name.count(".")].rstrip("/") for key in rows}
    if not apis.has_table(package) or last in siblings:
        return None
    if misspelt := misspelling(last, package, siblings, hit):
        return misspelt
    # Hugging Face's package has the name that many repositories give a folder of their own.
    if module == "datasets":
        message = (
            f"No known release of datasets has {name}. Most likely it hides the repository's own folder."
        )
        fix = "Add an __init__.py to that folder and put the repository's root on PYTHONPATH, or uninstall datasets."
        return Diagnosis("not-environment", "own-code", message, fix, hit)
    message = (
        f"No known release of {package} has {name}. It is misspelt, or from a very old release or a fork."
    )
    return Diagnosis("api-removed", "possible", message, fix, hit)
