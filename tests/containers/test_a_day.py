"""A researcher's day, from the first `revive` to loading a model without a network."""

import os
import shutil

import pytest

from envbuild.machine.settings import load_settings
from serving import commit

pytestmark = pytest.mark.slow

TRAIN = """import jax
from transformers import AutoTokenizer, FlaxAutoModelForCausalLM

MODEL, NOTE = "distilbert/distilgpt2", "first"

if __name__ == "__main__":
    model = FlaxAutoModelForCausalLM.from_pretrained(MODEL)
    ids = AutoTokenizer.from_pretrained(MODEL)("the cat sat on the mat", return_tensors="np").input_ids

    def loss(weights):
        chances = jax.nn.log_softmax(model(ids, params=weights).logits[0, :-1])
        return -jax.numpy.take_along_axis(chances, ids[0, 1:, None], 1).mean()

    before, slopes = jax.value_and_grad(loss)(model.params)
    after = loss(jax.tree_util.tree_map(lambda weight, slope: weight - 1e-3 * slope, model.params, slopes))
    print(NOTE, "learnt" if after < before else "did not learn")
    open("loss.txt", "w").write(str(after))
"""


def way_to_the_hub():
    """The test's engine has no network of its own, and this machine may need a proxy's certificates."""
    flags = ["--network=host", *(f"--env={name}" for name in os.environ if name.startswith("HF_HUB_DISABLE"))]
    if bundle := load_settings({}).ca_bundle:
        flags += [f"--mount={bundle}:/ca.pem:ro", "--env=REQUESTS_CA_BUNDLE=/ca.pem"]
    return flags


def test_a_day(bench, envbuild, tmp_path):
    folder = tmp_path / "tiny-lm"
    files = {
        "train.py": TRAIN,
        "requirements.txt": "jax==0.4.23\nflax\ntransformers\n",
        ".python-version": "3.10",
    }
    commit(folder, files | {".gitignore": "loss.txt\n"}, day="2024-01-31")

    def here(*arguments, **options):
        return envbuild(*arguments, cwd=folder, **options)

    first = here("revive", ".", "--cpu", "--no-rehearsal", "--base-image", bench.base, "--json").json["image"]
    bench.made.append(first)
    assert first.startswith("envbuild/tiny-lm:")
    base = ("--base-image", bench.base)
    assert here("run", *base, *way_to_the_hub(), "--", "python", "train.py").out == "first learnt\n"
    assert float((folder / "loss.txt").read_text()) > 0

    (folder / "train.py").write_text(TRAIN.replace('"first"', '"edited"'))
    offline = here("run", *base, "--network=none", "--", "python", "train.py")
    assert (offline.out, "Building" in offline.err) == ("edited learnt\n", False)

    shutil.copy(folder / "envbuild.lock.yaml", tmp_path / "morning.lock.yaml")
    assert "+ tabulate 0.9.0" in here("add", "tabulate").out
    assert "tqdm 4.66.1 → " in here("lock", "--upgrade-package", "tqdm").out
    changes = here("diff", tmp_path / "morning.lock.yaml", "envbuild.yaml", "--json").json["changes"]
    assert [change["name"] for change in changes] == ["tabulate", "tqdm"]

    waits = "import tabulate, time; print('epoch 1'); time.sleep(600)"
    name = f"day-{os.getpid()}"
    started = here("run", *base, "--detach", "--name", name, "--network=none", "--", "python", "-c", waits)
    try:
        assert ("] Other packages" in started.err, "Step " in started.err) == (True, False)
        second = bench.client("inspect", "--format={{.Config.Image}}", name).strip()
        bench.made.append(second)
        assert name in here("ps").out
        assert here("exec", name, "--", "python", "-c", "import jax; print(6 * 7)").out == "42\n"
        assert here("logs", name).out == "epoch 1\n"
    finally:
        here("stop", "--rm", name)
    assert name not in here("ps").out
    changes = here("diff", first, second, "--json").json["changes"]
    assert [change["name"] for change in changes] == ["tabulate", "tqdm", "source:local files"]
