"""How a rehearsal ends, and what is made of it. The real supervisor runs plain Python programs, with no engine."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from envbuild.checks.rehearsal.comparison import changed_defaults, compare, with_gym_draws
from envbuild.checks.rehearsal.hidden_code import if_hidden_by_mount
from envbuild.checks.rehearsal.judge import judge, may_come_from_a_cut
from envbuild.checks.rehearsal.model import Rehearsal
from envbuild.engine.run_command import Mount
from envbuild.explain.situation import KnownFacts
from envbuild.probe.rehearsal import events, supervisor
from envbuild.probe.rehearsal.record import Record, Recorder
from envbuild.render.support_files import PROBE

# A virtualenv has no user site, through which the hooks are loaded.
PYTHON = sys._base_executable
# No framework is installed here, so the programs report their steps as the frameworks' hooks do.
HEADER = """import argparse, glob, os, pathlib, pickle, socket, sys, time
from envbuild_probe.rehearsal.training import TRAINING
def step(loss=1.0): TRAINING.note_step("optimizer", loss)
"""


@pytest.fixture
def rehearsed(write, tmp_path):
    def rehearse(program, timeout=20, command=(PYTHON, "train.py"), own_modules=None):
        write("code/train.py", HEADER + program)
        settings = events.Settings(str(tmp_path), 3, timeout, redirects=True, cuts=True, is_offline=True)
        env = os.environ | {events.VARIABLE: json.dumps(settings._asdict())}
        supervised = [PYTHON, "-I", PROBE, "--rehearse", *command]
        done = subprocess.run(
            supervised, cwd=tmp_path / "code", env=env, capture_output=True, text=True, check=True
        )
        record = Record(**json.loads(done.stdout.replace(str(tmp_path / "code"), "/workspace")))
        return judge(record, settings, KnownFacts(own_modules=own_modules or {}), has_cuda=False)

    return rehearse


def outcome(rehearsal):
    problems = [
        (finding.severity, finding.cause) for finding in rehearsal.findings if finding.severity != "info"
    ]
    assert rehearsal.has_trained == (not problems)
    return rehearsal.reached, *problems


def save(name):
    return f"with open('{name}', 'wb') as file: pickle.dump([1], file)"


def test_it_stops_by_itself_soon_after_a_checkpoint(rehearsed):
    rehearsal = rehearsed(
        f"for n in range(10**9):\n step(n); time.sleep(0.01)\n if n == 5:\n  {save('model.pkl')}"
    )
    assert (outcome(rehearsal), rehearsal.checkpoints) == (("checkpoint",), ["model.pkl"])
    assert (rehearsal.steps, rehearsal.losses, rehearsal.more_steps < 100) == (3, [0, 1, 2], True)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("", ("imports", ("warning", "no-training-seen"))),
        (f"{save('model.pkl')}\nstep()", ("step",)),
        (f"step()\n{save('losses.pkl')}", ("step",)),
        ("import absent_module", ("nothing", ("error", "package-missing"))),
        ("step(float('nan'))", ("step", ("error", "loss-not-finite"))),
        ("step(); sys.exit(3)", ("step", ("error", "unrecognised"))),
        ("step(); open('absent/log.txt', 'w')", ("step", ("error", "not-environment"))),
        ("input('Overwrite?')", ("imports", ("warning", "arguments-missing"))),
        ("print(sys.argv[1])", ("imports", ("warning", "arguments-missing"))),
        ("socket.create_connection(('localhost', 9))", ("imports", ("error", "unrecognised"))),
        ("raise OSError(101, 'Network is unreachable')", ("imports", ("warning", "download-needed"))),
        ("step(); raise RuntimeError('input must be a CUDA tensor')", ("step", ("warning", "gpu-needed"))),
        (
            "raise RuntimeError('\"addmm\" not implemented for \\'Half\\'')",
            ("imports", ("warning", "gpu-needed")),
        ),
        ("TRAINING.note_effect(False); step()", ("step", ("warning", "no-training-seen"))),
        ("TRAINING.note_effect(False); step(); TRAINING.note_effect(True); step()", ("step",)),
        (f"step()\n{save('best_acc.pkl')}", ("step",)),
        (f"{save('model.pkl')}\ntime.sleep(0.1); step(); os.rename('model.pkl', 'model.old')", ("step",)),
        (f"{save('model.pkl')}\nstep(); open('model.pkl', 'r+b')", ("step",)),
        (f"step()\n{save('part')}\nos.replace('part', 'model.pkl')", ("checkpoint",)),
        (
            "os.path.exists('data'); raise RuntimeError('Dataset not found')",
            ("imports", ("warning", "data-missing")),
        ),
        ("sys.exit('This code requires a GPU.')", ("imports", ("warning", "gpu-needed"))),
        ("os.kill(os.getpid(), 9)", ("imports", ("warning", "out-of-memory"))),
    ],
)
def test_each_ending_has_its_cause(rehearsed, program, expected):
    assert outcome(rehearsed(program)) == expected


@pytest.mark.parametrize(
    "program",
    [
        "print('No GPU found, using the CPU'); sys.exit('Bad configuration')",
        "print('wandb: Offline mode is on'); sys.exit(1)",
        "is_cuda",
        "raise RuntimeError('[gloo/transport/tcp/pair.cc] Connection closed by peer')",
        "from urllib import URLError",
        "os.path.exists('notes'); raise ValueError('Optimizer not found')",
        "os.path.exists('out') or os.mkdir('out'); raise ValueError('Column not found in the data')",
        "os.path.exists('notes'); import ctypes; ctypes.CDLL('libabsent.so')",
        "glob.glob('data/*.png')\nint('a')",
        "glob.glob('checkpoints/*')\n[][0]",
        "os.mkdir('absent/run')",
        "os.rename('absent', 'other')",
        "open('/usr/local/cuda-0/version.txt')",
    ],
)
def test_an_error_is_not_excused_by_what_came_before_it_or_by_a_word_in_it(rehearsed, program):
    assert [finding.severity for finding in rehearsed(program).findings] == ["error"]


@pytest.mark.parametrize(
    ("kilobytes_at_first", "kilobytes_left", "ending"),
    [
        (1000, 99, "memory"),
        (1000, 101, "exited"),
        (24_000_000, 1_000_000, "memory"),
        (24_000_000, 1_100_000, "exited"),
    ],
)
def test_it_stops_before_the_machine_runs_out_of_memory(
    monkeypatch, tmp_path, kilobytes_at_first, kilobytes_left, ending
):
    meminfo = tmp_path / "meminfo"
    meminfo.write_text(f"MemFree: 1 kB\nMemAvailable: {kilobytes_at_first} kB\n")
    settings = events.Settings(str(tmp_path), 3, 20, redirects=True, cuts=True, is_offline=True)
    monkeypatch.setattr(supervisor, "_MEMINFO", meminfo)
    monkeypatch.setattr(supervisor, "SETTINGS", settings)
    Path(settings.events_file).touch()
    with subprocess.Popen(["sleep", "0.3"]) as process:
        watch = supervisor._Watch(process, Recorder(3))
        meminfo.write_text(f"MemFree: 1 kB\nMemAvailable: {kilobytes_left} kB\n")
        assert watch.until_the_end().ending == ending


def test_a_missing_folder_for_outputs_is_named(rehearsed):
    assert "folder logs/all." in rehearsed("os.mkdir('logs/all/run1/')").findings[0].fix


def test_data_that_a_module_reads_while_it_is_imported_is_missing_data(rehearsed, write):
    write("code/corpus.py", "open('data/words.txt')")
    (finding,) = rehearsed("import corpus").findings
    assert (finding.cause, finding.file) == ("data-missing", "corpus.py")


@pytest.mark.parametrize(
    "program",
    [
        "class Unknown(Exception): ...\nraise Unknown('a')",
        "import multiprocessing as mp\nworker = mp.Process(target=lambda: 1 / 0); worker.start(); worker.join()",
        "import threading; threading.Thread(target=time.sleep, args=[60]).start()\n1 / 0",
    ],
    ids=["unusual-name", "in-a-worker", "while-a-thread-lives"],
)
def test_every_exception_ends_it_and_has_its_place(rehearsed, program):
    rehearsal = rehearsed(f"step()\n{program}")
    finding = rehearsal.findings[0]
    assert (finding.severity, finding.file, finding.line, rehearsal.seconds < 15) == (
        "error",
        "train.py",
        6,
        True,
    )


def test_the_hooks_leave_pickling_and_the_users_links_as_they_are(rehearsed):
    program = """
import multiprocessing, shutil
pickle.dumps([open, os.path.exists, os.mkdir, os.walk, glob.glob])
os.makedirs('a/b'); os.symlink('..', 'a/b/up')
assert [folder for folder, _, _ in os.walk('a')] == ['a', 'a/b']
assert [folder for folder, _, _ in os.walk(b'a', topdown=False)] == [b'a/b', b'a']
shutil.rmtree('a')
with multiprocessing.Pool(1) as pool:
    assert pool.map(os.path.isdir, ['.', 'a']) == [True, False]
step()
"""
    assert outcome(rehearsed(program)) == ("step",)


def test_a_linked_folder_can_be_searched_and_changed(rehearsed, write, tmp_path):
    original = tmp_path / "originals/0"
    for name in ("a/deep/x.png", "b/old/y.txt", "c/z.txt", "d/z.txt"):
        write(f"originals/0/{name}", "")
    before = sorted(original.rglob("*"))
    program = f"""
import pathlib, shutil, tempfile
from envbuild_probe.rehearsal import copies
copies.ORIGINALS, copies.COPIES = '{original.parent}', '{tmp_path}/copies'
os.makedirs(copies.COPIES + '/0'); os.chdir(copies.COPIES + '/0')
for name in 'abcd':
    os.symlink(f'{original}/{{name}}', name)
here = pathlib.Path()
assert [*here.glob('**/*.png')] == [*here.rglob('*.png')] == [here / 'a/deep/x.png']
assert './a/deep' in [folder for folder, _, _ in os.walk('.')]
shutil.rmtree('b/old'); (here / 'c/z.txt').unlink(); tempfile.mkstemp(dir='d')
assert [len(os.listdir(name)) for name in 'bcd'] == [0, 0, 2]
step()
"""
    assert outcome(rehearsed(program)) == ("step",)
    assert sorted(original.rglob("*")) == before


@pytest.mark.parametrize(
    ("program", "path", "mount"),
    [
        ("open('data/train.csv')", "/workspace/data/train.csv", "/workspace/data"),
        (
            "assert pathlib.Path('sets/a').is_dir()",
            "/workspace/sets/a",
            "/workspace/sets/a",
        ),
        (
            "[*pathlib.Path('data').rglob('*.png')][0]",
            "/workspace/data/**/*.png",
            "/workspace/data",
        ),
        ("os.listdir('/no/such/images')", "/no/such/images", "/no/such/images"),
        ("glob.glob('data/*/*.png')[0]", "/workspace/data/*/*.png", "/workspace/data"),
        ("assert os.path.isdir('sets/a')", "/workspace/sets/a", "/workspace/sets/a"),
    ],
)
def test_missing_data_is_named_with_its_mount(rehearsed, program, path, mount):
    (finding,) = rehearsed(program).findings
    assert (finding.cause, finding.name, finding.file, finding.line) == ("data-missing", path, "train.py", 4)
    assert f"--mount HOST_PATH:{mount}`" in finding.fix


@pytest.mark.parametrize("required", [True, False])
def test_missing_arguments_are_named(rehearsed, required):
    parser = f"p = argparse.ArgumentParser(); p.add_argument('--data', required={required})\n"
    (finding,) = rehearsed(f"{parser}os.path.join(p.parse_args().data, 'a')").findings
    assert (finding.cause, finding.name) == ("arguments-missing", "--data")


def test_an_error_after_a_checkpoint_fails_with_its_place_even_if_the_shell_goes_on(rehearsed):
    command = ("sh", "-c", f"PYTHONPATH=. {PYTHON} train.py; true")
    rehearsal = rehearsed(f"step()\n{save('last.ckpt')}\nstep()\nraise KeyError('a')", command=command)
    finding = rehearsal.findings[0]
    assert (rehearsal.reached, finding.severity, finding.file, finding.line) == (
        "checkpoint",
        "error",
        "train.py",
        7,
    )


@pytest.mark.parametrize(
    ("afterwards", "expected"),
    [
        ("", ("step", ("error", "not-environment"))),
        ("step()", ("step",)),
        (save("model.pkl"), ("checkpoint",)),
    ],
)
def test_a_logged_exception_is_a_failure_if_the_code_then_gives_up(rehearsed, afterwards, expected):
    program = (
        f"import logging\ntry:\n step(); 1 / 0\nexcept Exception:\n logging.exception('Failed')\n{afterwards}"
    )
    assert outcome(rehearsed(program)) == expected


@pytest.mark.parametrize("source", ["batches", "passed_on()"])
def test_a_loop_with_a_long_body_is_cut(rehearsed, source):
    program = f"""
from envbuild_probe.rehearsal import loops
class Batches:
    def __iter__(self): return self
    def __next__(self): return 1
batches = loops.watch(Batches())
def passed_on(): yield from batches
for batch in {source}:
    step(); {"batch += 1; " * 200}
"""
    rehearsal = rehearsed(program, timeout=5)
    assert (rehearsal.steps, rehearsal.more_steps) == (3, 0)


def test_a_loop_that_was_cut_before_the_first_step_may_be_the_reason_for_a_failure():
    traceback = (
        'Traceback (most recent call last):\n  File "/src/a.py", line 1, in f\n    f()\nIndexError: x\n'
    )
    assert may_come_from_a_cut(Record(cuts=["evaluation"], traceback=traceback))


def test_the_time_limit_ends_it(rehearsed):
    assert outcome(rehearsed("step(); time.sleep(60)", timeout=1)) == ("step", ("warning", "timeout"))


@pytest.mark.parametrize(
    ("cuts", "exception", "is_suspect"),
    [([], "IndexError", False), (["epoch"], "IndexError", True), (["evaluation"], "AttributeError", False)],
)
def test_only_some_failures_may_come_from_a_shortened_loop(cuts, exception, is_suspect):
    traceback = (
        f'Traceback (most recent call last):\n  File "/src/a.py", line 1, in f\n    f()\n{exception}: x\n'
    )
    assert may_come_from_a_cut(Record(steps=5, cuts=cuts, traceback=traceback)) == is_suspect


def test_losses_that_differ_count_only_if_the_random_numbers_do_not():
    def seen(*losses, draws="a"):
        return Rehearsal("step", "cpu", 2, 0, list(losses), [], 1, True, (), draws={"torch": draws})

    assert compare(seen(1, 2), seen(1, 2.0001, draws="b"), None).agrees is True
    assert compare(seen(1, 2), seen(1, 3), seen(1, 2)).agrees is False
    assert compare(seen(1, 2), seen(1, 3, draws="b"), seen(1, 2)).agrees is None
    assert compare(seen(1, 2), seen(1, 3), seen(1, 4)).agrees is None
    assert compare(seen(1, 2), seen(), None).agrees is None
    for old_gym, agrees in (("0.25.2", None), ("0.26.0", False)):
        other = with_gym_draws(seen(1, 3), {"gym": old_gym})
        assert compare(with_gym_draws(seen(1, 2), {"gym": "0.26.2"}), other, seen(1, 2)).agrees is agrees
    notes = changed_defaults({"torch": "2.8.0", "numpy": "1.23.5"}, {"torch": "1.12.1", "numpy": "1.21.0"})
    assert [(note.package, "zero_grad" in note.message) for note in notes] == [("torch", True)]


def test_the_advised_mount_hides_no_code(rehearsed):
    rehearsal = rehearsed("open('dataset/tiny.jsonl')", own_modules={"loader": "dataset"})
    assert "HOST_PATH:/workspace/dataset/tiny.jsonl`" in rehearsal.findings[0].fix


@pytest.mark.parametrize(("target", "is_hidden"), [("/src/dataset", True), ("/src/dataset/images", False)])
def test_a_mount_that_hides_a_module_is_blamed_for_it(rehearsed, write, target, is_hidden):
    write("code/dataset/tiny.jsonl", "")
    own_modules = {"dataset": "", "loader": "dataset"}
    missing = rehearsed("import dataset.loader", own_modules=own_modules).findings[0]
    finding = if_hidden_by_mount(missing, own_modules, [Mount(None, target)])
    assert (finding.cause == "not-environment" and target in finding.message) == is_hidden


def test_a_crash_is_named_by_its_signal(rehearsed):
    (finding,) = rehearsed("os.kill(os.getpid(), 11)").findings
    assert (finding.severity, "Segmentation fault" in finding.message) == ("error", True)


def test_autographs_traceback_is_left_out_of_the_message(rehearsed):
    text = 'in user code:\n\n    File "train.py", line 3, in step  *\n        f()\n\n    TypeError: Expected int64'
    (finding,) = rehearsed(f"raise TypeError({text!r})").findings
    assert finding.message.endswith("first step: TypeError: Expected int64.")
