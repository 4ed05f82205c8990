"""One project, with patches and a src/ layout, gives the same output however its image is started."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from bench import Bench
from command import run_envbuild
from rig.downloads import conda_programs
from rig.slurm import local_slurm
from serving import commit

# Words that some YAML parser takes for a number or a boolean.
ARGUMENTS = ["1e-4", "08", "y", "0o7", "1_000", "1:30", "~"]
FILES = {
    "train.py": """import pathlib, sys
from lab import model, data
print("result:", "unpatched", model.NAME, data.SIZE, open("configs/a.txt").read(), *sys.argv[1:])
pathlib.Path("configs/saved.txt").touch()
""",
    "src/lab/__init__.py": "",
    "src/lab/model.py": "NAME = 'old'\n",
    "src/lab/data.py": "SIZE = 1\n",
    "configs/a.txt": "config",
    ".gitignore": "saved.txt\n",
}
KEYS = f"""env: {{PYTHONPATH: "/src:/src/src"}}
patches:
  - {{file: train.py, replace: unpatched, with: patched}}
  - {{file: src/lab/model.py, replace: old, with: new}}
command: {json.dumps(["python", "train.py", *ARGUMENTS])}
"""
EXPECTED = f"result: patched new 1 config {' '.join(ARGUMENTS)}"


@dataclass
class Project:
    bench: Bench
    folder: Path
    image: str

    def envbuild(self, *arguments, **options):
        return run_envbuild(*arguments, **{"cwd": self.folder, **options})

    def host(self, *command, cwd=None, env=None):
        done = subprocess.run(command, cwd=cwd or self.folder, env=env, capture_output=True, text=True)
        return done.stdout + done.stderr

    @property
    def saved(self):
        return list(self.folder.parent.rglob("saved.txt"))


@pytest.fixture
def project(bench, tmp_path):
    folder = tmp_path / "paper"
    commit(folder, FILES | {"envbuild.yaml": f"extends: {bench.small}\nsource: {{path: .}}\n{KEYS}"})
    (tmp_path / "elsewhere").mkdir()
    return Project(bench, folder, bench.image(cwd=folder))


def result(said):
    return next((line for line in said.splitlines() if line.startswith("result:")), said)


def by_run(project):
    return project.envbuild("run").out


def by_run_from_elsewhere(project):
    command = ("--", "python", "train.py", *ARGUMENTS)
    return project.envbuild(
        "run", "../paper/envbuild.yaml", *command, cwd=project.folder / "../elsewhere"
    ).out


def by_docker(project):
    return project.bench.run(project.image, flags=["--user", "4321"])


def by_docker_with_a_command(project):
    return project.bench.run(project.image, "python", "train.py", *ARGUMENTS)


def by_docker_on_the_checkout(project, *command):
    mounted = ("run", "--rm", "--network=none", f"--volume={project.folder}:/workspace")
    return project.host(project.bench.docker, *mounted, project.image, *command)


def by_docker_on_the_checkout_with_a_script(project):
    return by_docker_on_the_checkout(project, "python", "train.py", *ARGUMENTS)


def by_docker_on_the_checkout_with_a_module(project):
    return by_docker_on_the_checkout(project, "python", "-m", "train", *ARGUMENTS)


def by_docker_on_an_empty_folder(project):
    return project.bench.run(
        project.image, flags=["--volume", f"{project.folder.parent}/elsewhere:/workspace"]
    )


def by_compose(project):
    if not (project.folder / "compose.yaml").exists():
        project.envbuild("export", "compose", "-o", "compose.yaml")
    # A private engine has no networks.
    (offline := project.folder.parent / "offline.yaml").write_text(
        "services: {envbuild: {network_mode: none}}"
    )
    compose = [conda_programs(["docker-compose"]) / "docker-compose", "-f", "compose.yaml", "-f", offline]
    try:
        return project.host(*compose, "run", "--rm", "--no-TTY", "envbuild")
    finally:
        project.host(*compose, "down", "--volumes")


def by_devcontainer(project):
    """Starts the container as an editor would, and types the command into it."""
    if not (path := project.folder / ".devcontainer/devcontainer.json").exists():
        project.envbuild("export", "devcontainer", "-o", path)
    config = json.loads(path.read_text().replace("${localWorkspaceFolder}", str(project.folder)))
    mounts = [config["workspaceMount"], *(mount for mount in config["mounts"] if "type=bind" in mount)]
    flags = [*config["runArgs"], f"--workdir={config['workspaceFolder']}", *(f"--mount={m}" for m in mounts)]
    start = [project.bench.docker, "run", "--rm", "--network=none", *flags, config["image"]]
    return project.host(*start, *config["postStartCommand"]) or project.host(
        *start, "python", "train.py", *ARGUMENTS
    )


def by_kubernetes(project):
    """A container stands for the pod."""
    job = yaml.safe_load(project.envbuild("export", "kubernetes", "--image", project.image).out)
    (container,) = job["spec"]["template"]["spec"]["containers"]
    program, *words = (word.replace("$$", "$") for word in container["command"])
    flags = [f"--entrypoint={program}", "--user=4321"]
    return project.bench.run(container["image"], *words, flags=flags)


def by_apptainer_and_slurm(project):
    env = {
        "PATH": f"{conda_programs(['apptainer'])}{os.pathsep}{os.environ['PATH']}",
        "APPTAINER_NO_PRIVS": "1",
    }
    project.envbuild("export", "apptainer", "-o", "train.sif", env=env)
    project.envbuild("export", "slurm", "--image", "train.sif", "-o", "job.sh")
    assert project.bench.image(cwd=project.folder) == project.image
    plain = [
        project.host("apptainer", "run", project.folder / "train.sif", cwd=at, env=os.environ | env)
        for at in (project.folder, project.folder.parent / "elsewhere")
    ]
    assert list(map(result, plain)) == [EXPECTED] * 2
    with local_slurm() as cluster:
        project.host(
            "sbatch", "--wait", "--time=8", "--output=../job.out", "job.sh", env=os.environ | env | cluster
        )
    (project.folder / "train.sif").unlink()
    return (project.folder.parent / "job.out").read_text()


ON_THE_CHECKOUT = [
    by_docker_on_the_checkout,
    by_docker_on_the_checkout_with_a_script,
    by_docker_on_the_checkout_with_a_module,
]
LIVE = [by_run, by_run_from_elsewhere, by_compose, by_devcontainer, *ON_THE_CHECKOUT]
WITH_A_FOLDER = [*LIVE, by_docker_on_an_empty_folder]
ALONE = [by_docker, by_docker_with_a_command, by_kubernetes]


@pytest.mark.parametrize(
    "ways",
    [[*WITH_A_FOLDER, *ALONE], pytest.param([by_apptainer_and_slurm], marks=pytest.mark.slow)],
    ids=["docker", "apptainer"],
)
def test_every_way_of_starting_it_gives_the_same_output(project, ways):
    for start in ways:
        assert result(start(project)) == EXPECTED, start.__name__
        assert bool(project.saved) == (start not in ALONE), start.__name__
        for file in project.saved:
            file.unlink()
    # Neither the exports nor the outputs count as source.
    assert project.bench.image(cwd=project.folder) == project.image


def test_an_edit_is_followed_or_refused_and_never_ignored(project):
    project.envbuild("export", "compose", "-o", "compose.yaml")
    project.envbuild("export", "devcontainer", "-o", ".devcontainer/devcontainer.json")
    (project.folder / "src/lab/data.py").write_text("SIZE = 22\n")
    assert [result(start(project)) for start in LIVE] == [EXPECTED.replace("new 1", "new 22")] * len(LIVE)

    (project.folder / "src/lab/model.py").write_text("NAME = 'old+edit'\n")
    for start in (by_run, *ON_THE_CHECKOUT):
        assert "patched new+edit 22" in start(project), start.__name__
    for start in (by_compose, by_devcontainer):
        assert "model.py was edited" in start(project)


def test_a_command_on_a_mounted_checkout_leaves_its_outputs_there_and_the_code_as_it_is(project):
    folder = project.folder
    assert result(by_docker_on_the_checkout_with_a_script(project)) == EXPECTED
    assert (folder / "configs/saved.txt").exists()
    read_only = ("run", "--rm", "--network=none", f"--volume={folder}:/workspace:ro", project.image)
    assert result(project.host(project.bench.docker, *read_only)) == EXPECTED
    (folder / "tools").mkdir()
    by_docker_on_the_checkout_with_a_script(project)
    for word in ("first", "second"):
        (folder / "tools/new.py").write_text(
            f"from lab import model; open('out', 'w').write(model.NAME + ' {word}')"
        )
        by_docker_on_the_checkout(project, "sh", "-c", "python tools/new.py")
        assert (folder / "out").read_text() == f"new {word}"
    assert [(folder / name).read_text() for name in FILES] == list(FILES.values())

    (folder / "src/lab/model.py").write_text("NAME = 'fixed by hand'\n")
    assert "a patch no longer applies" in by_docker_on_the_checkout_with_a_script(project)


def test_a_volume_that_an_earlier_image_filled_does_not_hold_back_the_code(project):
    volume = f"envbuild-test-{os.getpid()}"
    flags = ["--volume", f"{volume}:/workspace"]
    try:
        assert result(project.bench.run(project.image, flags=flags)) == EXPECTED
        (project.folder / "configs/a.txt").write_text("changed")
        rebuilt = project.bench.image(cwd=project.folder)
        assert result(project.bench.run(rebuilt, flags=flags)) == EXPECTED.replace("config", "changed")
    finally:
        project.bench.api.remove_volume(volume)


def test_a_git_source_runs_in_a_copy_that_keeps_its_outputs_and_sees_mounted_data(
    bench, envbuild, write, tmp_path
):
    commit(tmp_path / "remote", FILES)
    write("work/data/a.txt", "mounted")
    keys = f"source: {{git: '{(tmp_path / 'remote').as_uri()}'}}\nmounts: {{/src/configs: data}}\n"
    write("work/envbuild.yaml", f"extends: {bench.small}\n{keys}{KEYS}")
    image = bench.image(cwd=tmp_path / "work")
    shutil.rmtree(tmp_path / "remote")
    assert result(envbuild("run", cwd=tmp_path / "work").out) == EXPECTED.replace("config", "mounted")
    for expected in ("1\n", "1\n1\n"):
        ran = envbuild(
            "run", "--", "sh", "-c", "test -f train.py; echo 1 >> log; cat log", cwd=tmp_path / "work"
        )
        assert ran.out == expected
    assert (tmp_path / "work/data/saved.txt").exists()
    assert len(list(tmp_path.glob("work/envbuild-runs/*/log"))) == 1

    write("work/more/x", "")
    write("work/own.txt", "own")
    listing = ("--", "sh", "-c", "test -f train.py; ls src/lab; cat own.txt")
    assert (
        envbuild("run", "--mount", "more:/workspace/src/lab", *listing, cwd=tmp_path / "work").out == "x\nown"
    )
    write("work/mine.py", "import os; print(os.getcwd())")
    assert envbuild("run", "--", "python", "mine.py", "configs", cwd=tmp_path / "work").out == "/workspace\n"
    as_module = ("envbuild-start", "python", "-m", "train", *ARGUMENTS)
    (tmp_path / "out").mkdir()
    assert result(bench.run(image, *as_module, flags=["--volume", f"{tmp_path}/out:/workspace"])) == EXPECTED
    assert list(tmp_path.glob("out/envbuild-runs/*/configs/saved.txt"))


def test_an_image_whose_command_names_no_script_of_its_source_fails(bench, envbuild, small, write):
    write("code/train.py", "")
    profile = small("source: {path: code}\ncommand: python scripts/train.py")
    assert bench.build(profile, status=1).causes("error") == ["check-failed"]
