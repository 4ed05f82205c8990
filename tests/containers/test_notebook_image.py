"""A repository that has only a notebook is revived, rehearsed, run and opened in Jupyter."""

import os
import re
import shlex
from pathlib import Path

import pytest

from notebooks import line_of, notebook

NAME = "1 - my model.ipynb"
SETUP = "%pip install -q jax==0.4.23 optax jupyterlab\n!echo from the shell"
TRAINING = """%%time
import jax, optax
optimizer = optax.sgd(0.1)
weights = jax.numpy.ones(3)
state = optimizer.init(weights)
for step in range(8):
    loss, gradient = jax.value_and_grad(lambda w: (w**2).sum())(weights)
    updates, state = optimizer.update(gradient, state)
    weights = optax.apply_updates(weights, updates)
print("trained")
"""
ASKS_JUPYTER = """
import urllib3
retries = urllib3.Retry(connect=30, backoff_factor=0.2, backoff_max=2)
print(urllib3.request("GET", "http://127.0.0.1:8888/api", retries=retries).status)
"""


@pytest.mark.slow
def test_from_a_notebook_to_its_training(bench, envbuild, write):
    write(NAME, notebook(SETUP, TRAINING))
    flags = ("--cpu", "--base-image", bench.base, "--as-of", "2024-01-31")
    revived = envbuild("revive", ".", *flags, "--json")
    bench.made.append(revived.json["image"])
    assert (revived.json["entry"], revived.json["rehearsal"]["reached"]) == (NAME, "step")
    assert bench.run(revived.json["image"]).split() == ["from", "the", "shell", "trained"]

    guide = (Path(__file__).parents[2] / "docs/working.md").read_text()
    documented = shlex.split(re.search(r"(?m)^envbuild run (.* jupyter lab .*)", guide)[1])
    run = f"jupyter-{os.getpid()}"
    envbuild("run", "--detach", "--name", run, "--network=none", *documented)
    try:
        assert envbuild("exec", run, "--", "python", "-c", ASKS_JUPYTER).out == "200\n"
    finally:
        envbuild("stop", "--rm", run)

    text = notebook(SETUP, TRAINING, "jax.random.no_such_name(0)")
    write(NAME, text)
    failed = envbuild("rehearse", "--json", status=1)
    (error,) = [finding for finding in failed.json["findings"] if finding["severity"] == "error"]
    assert (error["file"], error["line"]) == (NAME, line_of(text, "no_such_name"))
