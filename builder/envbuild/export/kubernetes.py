"""A Kubernetes Job, and for several nodes the Service that gives its pods their names."""

from typing import Any

from envbuild.export.job import PORT, Job, slug
from envbuild.export.text import yaml_text


def kubernetes(job: Job) -> str:
    mounts: list[dict[str, Any]] = [{"name": "shm", "mountPath": "/dev/shm"}]
    volumes = [{"name": "shm", "emptyDir": {"medium": "Memory"}}]
    for index, folder in enumerate(job.folders):
        mounts.append({"name": f"data-{index}", "mountPath": folder.target, "readOnly": folder.read_only})
        volumes.append({"name": f"data-{index}", "persistentVolumeClaim": {"claimName": slug(folder.target)}})
    command = ["/bin/sh", "-ec", f"{job.smoke}\n{job.launcher}", "launch", *job.command]
    # Kubernetes expands $(NAME), and reads $$ as $.
    command = [word.replace("$", "$$") for word in command]
    container: dict[str, Any] = {"name": "train", "image": job.image, "command": command}
    container["volumeMounts"] = mounts
    pod: dict[str, Any] = {
        "restartPolicy": "Never",
        "nodeSelector": {"kubernetes.io/arch": job.lock.platform.architecture},
        "containers": [container],
        "volumes": volumes,
    }
    if job.gpus:
        container["resources"] = {"limits": {"nvidia.com/gpu": job.gpus}}
    spec: dict[str, Any] = {"backoffLimit": 0, "template": {"spec": pod}}
    documents = [{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": job.label}, "spec": spec}]
    if job.nodes > 1:
        spec |= {"completionMode": "Indexed", "completions": job.nodes, "parallelism": job.nodes}
        pod["subdomain"] = job.label
        container["env"] = _variables(job)
        documents.append(_service(job))
    return yaml_text(*documents)


def _variables(job: Job) -> list[dict[str, Any]]:
    hosts = ",".join(f"{job.label}-{rank}.{job.label}" for rank in range(job.nodes))
    rank = {"fieldRef": {"fieldPath": "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
    plain = {"NODES": job.nodes, "HOSTS": hosts, "PORT": PORT}
    variables = [{"name": name, "value": str(value)} for name, value in plain.items()]
    return [*variables, {"name": "NODE_RANK", "valueFrom": rank}]


def _service(job: Job) -> dict[str, Any]:
    spec = {"clusterIP": "None", "selector": {"job-name": job.label}, "publishNotReadyAddresses": True}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": job.label}, "spec": spec}
