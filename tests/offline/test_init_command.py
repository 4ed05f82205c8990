"""The entry script and the command that `init` writes start the training."""

import base64
import hashlib
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import adopting
from adopting import MAIN

TRAINS = f"import torch\nloss.backward(){MAIN}"
TOKEN = "hf_" + base64.b32encode(hashlib.sha256(b"test").digest()).decode()[:34]
PARSES = """import argparse
def train(): import torch
parser = argparse.ArgumentParser()
parser.add_argument("data")
parser.add_argument("extra", nargs="?")
parser.add_argument("-c", "--config", required=True)
parser.add_argument("--exp_name", required=True)
parser.add_argument("--fast", action="store_true")
print(sorted(vars(parser.parse_args()).items()))
"""


@pytest.fixture
def adopt(tmp_path):
    return partial(adopting.adopt, tmp_path)


def command_of(got):
    return got.profile.command[-1], list(got.draft.missing_arguments)


@pytest.mark.parametrize(
    "readme",
    [
        "python train.py \\ \r\n  --a 1 \\\r\n  --b 2\r\n",
        "python train.py \\  # the script\n  --a 1 \\ # one\n  --b 2",
        "python train.py \\\n\n  --a 1 \\\n  # a comment\n  --b 2",
        "python train.py \\ --a 1 \\ --b 2",
        "python train.py \\\\\n  --a 1 \\\\\n  --b 2",
        "```\npython train.py --a 1 --b 2 \\\n```\nThen wait.",
        "python train.py ^\n  --a 1 ^\n  --b 2",
        "python train.py\n  --a 1\n  --b 2",
        "> python train.py \\\n>   --a 1 --b 2",
        "Run `python train.py --a 1 --b 2` to train.",
        "(lab) me@host:~$ python3.8 train.py --a 1 --b 2 | tee log",
        "CUDA_VISIBLE_DEVICES=3 nohup python train.py --a 1 --b 2 > log 2>&1 &",
        'FLAGS="--a 1"\npython train.py $FLAGS --b ${B:-2} "$@"',
        "python train.py --eval\npython train.py --mode sample\npython train.py --a 1 --b 2 [--fast]",
        "python train.py --resume last.pt\npython train.py --a 1 --b 2",
        "python train.py --config gone.yaml\npython train.py --a 1 --b 2",
        "python train.py or see the notebook\npython train.py --a 1 --b 2",
        f"HF_TOKEN={TOKEN} python train.py --a 1 --b 2",
    ],
    ids=range(18),
)
def test_a_command_is_read_however_it_is_laid_out(adopt, readme):
    assert command_of(adopt({"train.py": TRAINS, "README.md": readme})) == ("python train.py --a 1 --b 2", [])


@pytest.mark.parametrize(
    "value",
    [
        "[your imagenet-folder with train and val folders]",
        "path/to/your/dataset",
        "/PATH/TO/coco",
        "<DATA>",
        "<path to data>/train",
        "$DATA",
        '"${DATA}/train"',
        "{data}",
        "DATA_DIR",
        "/home/author/coco",
        "$SET",
        pytest.param(TOKEN, id="token"),
    ],
)
def test_a_placeholder_or_a_secret_is_left_out_and_asked_for(adopt, value):
    got = adopt(
        {"train.py": TRAINS, "README.md": f"export SET=/path/to/set\npython train.py --data {value} -e 3"}
    )
    assert command_of(got) == ("python train.py -e 3", ["--data"])
    assert "warning" in got.severities("arguments-missing")


@pytest.mark.parametrize(
    "arguments",
    [
        "--dataset MNIST --sizes [1,2] --name 'a b'",
        "trainer.devices=[0] model.layers=[a,b]",
        "--do_train --do_eval --eval_steps 5 --sample 64",
        "--opts SEED 1 OUTPUT_DIR out",
        "--lang is",
    ],
)
def test_real_values_stay(adopt, arguments):
    command = f"python train.py {arguments}"
    assert command_of(adopt({"train.py": TRAINS, "README.md": command})) == (command, [])


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {
                "README.md": "torchrun --nnodes=4 --node_rank=$R --nproc_per_node=8 lab/train.py --out_dir <DIR>"
            },
            "torchrun --nproc_per_node=1 lab/train.py --out_dir outputs",
        ),
        (
            {"README.md": "cd lab\npython train.py -x", "other/train.py": TRAINS},
            "cd lab && python train.py -x",
        ),
        ({"README.md": "python -m lab.train -x"}, "python -m lab.train -x"),
        ({"docs/TRAINING.md": "python lab/train.py -x"}, "python lab/train.py -x"),
        ({"go.sh": "X=1\npython lab/train.py -x $X"}, "python lab/train.py -x 1"),
        ({"go.sh": "python lab/train.py -x $1"}, "python lab/train.py"),
        (
            {"lab/train.py": f"parser.add_argument('--local_rank', required=True)\n{TRAINS}"},
            "python -m torch.distributed.launch lab/train.py",
        ),
    ],
)
def test_the_command_runs_from_the_root_on_one_machine(adopt, files, command):
    assert command_of(adopt({"lab/train.py": TRAINS, **files})) == (command, [])


@pytest.mark.parametrize(
    ("files", "missing"),
    [
        ({"train.py": PARSES}, ["DATA", "--config"]),
        ({"train.py": "import torch, options", "options.py": PARSES}, ["DATA", "--config"]),
        ({"train.py": PARSES, "README.md": "python train.py -c a --fast [your data]"}, ["[your data]"]),
        (
            {"train.py": "import torch, click\n@click.option('--data', required=True)\ndef f(): pass"},
            ["--data"],
        ),
        ({"train.py": "import jax\nflags.mark_flags_as_required(['config', 'workdir'])"}, ["--config"]),
    ],
)
def test_the_arguments_that_the_script_requires_are_named(adopt, files, missing):
    assert command_of(adopt(files))[1] == missing


def test_the_command_starts_the_script(adopt, tmp_path):
    readme = "```sh\ncd lab\npython train.py \\ # go\n  mnist -c small \\\n```"
    got = adopt({"lab/train.py": PARSES, "README.md": readme})
    env = {"PATH": str(Path(sys.executable).parent)}
    ran = subprocess.run(got.profile.command, cwd=tmp_path / "repo", env=env, capture_output=True, text=True)
    parsed = {"config": "small", "data": "mnist", "exp_name": "run1", "extra": None, "fast": False}
    assert ran.stdout.strip() == str(list(parsed.items()))


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"sample.py": TRAINS, "fit.py": TRAINS, "README.md": "python sample.py"}, "fit.py"),
        ({"run_sampling.py": f"import torch{MAIN}", "train_net.py": "import torch\nfit()"}, "train_net.py"),
        ({"main.py": f"import torch{MAIN}", "distill.py": TRAINS}, "distill.py"),
        ({"create_training_data.py": f"import torch{MAIN}", "run_task.py": TRAINS}, "run_task.py"),
        ({"external/yolo/train.py": TRAINS, "lab/fit.py": TRAINS}, "lab/fit.py"),
        ({"yolo/train.py": TRAINS, "yolo/LICENSE": "", "lab/fit.py": TRAINS}, "lab/fit.py"),
        ({"yolo/train.py": TRAINS, "yolo/setup.py": "", "lab/deep/train.py": TRAINS}, "lab/deep/train.py"),
        ({"yolo/train.py": TRAINS, "fit.py": TRAINS, "README.md": "python fit.py"}, "fit.py"),
        (
            {"lab/train.py": "import torch\ndef f(): x.backward()", "go.py": f"import lab.train{MAIN}"},
            "go.py",
        ),
    ],
)
def test_the_entry_is_the_repositorys_own_script_that_trains(adopt, files, entry):
    got = adopt(files)
    assert (got.draft.entry, got.profile.command[-1]) == (Path(entry), f"python {entry}")


def test_a_sampling_script_is_the_command_only_if_it_is_asked_for(adopt):
    files = {"sample.py": f"import torch{MAIN}", "README.md": "python sample.py -n 4"}
    profile = adopt(files).profile
    assert (profile.command, profile.smoke.entry) == ([], "sample.py")
    assert adopt(files, entry=Path("sample.py")).profile.command[-1] == "python sample.py -n 4"
