"""The scan, in a process of its own, against the libraries that the tests have installed."""

import json
import subprocess
import sys
import textwrap

import pytest

from envbuild.checks.scan_findings import scan_findings
from envbuild.explain.situation import KnownFacts

LIBRARY = """
import functools

def grid(rows, value_range=None): ...
def save(path, **options): grid([], **options)
def loose(**options): return options
def maybe(plot=False, **options):
    if plot: grid([], **options)
def keyword_only(first, *, second=1): ...
def symeig(matrix):
    raise RuntimeError("This function was deprecated and is now removed.")
def recorded(): ...

def _renaming(function, old="old"):
    @functools.wraps(function)
    def wrapper(**options):
        return function(new=options.pop(old))
    return wrapper

@_renaming
def renamed(new): ...

class Trainer:
    def __init__(self, devices=1): self.hook = print
    def fit(self, data=None): self.loss(data, items=1)
    def loss(self, data, items=None): ...
    def step(self, closure=None): ...
"""
RUN = """
import json, pathlib, sys
from envbuild.probe.scan.check import scan
print(json.dumps(scan(pathlib.Path("train.py").absolute(), pathlib.Path.cwd())["faults"]))
"""


@pytest.fixture
def scanned(write, tmp_path):
    def scan(main, **modules):
        write("site-packages/lab.py", LIBRARY)
        for name, text in {"train": main, **modules}.items():
            write(f"code/{name.replace('__', '/')}.py", textwrap.dedent(text))
        command = [sys.executable, "-c", f"import sys; sys.path.append('{tmp_path}/site-packages')\n{RUN}"]
        command = ["env", "ENVBUILD_SCAN_REMOVED=lab.recorded", *command]
        return json.loads(subprocess.check_output(command, cwd=tmp_path / "code"))

    return scan


def test_each_kind_of_fault_is_found(scanned):
    faults = scanned(
        """
        import lab, numpy as np
        from lab import Trainer
        from tools import *

        class Mine(Trainer):
            def __init__(self):
                super().__init__(gpus=1)
            def loss(self, data): ...

        def evaluate():
            import absent_module
            from numpy import gone
            np.float(1), numeric.linalg.gone
            lab.grid([], range=1), lab.save("a", range=1), lab.keyword_only(1, 2)
            lab.symeig(1), lab.recorded(), np.zeros(1, gone=1), np.zeros(1, dtype=int)
            trainer = Trainer(gpus=1)
            trainer.fit(loader=1), trainer.tune()

        hooks = [evaluate, Mine]
        """,
        tools="import numpy as numeric",
    )
    assert {fault["name"] for fault in faults} == {
        *("absent_module", "numpy.gone", "numpy.float", "numpy.linalg.gone", "lab.symeig", "lab.recorded"),
        *("lab.grid(range)", "lab.save(range)", "lab.keyword_only", "lab.Trainer(gpus)"),
        *("lab.Trainer.fit(loader)", "lab.Trainer.tune", "numpy.zeros(gone)", "lab.Trainer.loss(items)"),
    }
    assert not any(fault["is_certain"] for fault in faults)


def test_working_and_guarded_code_has_no_fault(scanned):
    main = """
        import contextlib, sys, xml
        import lab, numpy as np, tools
        try:
            import absent_module
        except ImportError:
            absent_module = None
        np.bool8 = np.bool_

        class Mine(lab.Trainer):
            def step(self): ...

        def unused():
            return np.float

        def main(lab_like, sys):
            absent_module.anything, np.bool8, sys.shadowed, xml.dom.minidom.parse
            lab.loose(anything=1), lab.renamed(old=1), lab.save("a", value_range=1)
            trainer = lab.Trainer()
            trainer.hook(), Mine()
            if hasattr(np, "float"):
                np.float
            np.int if np.__version__ < "1.20" else int
            with contextlib.suppress(AttributeError):
                np.object
            try:
                lab.grid([], range=1)
            except TypeError:
                pass
            if not hasattr(np, "str"):
                return
            np.str

        if __name__ == "__main__":
            main(1, 2)
        """
    assert scanned(main, tools="import numpy\nif __name__ == '__main__':\n    numpy.float") == []


def test_names_that_mean_something_else_when_the_code_runs_have_no_fault(scanned, write):
    write("site-packages/kit/__init__.py", "from .Thing import Thing")
    write("site-packages/kit/Thing.py", "class Thing: ...")
    main = """
        import datetime, random
        import lab
        from kit.Thing import Thing
        from numpy import *
        from tools import *

        trainer = lab.Trainer()

        def prepare():
            global trainer
            trainer = []

        class Mine(lab.Trainer):
            def __init__(self):
                super(lab.Trainer, self).fit(other=1)

        setattr(lab, "added", 1)
        prepare()
        Thing(), random.rand(), datetime.now(), lab.added, lab.maybe(colour=1), trainer.append(Mine)
        """
    assert scanned(main, tools="from datetime import datetime") == []


def test_a_line_whose_failure_is_caught_or_that_the_entry_skips_is_no_error(scanned):
    main = """
        import lab, numpy as np
        from tools import *
        try:
            lab.symeig(1)
        except RuntimeError:
            pass
        if __name__ != "__main__":
            np.int
        np.float
        """
    certain = {fault["name"]: fault["is_certain"] for fault in scanned(main, tools="import numpy as np")}
    assert certain == {"lab.symeig": False, "numpy.int": False, "numpy.float": True}


def test_only_a_line_that_is_sure_to_run_is_an_error(scanned):
    faults = scanned(
        """
        import sys
        import numpy as np

        def main():
            from parts.model import Model
            Model()
            for _ in sys.argv:
                np.in_a_loop
            if sys.argv[1:]:
                return
            np.after_a_return

        if __name__ == "__main__":
            main()
        """,
        parts__model="from .shared import np\nclass Model:\n  def __init__(self): np.float\n  def fit(self): np.int",
        parts__shared="import numpy as np",
    )
    findings = scan_findings(faults, KnownFacts(installed={"numpy": "2.0.0"}))
    assert {finding.name: finding.severity for finding in findings} == {
        "numpy.float": "error",
        **dict.fromkeys(("numpy.int", "numpy.in_a_loop", "numpy.after_a_return"), "warning"),
    }
    first = findings[0]
    assert (first.cause, first.package, first.file, first.line) == (
        "api-removed",
        "numpy",
        "parts/model.py",
        3,
    )
    assert first.remedies[0].value == "numpy<1.24"


def test_a_missing_module_is_reported_once():
    place = {"file": "train.py", "function": "log", "code": "import lab", "log": "", "is_certain": False}
    error = "ModuleNotFoundError: No module named 'lab'"
    faults = [
        place | {"name": name, "line": line, "error": error} for line, name in [(3, "lab"), (4, "lab.io")]
    ]
    assert [(finding.name, finding.line) for finding in scan_findings(faults, KnownFacts())] == [("lab", 3)]
