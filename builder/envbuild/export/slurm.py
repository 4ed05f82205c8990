"""An sbatch script that runs the image with Apptainer."""

import shlex

from envbuild.export.job import Folder, Job, edit_check
from envbuild.render.recipe import START
from envbuild.source.own_outputs import EXPORT_MARK

# Modules, conda and virtualenvs set these. Apptainer itself drops PATH and LD_LIBRARY_PATH.
_HOST_SOFTWARE = (
    "CC CXX CPP FC F77 F90 AR AS LD CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH PKG_CONFIG_PATH",
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH LD_PRELOAD COMPILER_PATH GCC_EXEC_PREFIX",
    "PYTHONPATH PYTHONHOME PYTHONSTARTUP PYTHONUSERBASE PYTHONNOUSERSITE VIRTUAL_ENV CONDA_PREFIX",
    "CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_DIR CUDACXX CUDAHOSTCXX CUDNN_PATH NVCC_PREPEND_FLAGS TRITON_PTXAS_PATH",
    "SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE",
)


def slurm(job: Job) -> str:
    # JAX takes one GPU in each of Slurm's tasks. torchrun and TensorFlow use all of a node's.
    tasks = max(job.gpus, 1) if job.framework == "jax" and job.nodes > 1 else 1
    directives = [f"job-name={job.label}", f"nodes={job.nodes}", f"ntasks-per-node={tasks}"]
    flags = ['--bind "$PWD:/workspace" --pwd /workspace', *map(_bind, job.folders)]
    if job.gpus:
        directives.append(f"gres=gpu:{job.gpus}")
        flags.insert(0, "--nv")
    no_command = '{ echo "Give a command: sbatch THIS_FILE python train.py" >&2; exit 2; }'
    default = f"set -- {shlex.join(job.command)}" if job.command else no_command
    lines = [
        "#!/bin/bash",
        EXPORT_MARK,
        *(f"#SBATCH --{directive}" for directive in directives),
        "# Add your cluster's partition, time, CPUs and memory. Submit it with: sbatch THIS_FILE python train.py",
        "set -euo pipefail",
        f'[ "$#" -gt 0 ] || {default}',
        "",
        'apptainer=$(command -v apptainer || command -v singularity) || { echo "Load Apptainer." >&2; exit 127; }',
        *_image(job),
        *_source_checks(job),
        *_without_host_software(job),
        "# Without setuid or FUSE an image cannot be mounted, and each task unpacks it.",
        "unpack=",
        '"$apptainer" exec "$image" true 2> /dev/null || [ "${apptainer##*/}" != apptainer ] || unpack=--unsquash',
        f'container=("$apptainer" exec $unpack {" ".join(flags)} "$image")',
        "# In Slurm 22.05 and 23.02, srun does not inherit this from sbatch.",
        'srun=(srun ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"})',
        "",
        "# The smoke test fails within a minute on any node where the job would fail later, or run on the CPU.",
        f'"${{srun[@]}}" --ntasks={job.nodes} --ntasks-per-node=1 --kill-on-bad-exit "${{container[@]}}" {job.smoke}',
        "",
        *_start(job),
    ]
    return "\n".join(lines) + "\n"


def _source_checks(job: Job) -> list[str]:
    lines = [] if job.workspace == "." else [f"cd {shlex.quote(job.workspace)}"]
    if job.originals:
        lines.append("# Stop if one of these was edited, since its patched or built copy would hide that.")
    return lines + edit_check(job, "slurm")


def _without_host_software(job: Job) -> list[str]:
    """Return lines that unset the host's variables. --cleanenv would also drop Slurm's, and the user's tokens."""
    planned = [name for name in job.lock.plan.env if name not in " ".join(_HOST_SOFTWARE).split()]
    return [
        "# Apptainer lets the host's variables replace the image's. These would lead to the host's software.",
        "# To set one in the container, export it as APPTAINERENV_NAME.",
        *(f"unset {names}" for names in _HOST_SOFTWARE),
        *(f"unset {shlex.quote(name)}" for name in planned),
    ]


def _image(job: Job) -> list[str]:
    if job.image.endswith(".sif"):
        return [f"image={shlex.quote(job.image)}"]
    return [
        "# Convert the image once here, so that each node does not do it.",
        f"image={shlex.quote(job.image.rpartition('/')[2].replace(':', '_') + '.sif')}",
        f'if [ ! -e "$image" ]; then "$apptainer" pull "$image.$SLURM_JOB_ID" {shlex.quote(f"docker://{job.image}")}; '
        'mv "$image.$SLURM_JOB_ID" "$image"; fi',
    ]


def _bind(folder: Folder) -> str:
    source = folder.source_as('"${NAME:?}"', shlex.quote)
    target = f":{folder.target}:ro" if folder.read_only else f":{folder.target}"
    return f"--bind {source}{shlex.quote(target)}"


def _start(job: Job) -> list[str]:
    if job.nodes == 1:
        launcher = f"{START} " if job.needs_launcher else ""
        return [f'"${{srun[@]}}" "${{container[@]}}" {launcher}"$@"']
    launcher = f"NODE_RANK=$SLURM_NODEID\n{job.launcher}"
    return [
        'HOSTS=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | paste -sd ,)',
        "# Jobs that share a node get different ports.",
        'export HOSTS NODES="$SLURM_JOB_NUM_NODES" PORT=$((20000 + SLURM_JOB_ID % 100 * 100))',
        f"launch={shlex.quote(launcher)}",
        '"${srun[@]}" --kill-on-bad-exit "${container[@]}" /bin/sh -ec "$launch" launch "$@"',
    ]
