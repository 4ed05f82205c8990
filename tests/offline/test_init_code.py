"""Tests what `init` makes of a repository's code: its entry script, imports and compiled parts."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import adopting
from adopting import MAIN
from serving import commit

CUDA_SETUP = (
    "from torch.utils.cpp_extension import CUDAExtension\nsetup(ext_modules=[CUDAExtension({!r}, ['a.cu'])])"
)


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path)


def test_known_imports_are_installed_and_a_name_that_only_looks_right_is_reported(adopt):
    files = {
        "requirements.txt": "torch\nruamel.yaml",
        "train.py": f"import os, yaml, torch, ruamel.yaml\nfrom lab import needy{MAIN}",
        "lab/needy.py": "import sklearn, labtools\nfrom torch.utils.tensorboard import SummaryWriter",
        "unused.py": "import pandas",
    }
    got = adopt(files)
    assert got.profile.packages == ["ruamel.yaml", "pyyaml", "scikit-learn", "tensorboard"]
    # The repository's own `lab` is not among the reported modules.
    assert got.messages("undeclared-import").endswith(": labtools (lab/needy.py:1).")
    assert got.profile.smoke.entry == "train.py"


@pytest.mark.parametrize(
    ("code", "packages"),
    [
        ("def f():\n    import wandb", ["wandb"]),
        ("def f():\n    import flash_attn, tensorflow, labtools", []),
        ("try:\n    import wandb\nexcept ImportError:\n    pass", []),
        ("try:\n    import flash_attn\nexcept ImportError:\n    raise RuntimeError()", ["flash-attn"]),
        ("if typing.TYPE_CHECKING:\n    import pandas", []),
        ("import clip", ["clip @ git+https://github.com/openai/CLIP"]),
        ("import google.protobuf, google.colab", ["protobuf"]),
    ],
)
def test_the_likelier_an_import_the_more_is_installed_for_it(adopt, code, packages):
    assert adopt({"train.py": f"import torch\n{code}\n"}).profile.packages == packages


@pytest.mark.parametrize(
    ("files", "search_path"),
    [
        ({"train.py": "import sys\nsys.path.append('core')\nimport datasets", "core/datasets.py": ""}, None),
        (
            {
                "train.py": "import _paths, datasets",
                "_paths.py": "lib_path = join(here, '..', 'lib')\nsys.path.insert(0, lib_path)",
                "lib/datasets.py": "",
            },
            None,
        ),
        ({"train.py": "import clip", "vendor/CLIP/clip/__init__.py": ""}, "/src:/src/vendor/CLIP"),
        ({"train.py": "from mine import a", "src/mine/a.py": ""}, "/src:/src/src"),
    ],
)
def test_the_repositorys_own_modules_are_never_installed(adopt, files, search_path):
    got = adopt({"requirements.txt": "torch", **files})
    assert (got.profile.packages, got.profile.env.get("PYTHONPATH")) == ([], search_path)


def test_an_inner_module_does_not_hide_the_package_of_its_name(adopt):
    files = {
        "requirements.txt": "torch\nkernelkit",
        "train.py": "import lab.loggers.wandb, kernelkit",
        "lab/loggers/wandb.py": "import wandb",
        "lab/kernelkit/__init__.py": "",
    }
    got = adopt(files)
    assert (got.profile.packages, got.profile.env) == (["kernelkit", "wandb"], {})


@pytest.mark.parametrize(
    "files",
    [
        {"lab/__init__.py": "__all__ = [f[:-3] for f in glob.glob('*.py')]"},
        {"lab/__init__.py": "", "configs/a.yaml": "model:\n  _target_: lab.net.Net"},
        {"README.md": "Run `python data/prepare.py`.", "data/prepare.py": "import einops"},
    ],
)
def test_code_that_is_reached_without_an_import_is_covered(adopt, files):
    got = adopt({"train.py": "import torch, lab", "lab/net.py": "import einops", **files})
    assert got.profile.packages == ["einops"]


@pytest.mark.parametrize(
    ("readme", "command"),
    [
        ("```\n$ python tools/train.py \\\n  --epochs 3  # quick\n```", "python tools/train.py --epochs 3"),
        ("python train.py --data <DIR>\ntorchrun train.py -x", "cd tools && torchrun train.py -x"),
        ("python tools/train.py --help\npython tools/train.py -h 8", "python tools/train.py -h 8"),
        ("python pretrain.py", "python tools/train.py"),
    ],
)
def test_the_command_comes_from_the_readme(adopt, readme, command):
    assert adopt({"tools/train.py": "import torch", "README.md": readme}).profile.command[-1] == command


def test_the_script_that_trains_is_taken_and_the_others_are_offered(adopt):
    script = f"import torch{MAIN}"
    got = adopt({"demo.py": script, "tools/train_net.py": script, "main.py": f"import os{MAIN}"})
    assert (got.draft.entry, got.draft.other_entries) == (Path("tools/train_net.py"), [Path("demo.py")])
    assert "demo.py" in got.messages("other-files")


@pytest.mark.parametrize(
    ("files", "folders"),
    [
        ({"train.py": "import fused", "ops/setup.py": CUDA_SETUP.format("fused")}, ["ops"]),
        ({"train.py": "import torch._C", "ops/setup.py": CUDA_SETUP.format("ops._C")}, []),
        ({"train.py": "try:\n  import fused\nexcept: pass", "ops/setup.py": CUDA_SETUP.format("fused")}, []),
        (
            {
                "train.py": "import lab",
                "lab/__init__.py": "from . import _C",
                "setup.py": CUDA_SETUP.format("lab._C"),
            },
            ["."],
        ),
        (
            {
                "train.py": "import align",
                "align/__init__.py": "from .core import path",
                "align/setup.py": "setup(ext_modules=cythonize('core.pyx'))",
            },
            ["align"],
        ),
        (
            {"requirements.txt": "torch\nlibs/knn", "libs/knn/setup.py": CUDA_SETUP.format("knn._C")},
            ["libs/knn"],
        ),
        (
            {
                "train.py": "import lab",
                "lab/__init__.py": "from importlib.metadata import version\nV = version('lab')",
                "pyproject.toml": "[project]\nname = 'lab'",
            },
            ["."],
        ),
    ],
)
def test_the_extensions_that_the_script_needs_are_built(adopt, files, folders):
    got = adopt({"requirements.txt": "torch", **files})
    assert [extension.path for extension in got.profile.extensions] == folders
    assert (got.profile.packages, got.messages("undeclared-import")) == ([], "")


def test_an_extension_gets_the_variables_that_the_readme_builds_it_with(adopt):
    files = {
        "train.py": "import torch, fused",
        "setup.py": CUDA_SETUP.format("fused") + "\nos.getenv('WITH_OPS'), os.getenv('SKIP_OPS')",
        "README.md": "WITH_OPS=1 UNREAD=1 pip install -e .\nSKIP_OPS=1 pip install .",
    }
    assert adopt(files).profile.extensions[0].env == {"WITH_OPS": "1"}


def test_a_submodule_that_is_not_checked_out_is_built_from_its_commit(adopt, tmp_path):
    modules = '[submodule "k"]\npath = libs/fast-knn\nurl = https://example.org/knn.git\n'
    pinned = commit(
        tmp_path / "repo", {".gitmodules": modules, "train.py": "import torch, fast_knn"}, "2022-01-01"
    )
    git = ["git", "-C", tmp_path / "repo", "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run(
        [*git, "update-index", "--add", "--cacheinfo", f"160000,{pinned},libs/fast-knn"], check=True
    )
    subprocess.run([*git, "commit", "-qm", "Add it"], check=True)
    (extension,) = adopt({}).profile.extensions
    assert (extension.git, extension.rev) == ("https://example.org/knn.git", pinned)


def test_code_that_compiles_at_first_use_keeps_the_compilers(adopt):
    code = "import torch.utils.cpp_extension\ndef op(): torch.utils.cpp_extension.load('op')"
    profile = adopt({"train.py": code}, "a100", "535", day="2024-01-01").profile
    assert (profile.compilers, profile.packages) == (True, ["setuptools", "ninja"])


def test_a_known_line_that_the_moved_framework_breaks_is_patched(adopt):
    files = {
        "train.py": "from torch._six import inf\nimport timm",
        "README.md": "This needs `timm==0.3.2` and PyTorch 1.7.1.",
    }
    assert adopt(files, "v100", "470").profile.patches == []
    got = adopt(files, "h100", "550")
    assert [(patch.package, patch.replacement) for patch in got.profile.patches] == [
        ("timm", "import collections.abc as container_abcs"),
        (None, "from math import inf"),
    ]
    assert got.messages("api-removed") == ""


def test_a_main_block_counts_only_in_the_entry_script(adopt):
    block = "\nif __name__ == '__main__':\n    import {}"
    files = {"train.py": "import torch, lab" + block.format("flash_attn"), "lab.py": block.format("wandb")}
    assert adopt(files).profile.packages == ["flash-attn"]


def test_an_extensions_folder_does_not_hide_its_wheel(adopt):
    files = {
        "train.py": "import torch, knn",
        "libs/fast/knn/__init__.py": "from . import _C",
        "libs/fast/setup.py": CUDA_SETUP.format("knn._C"),
    }
    profile = adopt(files).profile
    assert ([extension.path for extension in profile.extensions], profile.env) == (["libs/fast"], {})


def test_a_module_beside_the_script_no_longer_hides_the_installed_one_that_it_wraps(adopt, tmp_path):
    script = '"""Trains."""\nimport lab.yaml\nimport jax\n'
    got = adopt({"lab/train.py": script + MAIN, "lab/yaml.py": "import yaml\nLOAD = yaml.safe_load\n"})
    (patch,) = got.profile.patches
    (file,) = tmp_path.rglob("train.py")
    file.write_text(script.replace("import jax", "").replace(patch.replace, patch.replacement))
    subprocess.run([sys.executable, file], env={"PYTHONPATH": str(file.parents[1])}, check=True)
