"""Writes the table of each function's parameters across releases: parameter_history.py [DISTRIBUTION…]

It reads the same releases as name_history.py, and runs none of them. envbuild.apis.parameters describes the table.
"""

import ast
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from functools import cache

from envbuild.apis.parameters import READ_ONLY, TABLE
from envbuild.index.client import Index
from envbuild.index.modules import WheelModules
from envbuild.index.outline import parse_quietly
from envbuild.machine.settings import load_settings
from name_history import (
    COPIED_MODELS,
    LIBRARIES,
    PRIVATE_FOLDERS,
    archives,
    chosen_libraries,
    presence_in,
    replace_rows,
    sampled,
    spans_text,
)

# The modules whose classes training code extends, or whose functions it calls by position.
MODULES = {
    "transformers": (
        rf"(?!modeling_(?:tf|flax))\w+|generation\.utils|models\.(?:{COPIED_MODELS})\.modeling_(?!tf|flax)\w+"
    ),
    "pytorch-lightning": r"(?:callbacks|core|loggers|plugins|strategies|trainer)\..*",
    "torch": (
        r"optim\..*|nn\.(?:functional|modules\..*|parallel\..*)|utils\.data\.\w+"
        r"|(?:cuda\.)?amp\..*|onnx(?:\.utils)?"
    ),
    "torchvision": r"utils|transforms\.\w+|ops\..*|models\.detection\..*",
    "torchmetrics": r"metric|functional\..*|classification\..*",
    "torch-geometric": r"data\..*|loader\..*|utils\..*|nn\.conv\.(?:message_passing|gcn_conv|gat_conv)",
    "keras": r"(?:src\.)?(?:callbacks|engine|trainers|optimizers|losses|layers\.layer|models)\b.*",
    "accelerate": r"\w+",
    "diffusers": r"models\.(?:attention\w*|embeddings|modeling_utils|resnet|unet_2d\w*|unets\.unet_2d\w*)",
    "peft": r"\w+|tuners\.(?:tuners_utils|lora\b.*)",
    "trl": r"trainer\..*",
    "timm": r"models\.(?:vision_transformer|helpers|_builder)|(?:data|optim|scheduler)\..*",
    "gym": r"core|wrappers\..*|vector\..*",
    "gymnasium": r"core|wrappers\..*|vector\..*",
    "stable-baselines3": r"common\..*",
    "librosa": r".*",
    "scikit-learn": r"(?:metrics|model_selection|preprocessing|utils\.class_weight)\b.*",
    "pandas": r"core\.(?:frame|generic|series|reshape\.(?:concat|pivot))|io\.parsers(?:\.readers)?",
    "seaborn": r"categorical|distributions|regression|relational",
    "scikit-image": r"(?:filters|measure|metrics|morphology|segmentation|transform|util)\.\w+",
    "albumentations": r"core\.\w+",
    "torchaudio": r"functional\b.*|transforms\b.*",
    "datasets": r"arrow_dataset|builder|load",
    "wandb": r"sdk\.wandb_(?:init|run)",
    "xgboost": r"sklearn|training",
    "lightgbm": r"engine|sklearn",
    "dgl": r"convert|dataloading\.\w+|heterograph",
}
# Parsing whole files of every release would take hours, so only the heads of definitions are parsed.
_HEAD = re.compile(
    r"\n(?:class (?P<class>\w+)"
    r"|(?P<indent> {4})?(?:@(?P<decorator>property|\w+\.setter|(?:typing\.)?overload|_?deprecate_positional_args)\b"
    r"|def (?P<function>\w+)(?P<parameters>\((?s:.{0,6000}?)\))(?: ->(?s:.{0,400}?))?:(?= *(?:#.*|\.\.\.)?\r?\n)))"
)


@cache
def words_of(parameters: str) -> str | None:
    """Return a list of parameters as the table spells it, or None if it does not parse."""
    module = parse_quietly(f"def f{parameters}: pass")
    if module is None or not isinstance(definition := module.body[0], ast.FunctionDef):
        return None
    arguments = definition.args
    positional = [*arguments.posonlyargs, *arguments.args]
    first_default = len(positional) - len(arguments.defaults)
    words = [argument.arg + "=" * (place >= first_default) for place, argument in enumerate(positional)]
    if arguments.vararg or arguments.kwonlyargs:
        words.append("*args" if arguments.vararg else "*")
    for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        words.append(argument.arg + "=" * (default is not None))
    return ",".join([*words, "**"] if arguments.kwarg else words)


def definitions_in(source: str) -> dict[str, str]:
    """Map each function and method of a module to its parameters."""
    definitions = {}
    owner = decorator = ""
    for head in _HEAD.finditer(f"\n{source}"):
        if head["decorator"]:
            decorator = head["decorator"]
            continue
        if not head["indent"]:
            owner = head["class"] or ""
        key = f"{owner}#{head['function']}"
        # An indented function outside a class is nested in another function.
        if head["function"] and bool(head["indent"]) == bool(owner) and "overload" not in decorator:
            words = READ_ONLY if decorator == "property" else words_of(head["parameters"])
            if words is not None:
                # That decorator still takes by position what the definition takes by keyword only.
                words = re.sub(r"\*,", "", words) if "positional" in decorator else words
                definitions[key] = words
        decorator = ""
    return definitions


def _keys_of(archive: zipfile.ZipFile, name: str, by_checksum: dict[int, dict[str, str]]) -> Iterator[str]:
    wanted = re.compile(rf"{LIBRARIES[name].modules}\.(?:{MODULES[name]})")
    definitions: dict[str, str] = {}
    for module, files in WheelModules(archive).files.items():
        if wanted.fullmatch(module) and not PRIVATE_FOLDERS & {*module.split(".")}:
            for entry in (entry for entry in files if entry.filename.endswith(".py")):
                if entry.CRC not in by_checksum:
                    by_checksum[entry.CRC] = definitions_in(archive.read(entry).decode(errors="replace"))
                # Of two definitions with one name, the first stands for both.
                definitions = by_checksum[entry.CRC] | definitions
    return (f"{key} {name} {words}" for key, words in definitions.items())


def rows(index: Index, name: str) -> list[str]:
    releases = sampled(index.releases(name), LIBRARIES[name])
    by_checksum: dict[int, dict[str, str]] = {}
    presence = presence_in(_keys_of(archive, name, by_checksum) for archive in archives(index, releases))
    lists = Counter(row.partition(" ")[0] for row in presence)
    return [
        f"{row} {spans_text(bits, list(releases))}\n"
        for row, bits in presence.items()
        if lists[row.partition(" ")[0]] > 1 or row.endswith(READ_ONLY)
    ]


def main() -> None:
    index = Index(load_settings({}))
    for name in filter(MODULES.__contains__, chosen_libraries()):
        new = rows(index, name)
        replace_rows(TABLE, name, new, order=lambda row: [row.split()[1], row])
        print(f"{name}: {len(new)} lists of parameters", flush=True)


if __name__ == "__main__":
    main()
