"""Makes a real failure in a real environment, applies the first remedy to its profile, and runs it again."""

import io
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from uv import find_uv_bin

from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.machine.settings import load_settings
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import load_profile
from serving import make_sdist

PROTOBUF_OF_2021 = "import tensorboardX.proto.summary_pb2"
CART_POLE = "import gym\nenv = gym.make('CartPole-v1')\n"
NEEDS_NUMPY_TO_BUILD = (
    "import numpy, setuptools\nsetuptools.setup(name='paper-ops', version='1', py_modules=['ops'])"
)


@dataclass(frozen=True)
class Fault:
    packages: str
    script: str
    cause: str
    remedy: str
    is_online: bool = False


FAULTS = {
    "a name that a package imports was removed": Fault(
        "jinja2==2.11.3", "import jinja2", "dependency-drift", "constraints: [markupsafe<2.1]"
    ),
    "a name has not been added yet": Fault(
        "typing-extensions==4.1.1",
        "from typing_extensions import override",
        "dependency-drift",
        "constraints: [typing-extensions>=4.4]",
    ),
    "a keyword was removed": Fault(
        "httpx==0.28.1",
        "import httpx\nhttpx.Client(proxies=None)",
        "api-removed",
        "constraints: [httpx<0.28]",
    ),
    "a method was removed": Fault(
        "pillow",
        "from PIL import Image, ImageDraw\nImageDraw.Draw(Image.new('L', (9, 9))).textsize('a')",
        "api-removed",
        "constraints: [pillow<10.0]",
    ),
    "a name was removed from a library outside the table": Fault(
        "itsdangerous", "from itsdangerous import json", "api-removed", "itsdangerous<2.1.0", is_online=True
    ),
    "a module has another name than its distribution": Fault(
        "", "import yaml", "package-missing", "[pyyaml]"
    ),
    "a module is in no record": Fault("", "import tomli_w", "package-missing", "[tomli-w]", is_online=True),
    "a module has left its distribution": Fault(
        "setuptools", "import pkg_resources", "dependency-drift", "packages: [setuptools<82]"
    ),
    "the repository's own package is not on the path": Fault(
        "", "import paper.model", "not-environment", "PYTHONPATH"
    ),
    "an extension was built for NumPy 1": Fault(
        "pycocotools==2.0.7, numpy>=2", "import pycocotools.mask", "abi-mismatch", "constraints: [numpy<2]"
    ),
    "generated code predates protobuf": Fault(
        "tensorboardX==2.4, six", PROTOBUF_OF_2021, "dependency-drift", "constraints: [protobuf<3.21]"
    ),
    "an environment is seeded as before Gym 0.26": Fault(
        "gym==0.26.2, numpy<2", f"{CART_POLE}env.seed(0)", "api-removed", "constraints: [gym<0.26]"
    ),
    "the result of reset is taken for the observation": Fault(
        "gym==0.26.2, numpy<2", f"{CART_POLE}env.reset().shape", "api-removed", "constraints: [gym<0.26]"
    ),
    "a build imports what its environment lacks": Fault(
        "numpy, setuptools, paper-ops", "import ops", "build-failed", "extensions: [paper-ops]"
    ),
}


def run(folder):
    """Install the profile into a new environment as a lock and a build would, and run the script."""
    profile = load_profile(str(folder / "p.yaml")).profile
    python = folder / "venv/bin/python"
    (folder / "constraints.txt").write_text("\n".join(profile.constraints))
    uv = [find_uv_bin(), "--no-config", "--quiet"]
    install = [*uv, "pip", "install", "--python", python, "-c", "constraints.txt", "--find-links", "dist"]
    # The drawing library of pycocotools is large, and is not imported here.
    (folder / "excludes.txt").write_text("matplotlib")
    steps = [[*uv, "venv", "--clear", "--python", sys.executable, "venv"]]
    if profile.packages:
        steps.append([*install, "--excludes", "excludes.txt", *profile.packages])
    steps += [[*install, "--no-build-isolation", entry.package] for entry in profile.extensions]
    steps.append([python, folder / "paper/scripts/train.py"])
    for step in steps:
        done = subprocess.run(step, cwd=folder, env=os.environ | profile.env, capture_output=True, text=True)
        if done.returncode:
            break
    return done


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_the_first_remedy_fixes_the_failure(fault, tmp_path, write):
    if "pycocotools" in fault.packages and sys.version_info >= (3, 13):
        pytest.skip("NumPy 1 has no wheels for this Python")
    profile = write("p.yaml", f"framework: torch\npackages: [{fault.packages}]\n")
    write("paper/scripts/train.py", fault.script)
    write("paper/model.py", "")
    make_sdist(tmp_path / "dist", "paper_ops", "1", {"setup.py": NEEDS_NUMPY_TO_BUILD, "ops.py": ""})
    failed = run(tmp_path)
    assert failed.returncode

    online = load_settings({}) if fault.is_online else None
    first = explain(io.BytesIO(failed.stderr.encode()), KnownFacts(online=online)).findings[0]
    assert first.cause == fault.cause, failed.stderr
    assert fault.remedy in first.remedies[0].profile_line
    editor = ProfileEditor(profile.read_text())
    first.remedies[0].apply(editor, first.message)
    profile.write_text(editor.text)

    fixed = run(tmp_path)
    assert fixed.returncode == 0, fixed.stderr
