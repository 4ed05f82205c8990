"""An sbatch script that runs the image with Apptainer."""

import shlex

from envbuild.export.job import Folder, Job


def slurm(job: Job) -> str:
    # JAX takes one GPU in each of Slurm's tasks. torchrun and TensorFlow use all of a node's.
    tasks = max(job.gpus, 1) if job.framework == "jax" and job.nodes > 1 else 1
    directives = [f"job-name={job.label}", f"nodes={job.nodes}", f"ntasks-per-node={tasks}"]
    directives += [f"gres=gpu:{job.gpus}"] * bool(job.gpus)
    flags = [
        *["--nv"] * bool(job.gpus),
        '--bind "$PWD:/workspace" --pwd /workspace',
        *map(_bind, job.folders),
    ]
    default = (
        f"set -- {shlex.join(job.command)}" if job.command else '{ echo "Give a command." >&2; exit 2; }'
    )
    lines = [
        "#!/bin/bash",
        *(f"#SBATCH --{directive}" for directive in directives),
        "# Add your cluster's partition, time, CPUs and memory. Submit it with: sbatch THIS_FILE python train.py",
        "set -euo pipefail",
        f'[ "$#" -gt 0 ] || {default}',
        "",
        *_image(job),
        f'container=(apptainer exec {" ".join(flags)} "$image")',
        "",
        "# Fails within a minute on any node where the job would fail later, or run on the CPU.",
        f'srun --ntasks={job.nodes} --ntasks-per-node=1 --kill-on-bad-exit "${{container[@]}}" {job.smoke}',
        "",
        *_start(job),
    ]
    return "\n".join(lines) + "\n"


def _image(job: Job) -> list[str]:
    if job.image.endswith(".sif"):
        return [f"image={shlex.quote(job.image)}"]
    return [
        "# Converted once, and not by every node.",
        f"image={shlex.quote(job.image.rpartition('/')[2].replace(':', '_') + '.sif')}",
        f'if [ ! -e "$image" ]; then apptainer pull "$image.$SLURM_JOB_ID" {shlex.quote(f"docker://{job.image}")}; '
        'mv "$image.$SLURM_JOB_ID" "$image"; fi',
    ]


def _bind(folder: Folder) -> str:
    source = "".join(
        f'"${{{piece}:?}}"' if at % 2 else shlex.quote(piece)
        for at, piece in enumerate(folder.pieces())
        if piece
    )
    return f"--bind {source}{shlex.quote(':' + folder.target + ':ro' * folder.read_only)}"


def _start(job: Job) -> list[str]:
    if job.nodes == 1:
        return ['srun "${container[@]}" "$@"']
    launcher = f"NODE_RANK=$SLURM_NODEID\n{job.launcher}"
    return [
        'HOSTS=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | paste -sd ,)',
        "# Jobs that share a node get different ports.",
        'export HOSTS NODES="$SLURM_JOB_NUM_NODES" PORT=$((20000 + SLURM_JOB_ID % 100 * 100))',
        f"launch={shlex.quote(launcher)}",
        'srun --kill-on-bad-exit "${container[@]}" /bin/sh -ec "$launch" launch "$@"',
    ]
