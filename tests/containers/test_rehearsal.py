"""`rehearse`, and `fix` with a rehearsal, on one small JAX image. An edit to the code needs no build."""

import signal
import subprocess

import pytest

from command import run_envbuild, start_envbuild

TRAIN = """import itertools, os, pathlib, pickle
import jax, jax.numpy as jnp
from packaging import version

def main():
    files = [name for _, _, names in os.walk("data") for name in names]
    assert len(files) == len(list(pathlib.Path("data").rglob("*.txt")))
    target = float(open("data/target.txt").read()) + len(files)
    params = jax.device_put({"w": jnp.zeros(())}, jax.devices("gpu")[0])
    for step in itertools.count(1):
        slope = jax.grad(lambda params: (params["w"] - target) ** 2)(params)
        params = {"w": params["w"] - 0.25 * slope["w"]}
        if step % 8 == 0:
            pathlib.Path("data/many/cache").write_text("")
            with open("runs/model.pkl", "wb") as file:
                pickle.dump(jax.device_get(params), file)
            LATER

if __name__ == "__main__":
    main()
"""


@pytest.fixture(scope="module")
def project(bench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rehearsed")
    for name in ("code/runs", "data/many"):
        (folder / name).mkdir(parents=True)
    (folder / "code/train.py").write_text(TRAIN.replace("LATER", "pass"))
    (folder / "code/.dockerignore").write_text("runs\n")
    (folder / "code/runs/model.pkl").write_bytes(b"weeks of training" * 2**17)
    (folder / "data/target.txt").write_text("-1000")
    for number in range(1001):
        (folder / f"data/many/{number}.txt").touch()
    keys = "packages: [packaging]\nsource: {path: code}\ncommand: python train.py\nsmoke: {entry: train.py}\n"
    (folder / "envbuild.yaml").write_text(f"extends: {bench.small}\n{keys}")
    bench.image(folder / "envbuild.yaml")
    return folder


@pytest.fixture
def rehearse(project):
    def run(*arguments, later="pass", command="rehearse", status=0):
        (project / "code/train.py").write_text(TRAIN.replace("LATER", later))
        return run_envbuild(command, "--json", *arguments, cwd=project, status=status)

    return run


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_it_names_the_missing_data_and_then_trains_saves_and_changes_nothing(project, rehearse):
    (missing,) = rehearse(status=1).json["findings"]
    assert (missing["cause"], missing["name"]) == ("data-missing", "/workspace/data/target.txt")
    before = contents(project)
    seen = rehearse("--mount", "data:/workspace/data", "--steps", "3").json["rehearsal"]
    assert (seen["reached"], seen["device"], seen["steps"]) == ("checkpoint", "cpu", 3)
    assert (seen["losses"], seen["checkpoints"]) == ([4, 1, 0.25], ["runs/model.pkl"])
    assert contents(project) == before


def test_against_agrees_with_a_sound_patch_and_disagrees_with_a_broken_one(bench, project, rehearse):
    def agrees(replacement, status):
        patch = f"patches: [{{file: train.py, replace: '0.25 *', with: '{replacement}'}}]"
        (project / "other.yaml").write_text(f"extends: envbuild.yaml\n{patch}\n")
        ran = rehearse("--mount", "data:/workspace/data", "--against", "other.yaml", status=status)
        bench.image(project / "other.yaml")
        return ran.json["agrees"]

    assert (agrees("0.5 * 0.5 *", status=0), agrees("0.3 *", status=1)) == (True, False)


def test_a_file_mounted_under_src_is_found_by_its_relative_path(rehearse):
    ran = rehearse("--mount", "data/target.txt:/src/data/target.txt", "--mount", "data/many:/src/data/many")
    assert ran.json["rehearsal"]["reached"] == "checkpoint"


def test_a_real_run_gets_no_redirect(project):
    ran = run_envbuild(
        "run", "--", "python", "-c", "import jax; jax.devices('gpu')", "--debug", cwd=project, status=1
    )
    assert "Unknown backend" in ran.err


def test_it_has_no_network_and_no_container_outlives_ctrl_c(bench, project):
    program = "import time; assert len(open('/proc/net/route').readlines()) <= 1; time.sleep(99)"
    before = bench.api.containers(quiet=True)
    with start_envbuild("rehearse", "--", "python", "-c", program, cwd=project) as process:
        assert any("Rehearsing" in line for line in process.stderr)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2)
        process.send_signal(signal.SIGINT)
        # Leaving the block would close the pipe to which it still has to write.
        process.communicate()
    assert (process.returncode, bench.api.containers(quiet=True)) == (130, before)


def test_fix_finds_by_experiment_the_release_that_gets_past_the_checkpoint(bench, project, rehearse):
    # Before 22, this returned a legacy version. No name went away, so only running the code shows it.
    later = "try: version.parse('run 7')\n            except ValueError: raise KeyError('run')"
    ran = rehearse("--mount", "data:/src/data", later=later, command="fix")
    bench.made.append(ran.json["image"])
    first = ran.json["rounds"][0]
    assert (first["findings"][-2]["file"], first["findings"][-2]["line"]) == ("train.py", 18)
    assert [remedy["value"] for remedy in first["applied"]] == ["packaging<22.0"]
    assert (ran.causes("error"), ran.json["rehearsal"]["reached"]) == ([], "checkpoint")
    # One image for the edited code, and one for the result.
    assert ran.err.count("Building envbuild/") == 2
    assert str(project / "data") in (project / "envbuild.yaml").read_text()


def test_fix_ports_the_code_where_no_bound_can_be_had(bench, project, tmp_path):
    (tmp_path / "train.py").write_text(
        code := TRAIN.replace("LATER", "jax.tree_multimap(max, params, params)")
    )
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/notes.txt").touch()
    keys = "packages: [packaging]\nsource: {path: .}\ncommand: python train.py\nsmoke: {entry: train.py}\n"
    (tmp_path / "envbuild.yaml").write_text(f"extends: {bench.small}\n{keys}")
    report = run_envbuild("fix", "--json", "--mount", f"{project}/data:/src/data", cwd=tmp_path).json
    bench.made.append(report["image"])
    assert report["rehearsal"]["reached"] == "checkpoint"
    assert (tmp_path / "train.py").read_text() == code
    subprocess.run(["git", "apply", "envbuild.patch"], cwd=tmp_path, check=True)
    assert (tmp_path / "train.py").read_text() == code.replace("tree_multimap", "tree_util.tree_map")
