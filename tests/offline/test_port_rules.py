"""Tests the text that the porting rules write. tests/porting runs their examples."""

import codecs
import subprocess

import pytest

from envbuild.port.diffs import diff_between, with_diff
from envbuild.port.rewriter import rewrite
from envbuild.port.schema import all_rules, rules_for

NEWEST = {rule.package: "99" for rule in all_rules()}
every_rule = pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)


def port(code, name="train.py", versions=NEWEST, others=None):
    return rewrite({name: code.encode(), **(others or {})}, rules_for(versions))


def ported(code, name="train.py", **options):
    result = port(code, name, **options)
    assert result.failed == []
    new = result.files.get(name, code.encode()).decode()
    assert name not in port(new, name, **options).files, "a second port changes it again"
    return new


def file_of(rule):
    return "train.py" if rule.language == "python" else "kernel.cu"


@every_rule
def test_an_example_is_rewritten_as_it_shows(rule):
    assert rule.example.code or rule.example.kept
    assert ported(rule.example.old, file_of(rule)) == rule.example.new
    with_returns = rule.example.old.replace("\n", "\r\n")
    assert ported(with_returns, file_of(rule)) == rule.example.new.replace("\n", "\r\n")
    assert not [place for place in port(rule.example.old, file_of(rule)).remaining if place.step.advice]


@every_rule
def test_an_example_stays_on_older_releases(rule):
    result = port(rule.example.old, file_of(rule), versions=dict.fromkeys(NEWEST, "0.0.1"))
    assert (result.files, result.remaining) == ({}, [])


@every_rule
def test_what_cannot_be_rewritten_gets_advice_at_its_line(rule):
    lines = rule.example.kept.splitlines()
    result = port("".join(f"{line[2:]}\n" for line in lines), file_of(rule))
    advised = {place.lines[0] for place in result.remaining if place.step.advice}
    assert advised == {number for number, line in enumerate(lines, 1) if line.startswith("!")}
    assert result.files == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import numpy\nnumpy.float", "import numpy\nfloat"),
        ("import os, numpy as xp\nf'{xp.int(1)}'", "import os, numpy as xp\nf'{int(1)}'"),
        (
            "try: import numpy as np\nexcept ImportError: np = None\nnp.int",
            "try: import numpy as np\nexcept ImportError: np = None\nint",
        ),
        ("from numpy import float as real", "real = float"),
        ("import numpy as np\nprint 'x', np.int", "import numpy as np\nprint 'x', int"),
        (
            "import numpy as np\ndef f(float):\n  return np.float",
            "import builtins\nimport numpy as np\ndef f(float):\n  return builtins.float",
        ),
        (
            "import numpy as np\ntry: x = np.float(s)\nexcept: x = 0",
            "import numpy as np\ntry: x = float(s)\nexcept: x = 0",
        ),
        (
            "import numpy as np\nif args.version == 2: np.int",
            "import numpy as np\nif args.version == 2: int",
        ),
        (
            "def f():\n\tfrom jax import ops\n\treturn ops.index_add(x, 0, 1)",
            "def f():\n\timport jax.numpy\n\tfrom jax import ops\n\treturn jax.numpy.asarray(x).at[0].add(1)",
        ),
        (
            "import jax.experimental.stax\njax.experimental.stax.Relu",
            "import jax.example_libraries.stax\njax.example_libraries.stax.Relu",
        ),
        ("import torch._six\ntorch._six.inf", "import math\nimport torch\nmath.inf"),
        (
            "if x: from torch._six import inf, int_classes",
            "if x: from math import inf; int_classes = int",
        ),
        ("if x:\n  from torch import rfft\n", "if x:\n  pass\n"),
        (
            "from torch.optim.lr_scheduler import StepLR as S\nS(o, verbose=f(1), gamma=1)",
            "from torch.optim.lr_scheduler import StepLR as S\nS(o, gamma=1)",
        ),
        (
            "import yaml\nyaml.load(\n  f,  # ü\n)",
            "import yaml\nyaml.load(\n  f, Loader=yaml.FullLoader,  # ü\n)",
        ),
    ],
)
def test_names_are_resolved_through_any_import(old, new):
    assert ported(old) == new


@pytest.mark.parametrize(
    "code",
    [
        "# np.float\n'np.float'\nx.np.float\nnp.float32\nf(np=1).float",
        "def f(np): return np.float",
        "[np.float for np in things]",
        "def f():\n  import cupy as np\n  return np.float",
        "np = other\nnp.float",
        "from . import numpy as xp\nxp.float",
        "np.float = float",
        "try:\n  np.float\nexcept AttributeError:\n  pass",
        "x = np.float if hasattr(np, 'float') else float",
        "hasattr(np, 'float') and np.float",
        "if np.__version__ > '1.20':\n  pass\nelse:\n  np.float",
        "if a:\n  pass\nelif TORCH_MINOR < 8:\n  from torch._six import inf",
        "def f():\n  if Version(v) > NEW:\n    return float\n  return np.float",
        "try:\n  from torch._six import inf\nexcept ImportError:\n  from torch import inf",
        "try:\n  from torch import inf\nexcept:\n  from torch._six import inf",
        "with contextlib.suppress(AttributeError):\n  np.float",
        "from ruamel import yaml\nyaml.load(f)",
        "import yaml\nyaml.load(f, **options)\nyaml.load(*both)",
        "import torch\ntorch.irfft(g(), 1, onesided=False)",
        "import jax.ops as ops\njax = 1\nops.index_add(x, 0, 1)",
        "from torch import rfft\n__all__ = ['rfft']",
    ],
)
def test_guarded_uses_other_names_strings_and_comments_stay(code):
    assert ported(f"import numpy as np\n{code}\n") == f"import numpy as np\n{code}\n"


def test_a_name_is_followed_through_a_star_import_of_the_project():
    others = {"lib/ops.py": b"import numpy as np\n"}
    assert ported("from lib.ops import *\nnp.int\n", others=others) == "from lib.ops import *\nint\n"


def test_an_import_that_another_file_takes_is_not_removed():
    others = {"main.py": b"from train import *\nrfft(x, n)\n"}
    assert ported("from torch import rfft\n", others=others) == "from torch import rfft\n"


def test_a_leftover_of_tensorflow_1_does_not_switch_a_project_for_version_2():
    files = {
        "train.py": b"import tensorflow as tf\nmodel = tf.keras.Sequential()\n",
        "old.py": b"import tensorflow as tf\ntf.Session()\n",
    }
    assert list(rewrite(files, rules_for(NEWEST)).files) == ["old.py"]


def test_a_step_applies_only_to_its_own_releases():
    code = "import numpy as np\nnp.bool, np.int"
    ends = [ported(code, versions={"numpy": version}).split("\n")[1] for version in ("1.23", "1.26", "2.0")]
    assert ends == ["np.bool, np.int", "bool, int", "np.bool, int"]


def test_lines_are_those_before_the_rewrite():
    code = "from torch._six import inf, int_classes\nimport torch\ntorch.eig(a)\ntorch.qr(\n  torch.qr(a))\n"
    result = port(code)
    assert [place.lines[0] for place in result.remaining] == [3]
    assert {line for place in result.rewritten for line in place.lines} == {1, 4, 5}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "first", "codec"),
    [
        (b"", "# 学習 🙂", "utf-8"),
        (codecs.BOM_UTF8, "import os", "utf-8"),
        (b"", "# coding: shift_jis", "shift_jis"),
        (b"", "# Größe", "cp1252"),
        (b"", "# 学习", "gbk"),
    ],
)
def test_encodings_and_line_ends_survive_both_git_and_patch(tmp_path, mark, first, codec, end):
    def encoded(*lines):
        return mark + end.join([first, *lines]).encode(codec)

    name = "my côde/train.py"
    before = {name: encoded("import numpy as np", "x = '°', np.math.pi")}
    after = {name: encoded("import math", "import numpy as np", "x = '°', math.pi")}
    assert rewrite(before, rules_for(NEWEST)).files == after
    diff = diff_between(before, after)
    assert with_diff(before, diff) == after
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_bytes(before[name])
    subprocess.run(["patch", "-p1", "--binary", "--fuzz=0"], input=diff, cwd=tmp_path, check=True)
    assert (tmp_path / name).read_bytes() == after[name]
