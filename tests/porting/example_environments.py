"""The environments in which the porting rules' examples run."""

import subprocess
from dataclasses import dataclass, field

from uv import find_uv_bin


@dataclass(frozen=True)
class ExampleEnvironment:
    conda: str
    pip: str
    variables: dict = field(default_factory=dict)

    def python_in(self, folder):
        """Return the environment's Python, and make the environment first unless the folder holds it."""
        python = folder / "bin/python"
        record = folder / "requested.txt"
        requested = f"{self.conda}\n{self.pip}\n"
        if not record.exists() or record.read_text() != requested:
            if not python.exists():
                create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
                subprocess.run([*create, "--prefix", folder, *self.conda.split()], check=True)
            install = [find_uv_bin(), "--no-config", "--quiet", "pip", "install", "--system-certs"]
            subprocess.run([*install, "--python", python, *self.pip.split()], check=True)
            record.write_text(requested)
        return python


ENVIRONMENTS = {
    "2019": ExampleEnvironment(
        "python=3.7",
        "torch==1.4.0 torchvision==0.5.0 tensorflow-cpu==1.15.0 keras==2.2.5 protobuf==3.20.3 h5py==2.10.0 "
        "numpy==1.18.5 scipy==1.2.3 pandas==0.25.3 pillow==6.2.2 pyyaml==5.3.1 gym==0.17.3 librosa==0.7.2 "
        "numba==0.48.0 resampy==0.2.2 scikit-image==0.15.0 scikit-learn==0.19.2 ninja",
    ),
    "jax-2021": ExampleEnvironment(
        "python=3.9 jaxlib=0.1.75 numpy<1.22 scipy<1.8", "jax==0.2.26 numpy<1.22 scipy<1.8"
    ),
    # gym's last release does not run on NumPy 2.
    "gym-2022": ExampleEnvironment("python=3.11", "gym==0.26.2 numpy==1.26.4"),
    "current": ExampleEnvironment(
        "python=3.11",
        "torch==2.16.0 torchvision jax==0.10.2 tensorflow-cpu==2.22.1 numpy==2.4.6 scipy pandas pillow pyyaml "
        "librosa scikit-image scikit-learn ninja setuptools",
    ),
    "keras-2": ExampleEnvironment(
        "python=3.11", "tensorflow==2.19.1 tf-keras tf-slim", {"TF_USE_LEGACY_KERAS": "1"}
    ),
}
