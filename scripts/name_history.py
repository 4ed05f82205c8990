"""Writes the tables of the releases that have each name: name_history.py [DISTRIBUTION…]

It reads the wheels' sources from the package index, and runs none of them. docs/development.md describes them.
"""

import gc
import gzip
import json
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from envbuild.apis.tables import FOLDER, table_path
from envbuild.core.versions import v
from envbuild.index.client import Index, Release
from envbuild.index.modules import WheelModules
from envbuild.index.outline import Outline
from envbuild.machine.files import write_bytes, write_text
from envbuild.machine.settings import load_settings

READ_AHEAD_BYTES = 2**21


@dataclass(frozen=True)
class Library:
    modules: str
    oldest: str
    # How many parts of a version make a series, of which the last release is read.
    series_parts: int = 2
    # Members and keywords are read in public modules with no more dots than this.
    detail_depth: int = 2
    # Modules below these are listed, and not read.
    unread: str = ""
    # A pattern for further modules whose members and keywords are read, without the top-level module's name.
    also_detailed: str = ""
    # A pattern for a compiled base class, whose members are listed under the class that its group names.
    compiled_base: str = ""


# The models whose insides research code most often reaches into, or copies.
COPIED_MODELS = (
    "bart|bert|clip|gemma2?|gpt2|gpt_neox|llama|llava|llava_next|mistral|mixtral|opt|phi3?|qwen2|qwen2_5_vl"
    "|qwen2_vl|qwen3|roberta|siglip|t5|vit|wav2vec2|whisper"
)
LIBRARIES = {
    "huggingface-hub": Library("huggingface_hub", "0.0", detail_depth=1),
    "numpy": Library("numpy", "1.14", unread="distutils f2py"),
    "setuptools": Library("setuptools pkg_resources", "56", 1, 0),
    "torchmetrics": Library("torchmetrics", "0.2"),
    "pillow": Library("PIL", "6.0", detail_depth=1),
    "torchvision": Library("torchvision", "0.2"),
    "transformers": Library(
        "transformers",
        "2.5",
        detail_depth=1,
        also_detailed=rf"generation\b.*|models\.(?:{COPIED_MODELS})\.(?:modeling|configuration|processing)_(?!tf_|flax_).*",
    ),
    "scipy": Library("scipy", "1.1", detail_depth=3),
    "jax": Library("jax", "0.2.0", 3, 1, "_src"),
    "torch": Library(
        "torch",
        "1.1",
        detail_depth=3,
        unread="_inductor _dynamo _export ao fx testing",
        also_detailed=r"_C\.(?:_VariableFunctions|_nn)",
        compiled_base=r"_?(Tensor)Base",
    ),
    "diffusers": Library(
        "diffusers", "0.3", unread="pipelines", also_detailed=r"models\.(?:autoencoders|unets)\.\w+"
    ),
    "pytorch-lightning": Library("pytorch_lightning", "0.7", also_detailed=r"trainer\.connectors\.\w+"),
    "accelerate": Library("accelerate", "0.5"),
    "peft": Library("peft", "0.1", detail_depth=3),
    "timm": Library(
        "timm",
        "0.1.0",
        3,
        1,
        also_detailed=r"(?:data|layers|optim|scheduler)\.\w+|models\.(?:beit|efficientnet|resnet|swin_transformer|vision_transformer)",
    ),
    "keras": Library(
        "keras",
        "2.2",
        unread="src",
        also_detailed=r"(?:src\.)?(?:backend\.common|callbacks|engine|layers|losses|metrics|models|optimizers|trainers)\b.*",
    ),
    "scikit-learn": Library("sklearn", "0.19"),
    "scikit-image": Library("skimage", "0.14"),
    "pandas": Library("pandas", "0.25", also_detailed=r"io\.parsers\.readers|core\.(?:groupby|reshape)\.\w+"),
    "matplotlib": Library("matplotlib", "3.0"),
    "datasets": Library("datasets", "1.6", detail_depth=1, also_detailed=r"features\.\w+"),
    "trl": Library("trl", "0.4"),
    "flax": Library("flax", "0.3.0", 3),
    "optax": Library("optax", "0.0.6", 3, 0, "_src"),
    "chex": Library("chex", "0.0.7", 3, 0, "_src"),
    "dm-haiku": Library("haiku", "0.0.4", 3, 0, "_src"),
    "torchaudio": Library("torchaudio", "0.5"),
    "torchtext": Library("torchtext", "0.4"),
    "gymnasium": Library("gymnasium", "0.26"),
    "librosa": Library("librosa", "0.5"),
    "protobuf": Library("google", "3.11"),
    "pydantic": Library("pydantic", "1.8", detail_depth=1),
    "networkx": Library("networkx", "2.2"),
    "omegaconf": Library("omegaconf", "1.4"),
    "hydra-core": Library("hydra", "0.11"),
    "albumentations": Library("albumentations", "0.5"),
    "kornia": Library("kornia", "0.4", detail_depth=1),
    "einops": Library("einops", "0.3"),
    "typing-extensions": Library("typing_extensions", "3.7"),
    "httpx": Library("httpx", "0.20"),
    "jinja2": Library("jinja2", "2.10"),
    "markupsafe": Library("markupsafe", "1.1"),
    "werkzeug": Library("werkzeug", "1.0"),
    "urllib3": Library("urllib3", "1.25"),
    "mmdet": Library("mmdet", "2.10", detail_depth=0),
    "lightning": Library("lightning", "1.8", detail_depth=0, unread="app"),
    "gym": Library("gym", "0.15"),
    "gradio": Library("gradio", "2.9", detail_depth=1),
    "yapf": Library("yapf", "0.28"),
    "ml-dtypes": Library("ml_dtypes", "0.1"),
    "bitsandbytes": Library("bitsandbytes", "0.35", detail_depth=2),
    "speechbrain": Library("speechbrain", "0.5.7", 3, 1),
    "torch-geometric": Library("torch_geometric", "1.3", detail_depth=3),
    "torchdata": Library("torchdata", "0.3", detail_depth=0),
    "tensorflow-probability": Library(
        "tensorflow_probability", "0.7", detail_depth=0, unread="python substrates"
    ),
    "orbax-checkpoint": Library("orbax", "0.1", unread="_src"),
    "sentence-transformers": Library("sentence_transformers", "1.0", detail_depth=1),
    "tokenizers": Library("tokenizers", "0.8", detail_depth=0),
    "safetensors": Library("safetensors", "0.2", detail_depth=1),
    "moviepy": Library("moviepy", "1.0", detail_depth=3),
    "imageio": Library("imageio", "2.5", detail_depth=0),
    "gensim": Library("gensim", "3.6"),
    "numba": Library("numba", "0.46", detail_depth=0, unread="cuda np cpython"),
    "mmengine": Library("mmengine", "0.1", detail_depth=0),
    "mmsegmentation": Library("mmseg", "0.11", detail_depth=0),
    "stable-baselines3": Library("stable_baselines3", "1.0"),
    "open-clip-torch": Library("open_clip", "2.0", detail_depth=1),
    "packaging": Library("packaging", "20", 1, 1),
    "shapely": Library("shapely", "1.6"),
    "seaborn": Library("seaborn", "0.9", detail_depth=1),
    "triton": Library("triton", "0.4", detail_depth=1, unread="third_party"),
    "jaxlib": Library("jaxlib", "0.4.13", 3, 0, "mlir"),
    "deepspeed": Library(
        "deepspeed",
        "0.5",
        detail_depth=0,
        unread="ops inference",
        also_detailed=r"runtime\.(?:engine|zero\.stage\w*)",
    ),
    "pyarrow": Library("pyarrow", "6", 1, 0),
    "pip": Library("pip", "9", 1, 0, "_internal"),
    "torchao": Library("torchao", "0.3", detail_depth=0, unread="prototype"),
    "monai": Library("monai", "0.5", detail_depth=3),
    "nltk": Library("nltk", "3.4", detail_depth=0),
    "fsspec": Library("fsspec", "2021", 1, 0),
    "importlib-metadata": Library("importlib_metadata", "1", 1),
    "tensorflow-addons": Library("tensorflow_addons", "0.8", detail_depth=0),
    "ultralytics": Library("ultralytics", "8.0", detail_depth=0),
    "segmentation-models-pytorch": Library("segmentation_models_pytorch", "0.1", detail_depth=0),
    "trimesh": Library("trimesh", "3.5", detail_depth=1),
    "tensorlayer": Library("tensorlayer", "1.7"),
    "tensorboard": Library("tensorboard", "1.13", detail_depth=0, unread="plugins compat backend uploader"),
    "dgl": Library("dgl", "0.4"),
    "wandb": Library("wandb", "0.10", detail_depth=0, unread="vendor proto", also_detailed=r"sdk\.wandb_\w+"),
    "xgboost": Library("xgboost", "1.0", detail_depth=1),
    "lightgbm": Library("lightgbm", "2.2", detail_depth=1),
    "nibabel": Library("nibabel", "2.5", detail_depth=1),
    "sacrebleu": Library("sacrebleu", "1.4"),
    "dill": Library("dill", "0.3.0", 3, 1),
    "xformers": Library("xformers", "0.0.16", 3, 0, "_flash_attn"),
    "pytorch-ignite": Library("ignite", "0.2"),
    "tianshou": Library("tianshou", "0.2", detail_depth=3),
    "pettingzoo": Library("pettingzoo", "1.8"),
    "tensordict": Library("tensordict", "0.1", detail_depth=1),
    "webdataset": Library("webdataset", "0.1", detail_depth=1),
    "optuna": Library("optuna", "1.0"),
    "gpytorch": Library("gpytorch", "1.0"),
    "opacus": Library("opacus", "0.9", detail_depth=1),
    "ase": Library("ase", "3.17", detail_depth=1),
    "tensorflow": Library(
        "tensorflow", "1.13", detail_depth=0, unread="compat compiler core include lite python"
    ),
}
# Nobody imports from these, in any library.
PRIVATE_FOLDERS = {"tests", "test", "_vendor", "_distutils"}
_TABLED_MODULES = {module for library in LIBRARIES.values() for module in library.modules.split()}


def sampled(releases: list[Release], library: Library) -> dict[str, Release]:
    """Return the last release of each series, so that a bound on the series holds in both directions."""
    recent = [release for release in releases if release.url and v(release.version) >= v(library.oldest)]
    return {".".join(map(str, v(item.version).release[: library.series_parts])): item for item in recent}


def keys_of(wheel: WheelModules, library: Library) -> Iterator[str]:
    """Yield every name of one release, spelt as `envbuild.apis.tables` describes."""
    top_modules = library.modules.split()
    read = []
    for module in wheel.files:
        top, *inner = module.split(".")
        if top not in top_modules or PRIVATE_FOLDERS & set(inner):
            continue
        yield from (module, f"{module}/")
        is_read = len(inner) < 2 or inner[0] not in library.unread.split()
        is_shallow = len(inner) <= library.detail_depth and not any(map(_is_private, inner[:-1]))
        is_listed = bool(inner and re.fullmatch(library.also_detailed, ".".join(inner)))
        if is_read:
            read.append(module)
        if is_read or is_listed:
            # Read in the wheel's order, which takes the fewest requests.
            for _, outline in wheel.outlines(module, is_shallow or is_listed):
                yield from _under_public_class(outline.details, library)
    for module in read:
        imports = set(wheel.imports(module))
        annotations = {name for origin, name in imports if origin in ("typing", "__future__")}
        yield from (f"{module}.{name}" for name in wheel.names(module) - annotations)
        for origin, name in imports:
            if origin.partition(".")[0] in _TABLED_MODULES.difference(top_modules):
                yield from (f">{origin}", f">{origin}.{name}")


def _under_public_class(keys: Iterable[str], library: Library) -> Iterator[str]:
    for key in keys:
        owner, _, member = key.partition("#")
        base = re.fullmatch(library.compiled_base, owner) if owner else None
        if base is None:
            yield key
        # The annotations in a stub are not keywords, as those of a data class are.
        elif not member.startswith("__init__("):
            yield f"{base[1]}#{member}"


def _is_private(name: str) -> bool:
    return name.startswith("_")


def parent_of(key: str) -> str:
    if "(" in key:
        return key.partition("(")[0]
    return f"{key.partition('#')[0]}#" if "#" in key else key.rstrip("/").rpartition(".")[0]


def lines(presence: dict[str, int], series: list[str]) -> Iterator[str]:
    """Yield the table's rows, leaving out the names that came and went with their module or class."""
    always = 2 ** len(series) - 1
    for key, bits in sorted(presence.items()):
        if key.startswith(">"):
            needs_row = not bits >> len(series) - 1
        elif key.endswith("/"):
            needs_row = bits != presence[key[:-1]]
        else:
            needs_row = key.endswith("#") or bits != presence.get(parent_of(key), always)
        if needs_row and not re.search(r"\.__\w+__$", key):
            yield f"{key} {spans_text(bits, series)}\n"


def presence_in(releases: Iterable[Iterable[str]]) -> dict[str, int]:
    """Map each key to a bit mask of the releases that have it. The oldest release is the lowest bit."""
    presence: dict[str, int] = {}
    for position, keys in enumerate(releases):
        for key in keys:
            presence[key] = presence.get(key, 0) | 1 << position
    return presence


def spans_text(bits: int, series: list[str]) -> str:
    edges = ["", *series[1:], ""]
    runs = re.finditer("1+", f"{bits:b}"[::-1])
    return ",".join(f"{edges[run.start()]}-{edges[run.end()]}" for run in runs)


def archives(index: Index, releases: dict[str, Release]) -> Iterator[zipfile.ZipFile]:
    for release in releases.values():
        with index.opened(release, READ_AHEAD_BYTES) as archive:
            yield archive


def write_rows(table: str, rows: Iterable[str]) -> None:
    write_bytes(table_path(table), gzip.compress("".join(rows).encode(), mtime=0))


def replace_rows(table: str, name: str, rows: list[str], order: Callable[[str], list[str]]) -> None:
    """Replace one distribution's rows in a table of many, whose second column names the distribution."""
    path = table_path(table)
    old = gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True) if path.exists() else []
    write_rows(table, sorted([row for row in old if row.split()[1] != name] + rows, key=order))


def chosen_libraries() -> list[str]:
    if unknown := set(sys.argv[1:]) - set(LIBRARIES):
        sys.exit(f"Add {', '.join(sorted(unknown))} to LIBRARIES in scripts/name_history.py first.")
    return sys.argv[1:] or list(LIBRARIES)


def write_table(index: Index, name: str) -> None:
    library = LIBRARIES[name]
    releases = sampled(index.releases(name), library)
    outlines: dict[tuple[int, int], Outline] = {}
    presence = presence_in(
        keys_of(WheelModules(archive, outlines), library) for archive in archives(index, releases)
    )
    series = list(releases)
    rows = list(lines(presence, series))
    write_rows(name, rows)
    path = FOLDER / "contents.json"
    contents = json.loads(path.read_text()) if path.exists() else {}
    contents[name] = {"modules": library.modules.split(), "oldest": series[0], "newest": series[-1]}
    entries = (f" {json.dumps(key)}: {json.dumps(contents[key])}" for key in LIBRARIES if key in contents)
    write_text(path, "{\n" + ",\n".join(entries) + "\n}\n")
    print(f"{name}: {len(series)} releases, {len(rows)} names", flush=True)


def main() -> None:
    # Syntax trees have no cycles, and looking for some doubles the time of parsing.
    gc.disable()
    index = Index(load_settings({}))
    for name in chosen_libraries():
        write_table(index, name)
        gc.collect()


if __name__ == "__main__":
    main()
