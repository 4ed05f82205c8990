"""As a new user with no root, no Docker and no range of ids, on a real Apptainer and a real Slurm."""

import json
import os
import signal
from pathlib import Path

import pytest

from command import SMALL
from rig.bases import PLAIN_BASE
from rig.slurm import local_slurm
from serving import commit

# This JAX has no tree_multimap, so the script trains only where its patch is in effect.
FILES = {
    "README.md": "```sh\nsudo apt-get install libsndfile1\npip install -r requirements.txt\n"
    "cd ops && python setup.py install\npython train.py\n```\n",
    "requirements.txt": "jax==0.4.23\n",
    ".python-version": "3.10",
    "ops/setup.py": """from setuptools import Extension, setup
setup(name="fastops", version="1", ext_modules=[Extension("fastops", ["fastops.cpp"])])
""",
    "ops/fastops.cpp": """#include <Python.h>
#include <string>
static PyObject *slope(PyObject *, PyObject *) { return PyFloat_FromDouble(std::stod("3")); }
static PyMethodDef methods[] = {{"slope", slope, METH_NOARGS, nullptr}, {}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fastops", nullptr, -1, methods};
PyMODINIT_FUNC PyInit_fastops() { return PyModule_Create(&module); }
""",
    "train.py": """import ctypes
import fastops
import jax

ctypes.CDLL("libsndfile.so.1")

if __name__ == "__main__":
    weight = 0.0
    for _ in range(20):
        slope = jax.grad(lambda w: (w - fastops.slope()) ** 2)(weight)
        weight = jax.tree_multimap(lambda old, step: old - 0.25 * step, weight, slope)
    print(f"learnt {weight:.1f}")
""",
}
BASE = f"--base-image {PLAIN_BASE}"
# As `module load` leaves them. The image's Python would not start with these.
MODULES = {"PYTHONHOME": "/no/such/python", "CC": "/no/such/cc", "CXX": "/no/such/cxx"}


@pytest.fixture(scope="module")
def revived(user, tmp_path_factory):
    commit(folder := tmp_path_factory.mktemp("paper"), FILES, day="2024-01-31")
    user.take(folder, "paper")
    compilers = {name: MODULES[name] for name in ("CC", "CXX")}
    return json.loads(user.run(f"cd paper && envbuild revive . --cpu {BASE} --json", **compilers))


def images(user):
    return sorted(path for path in user.home.rglob("*.sif*") if "folder" not in path.parts)


def test_revive_leaves_one_sif_and_sbatch_trains_with_it(user, revived):
    assert user.name not in Path("/etc/subuid").read_text()
    assert images(user) == [Path(revived["file"])]
    assert (revived["rehearsal"]["reached"], revived["rehearsal"]["losses"][0]) == ("step", 9)
    user.run("cd paper && echo '# Edited since the build.' >> train.py")
    user.run("cd paper && envbuild export slurm -o job.sh")
    with local_slurm() as cluster:
        submit = "sbatch --wait --time=8 --output=job.out job.sh python train.py"
        said = user.run(f"cd paper; {submit} || true; cat job.out", **cluster, **MODULES)
        seen = json.loads(user.run("envbuild doctor --json", **cluster))
    assert "train.py was edited" in user.run("cd paper; git checkout train.py; bash job.sh true 2>&1 || true")
    assert seen["slurm"] == [{"partition": "all", "gpu": "a100", "per_node": 1, "nodes": 2}]
    assert ("Verdict: ok" in said, "learnt 3.0" in said) == (True, True), said
    assert "already in the mount point list" not in said


def test_run_takes_an_edit_with_no_build_and_smoke_needs_no_network(user, revived):
    edited = user.run(
        f"cd paper && sed -i s/learnt/found/ train.py && envbuild run {BASE} -- python train.py"
    )
    user.run("cd paper && git checkout train.py")
    assert (edited, images(user)) == ("found 3.0\n", [Path(revived["file"])])
    earlier = f"--image {revived['image']}"
    assert earlier in user.run(f"cd paper; touch output.txt; envbuild smoke {BASE} --json || true")
    checks = json.loads(
        user.run(f"envbuild smoke {earlier} --only entry --json", HTTPS_PROXY="http://127.0.0.1:9")
    )
    assert {check["name"]: check["status"] for check in checks["checks"]}["entry train.py"] == "passed"


def test_the_sif_alone_runs_the_profiles_command_in_any_folder(user, revived):
    said = user.run(f"mkdir results && cd results && apptainer run --unsquash --cleanenv {revived['file']}")
    assert "learnt 3.0" in said


@pytest.mark.slow
def test_where_the_site_forbids_network_namespaces_the_users_code_still_has_no_network(user, revived):
    user.run("""cd paper && printf '%s\\n' 'import socket' 'socket.socket()' > opens.py""")
    text = "extends: envbuild.yaml\nsmoke: {scripts: [opens.py]}\n"
    user.run('cd paper && printf "%s" "$TEXT" > opens.yaml && envbuild build opens.yaml', TEXT=text)
    # The limit holds only inside this new user namespace.
    forbidding = (
        "echo 0 > /proc/sys/user/max_net_namespaces && envbuild smoke opens.yaml --only script --json"
    )
    said = user.run(f"cd paper; unshare --map-current-user --keep-caps sh -c '{forbidding}' || true")
    user.run("cd paper && rm opens.*")
    assert "Network is unreachable" in json.loads(said)["findings"][0]["message"]


def test_a_killed_build_leaves_no_image_and_the_next_command_clears_its_scratch(user, revived):
    before = images(user)
    user.run('printf "%s" "$TEXT" > other.yaml', TEXT=f"{SMALL}base_image: {PLAIN_BASE}\n")
    with user.start("exec envbuild build other.yaml") as build:
        assert any("] Python" in line for line in build.stderr)
        os.killpg(build.pid, signal.SIGKILL)
    assert images(user) == before
    scratch = Path(user.env["TMPDIR"])
    assert list(scratch.glob("envbuild-*/work-*"))
    assert "work-" in user.run("envbuild prune --dry-run --json")
    user.run(f"envbuild smoke --image {revived['image']} --only versions")
    assert not list(scratch.glob("envbuild-*/work-*"))


@pytest.mark.slow
def test_an_exported_folder_builds_with_apptainer_alone(user, revived):
    user.run(f"cd paper && envbuild export apptainer {BASE} -o ../folder/")
    user.run("cd folder && apptainer build --sandbox ../made *.def", ENVBUILD_BASE_MIRROR="")
    assert user.run("apptainer exec --cleanenv made python /src/train.py") == "learnt 3.0\n"


@pytest.mark.slow
def test_the_k80_profile_passes_its_smoke_test(user):
    built = json.loads(user.run(f"envbuild build k80-cuda11.4-tf2.11 --cuda-from conda {BASE} --json"))
    causes = [finding["cause"] for finding in built["findings"] if finding["severity"] != "info"]
    # With CUDA from conda-forge, ptxas is newer than the K80's last driver.
    assert (built["verdict"], causes) == ("warning", ["compiler-too-new", "gpu-not-exercised"])


@pytest.mark.slow
def test_a_setup_script_is_asked_while_locking_and_prune_leaves_no_image(user, tmp_path):
    setup = "from setuptools import setup\nsetup(name='lab', version='1', install_requires='six'.split())\n"
    commit(tmp_path / "lab", {"setup.py": setup})
    user.take(tmp_path / "lab", "lab")
    text = f"{SMALL}base_image: {PLAIN_BASE}\npackages: ['lab @ git+file://{user.home}/lab']\n"
    user.run('printf "%s" "$TEXT" > lab.yaml && envbuild lock lab.yaml', TEXT=text)
    assert "name: six" in (user.home / "lab.lock.yaml").read_text()
    user.run("envbuild prune --yes")
    assert images(user) == []
