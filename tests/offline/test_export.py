import json
import os
import subprocess
import sys

import kubernetes_validate
import pytest
import yaml
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from command import K80
from envbuild.commands.export import ExportRequest
from envbuild.commands.export import export as export_to
from envbuild.engine.run_command import open_files_limit
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.export.job import Job
from envbuild.export.slurm import slurm
from envbuild.export.text import yaml_text
from envbuild.lock.store import beside, read_lock
from envbuild.profile.load import load_profile, shipped_profiles

AWKWARD = "a \"b\" 'c' $HOME $(id) `id`\n#SBATCH --x"
IMAGE = "registry.example.org/lab/train:1"


@pytest.fixture
def export(envbuild, write):
    """Return a function that exports the K80 profile with a mount, without an engine."""
    profile = write("p.yaml", f"extends: {K80}\nmounts: {{/data: '${{DATA}}/a b:ro'}}")
    write("p.lock.yaml", beside(shipped_profiles()[K80]).read_text())

    def run(target, *flags, of=profile, status=0):
        return envbuild("export", target, of, *flags, env={"DOCKER_HOST": "unix:///no/engine"}, status=status)

    return run


@pytest.mark.parametrize("nodes", [1, 3])
def test_kubernetes_fits_the_published_schema(export, nodes):
    job, *others = yaml.safe_load_all(
        export("kubernetes", "--image", IMAGE, "--nodes", nodes, "--gpus", 2, "--", AWKWARD).out
    )
    for document in (job, *others):
        kubernetes_validate.validate(document, "1.31", strict=True)
    (container,) = job["spec"]["template"]["spec"]["containers"]
    assert container["resources"] == {"limits": {"nvidia.com/gpu": 2}}
    assert container["command"][-1] == AWKWARD.replace("$", "$$")
    assert [mount["mountPath"] for mount in container["volumeMounts"]] == ["/dev/shm", "/data"]
    assert [document["kind"] for document in others] == (["Service"] if nodes > 1 else [])


def test_compose_fits_the_published_schema(export, tmp_path):
    export("compose", "-o", "compose.yaml", "--", AWKWARD)
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*check, tmp_path / "compose.yaml"], check=True)
    service = yaml.safe_load((tmp_path / "compose.yaml").read_text())["services"]["p"]
    assert service["command"] == [AWKWARD.replace("$", "$$")]
    assert (service["read_only"], service["ulimits"]) == (True, {"nofile": open_files_limit()})
    assert service["user"] == f"${{UID:-{os.getuid()}}}:${{GID:-{os.getgid()}}}"
    assert service["volumes"][1]["source"] == "${DATA:?}/a b"
    assert service["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]


@pytest.mark.parametrize(
    "word", ["1e-4", "08", "y", "N", "0o7", "1_000", "1:30", "-.5", "+1", "~", "Off", "0b1", "="]
)
def test_a_word_that_some_parser_takes_for_no_text_is_quoted(word):
    assert yaml_text([word, "--lr", "train.py"]).splitlines()[1:] == [f"- '{word}'", "- --lr", "- train.py"]


def test_no_export_changes_the_tag_of_the_source_that_it_lies_in(envbuild, write, tmp_path):
    write("train.py", "")
    write("p.yaml", f"extends: {K80}\nsource: {{path: .}}\ncommand: python train.py")
    write("p.lock.yaml", beside(shipped_profiles()[K80]).read_text())
    files = {"devcontainer": ".devcontainer/devcontainer.json", "slurm": "jobs/a/job.sh", "sbom": "sbom.json"}
    files |= {"compose": "compose.yaml", "kubernetes": "job.yaml", "apptainer": "p.def"}
    files |= {"requirements": "pins.txt", "github": ".github/workflows/image.yml"}

    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)

    def tag():
        return environment_of(Project.named(str(tmp_path / "p.yaml"), Variant()), Tools()).tag

    before = tag()
    for target, name in files.items():
        request = ExportRequest(target, image=IMAGE, path=tmp_path / name)
        export_to(Project.named(str(tmp_path / "p.yaml"), Variant()), request, Tools())
        assert tag() == before, target
    with (tmp_path / "piped.yaml").open("w") as piped:
        arguments = ["export", "kubernetes", "p.yaml", "--registry=example.org/a"]
        subprocess.run([sys.executable, "-m", "envbuild", *arguments], cwd=tmp_path, stdout=piped, check=True)
    assert before.rpartition(":")[2] in (tmp_path / "piped.yaml").read_text()
    write("config.yaml", "mine: 1")
    assert tag() != before


def test_a_devcontainer_has_the_gpus_and_the_mounts(export):
    config = json.loads(export("devcontainer", "--image", IMAGE).out)
    assert (config["image"], config["runArgs"][-1]) == (IMAGE, "--gpus=all")
    assert config["mounts"] == [
        "type=bind,source=${localEnv:DATA}/a b,target=/data,readonly",
        "type=volume,source=envbuild-home-${devcontainerId},target=/home/envbuild",
        "type=volume,source=envbuild-tmp-${devcontainerId},target=/tmp",
        "type=volume,source=envbuild-var-tmp-${devcontainerId},target=/var/tmp",
    ]
    assert f"--ulimit=nofile={open_files_limit()}" in config["runArgs"]


@pytest.mark.parametrize("name", [K80, "cuda11.3-jax0.4.6-zipnerf", "cuda12.4-jax0.4.30-owlvit"])
def test_the_sbom_fits_the_published_schema_and_has_the_complete_lock(export, name):
    text = export("sbom", of=name).out
    lock = read_lock(beside(load_profile(name).path))
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    components = json.loads(text)["components"]
    assert {wheel.name for wheel in lock.wheels} | {"python"} <= {
        component["name"] for component in components
    }
    assert all(digest in text for wheel in lock.wheels for digest in wheel.sha256)


def test_the_slurm_script_passes_words_on_unchanged_and_smoke_tests_first(export, write, tmp_path):
    script = write(
        "job.sh", export("slurm", "--image", "my image.sif", "--gpus", 2, "--", "echo", AWKWARD).out
    )
    write("bin/srun", f"#!{sys.executable}\nimport json, sys; print(json.dumps(sys.argv[1:]))").chmod(0o755)
    write("bin/apptainer", "#!/bin/sh").chmod(0o755)
    env = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "DATA": "/d"}
    smoke, command = map(
        json.loads, subprocess.check_output(["bash", script], env=env, text=True).splitlines()
    )
    assert smoke[-4:] == ["my image.sif", "envbuild-smoke", "--device", "gpu"]
    assert command[-5:] == ["--bind", "/d/a b:/data:ro", "my image.sif", "echo", AWKWARD]
    assert "--nv" in command
    assert "#SBATCH --gres=gpu:2\n" in script.read_text()


@pytest.mark.parametrize("nodes", [1, 2])
def test_a_slurm_job_gets_its_cpus_and_slurms_variables_but_not_the_hosts_software(nodes):
    lock = read_lock(beside(shipped_profiles()[K80]))
    script = slurm(Job("p", lock, "p.sif", ("true",), (), 1, nodes))
    stubs = 'srun() { echo "$1" $(compgen -e); }; scontrol() { echo a; }; apptainer() { :; }\n'
    kept = {"SLURM_JOB_NODELIST", "SLURM_JOB_NUM_NODES", "SLURM_JOB_ID", "CUDA_VISIBLE_DEVICES", "NCCL_DEBUG"}
    dropped = {"CC", "CXX", "PYTHONPATH", "PYTHONHOME", "CUDA_HOME", "LD_PRELOAD", "CPATH"}
    env = dict.fromkeys(kept | dropped, "") | {"PATH": os.defpath, "SLURM_CPUS_PER_TASK": "6"}
    steps = subprocess.check_output(["bash", "-c", stubs + script], env=env, text=True).splitlines()
    assert [step.split()[0] for step in steps] == ["--cpus-per-task=6"] * 2
    assert [set(step.split()) & (kept | dropped) for step in steps] == [kept] * 2


def test_a_variable_in_a_mount_flag_is_left_for_the_other_machine(export):
    assert '--bind "${SCRATCH:?}"/d:/d' in export("slurm", "--mount", "${SCRATCH}/d:/d").out


def test_with_a_registry_the_image_is_the_immutable_one(export, envbuild):
    digest = envbuild("render", "p.yaml", "--json").json["ref"].rpartition(":")[2]
    definition = export("apptainer", "-o", "p.def", "--registry", "registry.example.org/lab", "--json").json[
        "text"
    ]
    assert f"From: registry.example.org/lab:p-{digest}\n" in definition


def test_what_is_missing_is_named_and_nothing_is_overwritten(export, write):
    assert "--registry" in export("kubernetes", status=2).err
    assert "-- python" in export("kubernetes", "--image", IMAGE, status=2).err
    assert "--nodes" in export("compose", "--nodes", 2, status=2).err
    mine = write("mine.yaml", "mine")
    error = export("compose", "-o", mine, status=2).err
    assert str(mine) in error
    assert "--force" in error
    assert mine.read_text() == "mine"


def test_pushing_needs_a_registry_and_a_tested_image(envbuild):
    assert "ENVBUILD_REGISTRY" in envbuild("push", K80, status=2).err
    assert "error: --registry" in envbuild("pull", K80, "--registry", "https://Example.org/A:1", status=2).err
    assert "--no-verify" in envbuild("build", K80, "--push", "--no-verify", status=2).err
