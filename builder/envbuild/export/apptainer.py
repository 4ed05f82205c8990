"""An Apptainer definition file that takes the image from a registry."""

from envbuild.export.job import Job
from envbuild.source.own_outputs import EXPORT_MARK


def definition(job: Job) -> str:
    return f"{EXPORT_MARK}\nBootstrap: docker\nFrom: {job.image}\n\n%test\n    envbuild-smoke --device cpu\n"
