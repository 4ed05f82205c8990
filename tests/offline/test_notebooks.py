"""A notebook is read, loaded, scanned and run as a script is."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from adopting import MAIN, adopt
from envbuild.core.errors import InputError
from envbuild.probe.notebook import Notebook
from envbuild.render.support_files import PROBE
from envbuild.workspace.working_folder import script_of
from notebooks import line_of, notebook

TRAINS = "import jax\njax.grad(lambda x: x)(1.0)"


def written(folder, text, name="train.ipynb"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def run(path, *arguments):
    command = [sys.executable, "-B", PROBE, "--notebook", path, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def scanned(folder, path):
    program = (
        "import json, sys; from pathlib import Path; from envbuild.probe.scan.check import scan;"
        "print(json.dumps(scan(Path(sys.argv[1]), Path(sys.argv[2]))))"
    )
    return subprocess.run([sys.executable, "-c", program, path, folder], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\n%load_ext autoreload\nlen?", "pass\npass\npass"),
        ("%%time\n%time x = 1", "\nx = 1"),
        ("if x:\n    !pip install a \\\n  b\ny = 1", "if x:\n    pass\n\ny = 1"),
        ("x = (a\n% b\n%c\n!= d)", "x = (a\n% b\n%c\n!= d)"),
        ('"""\n!pip install a\n"""', '"""\n!pip install a\n"""'),
        (
            "!echo don't\nfiles = !ls",
            "get_ipython().system(\"echo don't\")\nfiles = get_ipython().getoutput('ls')",
        ),
        ("!pip install a && mkdir b", "get_ipython().system('mkdir b')"),
        ("%%bash\npip install a\nls", "get_ipython().run_cell_magic('bash', '', '\\nls\\n')"),
        ("  import os", "import os"),
    ],
)
def test_magics_become_python_line_for_line(tmp_path, cell, python):
    assert Notebook(written(tmp_path, notebook(cell))).cells[0].python == python


def test_a_line_keeps_its_number_in_the_file_and_a_broken_cell_hides_no_other(tmp_path):
    text = notebook("x = 1\n", "def broken(:", "x = 1\nimport os", output="noise")
    lines = Notebook(written(tmp_path, text)).source().split("\n")
    assert lines.index("import os") + 1 == line_of(text, "import os")
    assert [line for line in lines if line] == ["x = 1", "x = 1", "import os"]


def test_a_notebook_on_one_line_is_numbered_in_turn(tmp_path):
    cells = Notebook(written(tmp_path, notebook("a = 1\nb = 2", "c = 3", indent=None))).cells
    assert [cell.first_line for cell in cells] == [3, 5]


def test_a_repository_of_notebooks_gets_its_packages_and_its_command(tmp_path):
    installs = (
        "%pip install -q jax==0.4.23 'einops>=0.6'\n!{sys.executable} -m pip install -qr ../more.list 2>&1 | tail\n"
        "!apt-get -qq install -y ffmpeg"
    )
    files = {
        "notebooks/my model.ipynb": notebook(installs, "import tqdm, helper", TRAINS, output="x" * 2**22),
        "notebooks/plots.ipynb": notebook("!pip install seaborn\nimport jax"),
        "notebooks/helper.py": "import yaml",
        "more.list": "rich==13.0.0",
    }
    profile = adopt(tmp_path, files, day="2024-06-01").profile
    assert (profile.framework, profile.python, profile.apt) == ("jax==0.4.23", "3.10", ["ffmpeg"])
    assert sorted(profile.packages) == ["einops>=0.6", "pyyaml", "rich==13.0.0", "tqdm"]
    assert profile.command[-1] == "envbuild-notebook 'notebooks/my model.ipynb'"
    assert str(profile.smoke.entry) == "notebooks/my model.ipynb"


def test_a_notebooks_pin_replaces_the_dependency_files_and_a_shell_command_needs_ipython(tmp_path):
    text = notebook("!pip install tqdm==4.60.0 $EXTRA\n!nvidia-smi", TRAINS)
    adopted = adopt(tmp_path, {"requirements.txt": "jax\ntqdm==4.50.0\nrich", "a.ipynb": text})
    assert adopted.profile.packages == ["rich", "tqdm==4.60.0", "ipython"]
    dropped = adopted.messages("line-dropped")
    assert "tqdm==4.50.0" in dropped and f"a.ipynb:{line_of(text, '$EXTRA')}: dropped $EXTRA" in dropped


@pytest.mark.parametrize(
    ("options", "entry"), [({}, "fit.py"), ({"entry": Path("train.ipynb")}, "train.ipynb")]
)
def test_a_script_that_trains_is_preferred_unless_the_notebook_is_named(tmp_path, options, entry):
    adopted = adopt(tmp_path, {"fit.py": TRAINS + MAIN, "train.ipynb": notebook(TRAINS)}, **options)
    assert str(adopted.draft.entry) == entry


@pytest.mark.parametrize(
    "text", ["", "[]", '{"worksheets": []}', '{"cells": [1]}', notebook("1").replace('"python"', '"julia"')]
)
def test_a_named_notebook_that_cannot_be_read_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"a\.ipynb"):
        adopt(tmp_path, {"a.ipynb": text}, entry=Path("a.ipynb"))


def test_cells_run_in_the_notebooks_folder_as_the_main_module(tmp_path):
    written(tmp_path, "NAME = 'beside'", "inner/helper.py")
    cells = (
        "%pip install nothing\nimport helper, inspect, os, pickle, sys",
        "from __future__ import annotations\nclass Model: pass",
        "def step(x: Undefined): pass\npickle.dumps(Model())",
        "print(helper.NAME, os.path.basename(os.getcwd()), sys.argv[1:], inspect.getsource(step))",
    )
    result = run(written(tmp_path, notebook(*cells), "inner/a.ipynb"), "--fast")
    assert (result.returncode, result.stdout.strip()) == (
        0,
        "beside inner ['--fast'] def step(x: Undefined): pass",
    )


def test_ipython_runs_the_other_magics(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    cells = (
        "name = 'a'\n!mkdir {name}\n%cd a",
        "%%writefile made.py\nVALUE = 7",
        "import made\nprint(made.VALUE)",
    )
    result = run(written(tmp_path, notebook(*cells)))
    assert (result.returncode, result.stdout.split()[-1]) == (0, "7")
    assert (tmp_path / "a/made.py").is_file()


def test_a_failure_ends_the_run_with_a_traceback_of_the_cells(tmp_path):
    text = notebook("print('first')", "x = 1 / 0", "print('later')")
    path = written(tmp_path, text)
    result = run(path)
    assert (result.returncode, result.stdout) == (1, "first\n")
    assert result.stderr.split("\n")[1:3] == [
        f'  File "{path}", line {line_of(text, "1 / 0")}, in <module>',
        "    x = 1 / 0",
    ]


def test_imports_are_loaded_and_scanned_without_the_work_between_them(tmp_path):
    written(tmp_path, "", "lib/helper.py")
    cells = (
        "import os, sys\nfolder = os.path.abspath('../lib')\nif folder not in sys.path:\n    sys.path.append(folder)",
        "open('trained', 'w')\n!touch trained",
        "import helper, numpy as np\nnp.no_such_name(1)",
    )
    text = notebook(*cells)
    result = scanned(tmp_path, written(tmp_path, text, "notebooks/a.ipynb"))
    (fault,) = json.loads(result.stdout)["faults"]
    assert (fault["file"], fault["line"]) == ("notebooks/a.ipynb", line_of(text, "no_such_name"))
    assert (fault["name"], fault["code"]) == ("numpy.no_such_name", "np.no_such_name(1)")
    assert not list(tmp_path.rglob("trained"))


def test_a_missing_import_in_a_late_cell_is_found(tmp_path):
    result = scanned(tmp_path, written(tmp_path, notebook("import os\nprint(1)", "import absent_module")))
    assert "No module named 'absent_module'" in result.stderr


@pytest.mark.parametrize(
    ("command", "script"),
    [
        (["/bin/sh", "-c", "envbuild-notebook '1 - my model.ipynb' --fast"], "1 - my model.ipynb"),
        (["envbuild-notebook", "my model.ipynb"], "my model.ipynb"),
        (["jupyter", "nbconvert", "--output", "new.ipynb", "old.ipynb"], None),
    ],
)
def test_the_notebook_is_the_commands_script_whatever_its_name(command, script):
    assert script_of(command) == script


def test_cells_can_await_and_share_one_event_loop(tmp_path):
    cells = (
        "import asyncio\nawait asyncio.sleep(0)\ntask = asyncio.ensure_future(asyncio.sleep(0.01, 7))",
        "value = await task",
        "print(value)\nawait task\n1 / 0",
    )
    path = written(tmp_path, notebook(*cells))
    result = run(path)
    assert (result.returncode, result.stdout) == (1, "7\n")
    assert str(path) in result.stderr.split("\n")[1]
    assert json.loads(scanned(tmp_path, path).stdout)["faults"] == []
