"""Runs each porting rule's example: the old form on old releases, and the new form on new ones.

The environments take several gigabytes. To keep them between runs, name a folder in ENVBUILD_EXAMPLE_ENVIRONMENTS.
"""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from example_environments import ENVIRONMENTS

from envbuild.port.schema import all_rules

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")]

RULES = [rule for rule in all_rules() if rule.example.runs_in]
REWRITING = [rule for rule in RULES if rule.example.old != rule.example.new]


@pytest.fixture(scope="module")
def outcome(request, tmp_path_factory):
    """Return a function that gives an example's value or error. Each environment runs all of its own at once."""
    root = Path(os.environ.get("ENVBUILD_EXAMPLE_ENVIRONMENTS") or tmp_path_factory.mktemp("environments"))
    tests = [item for item in request.session.items if item.module is request.module]
    selected = [rule for rule in RULES if any(test.callspec.params["rule"] is rule for test in tests)]

    @functools.cache
    def outcomes(name):
        # The old forms go first, since a new one may switch a library's behaviour for the whole process.
        forms = [(rule, "old") for rule in selected if name in rule.example.runs_in]
        forms += [(rule, "new") for rule in selected if name == rule.example.runs_in[1]]
        examples = [
            [f"{rule.name} {form}", rule.language, getattr(rule.example, form)] for rule, form in forms
        ]
        folder = tmp_path_factory.mktemp("examples")
        (folder / "examples.json").write_text(json.dumps(examples))
        python = ENVIRONMENTS[name].python_in(root / name)
        variables = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": ""}
        script = Path(__file__).with_name("run_examples.py")
        command = [python, "-I", script, folder / "examples.json", folder / "results.json"]
        subprocess.run(command, env=os.environ | variables | ENVIRONMENTS[name].variables, check=True)
        return json.loads((folder / "results.json").read_text())

    return lambda rule, form, environment: outcomes(environment)[f"{rule.name} {form}"]


def is_close(first, second):
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(is_close, first, second))
    return first == (pytest.approx(second, rel=1e-4, abs=1e-5) if isinstance(second, float) else second)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_the_new_form_gives_the_old_result(rule, outcome):
    before = outcome(rule, "old", rule.example.runs_in[0])
    after = outcome(rule, "new", rule.example.runs_in[1])
    assert "error" not in before, before["error"]
    assert "error" not in after, after["error"]
    assert is_close(before["value"], after["value"]), (before, after)


@pytest.mark.parametrize("rule", REWRITING, ids=lambda rule: rule.name)
def test_the_old_form_does_not_give_it_on_the_new_release(rule, outcome):
    before, after = (outcome(rule, "old", environment) for environment in rule.example.runs_in)
    assert "error" in after or not is_close(before["value"], after["value"])
