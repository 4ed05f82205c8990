import subprocess
import sys
from pathlib import Path

import pytest

from envbuild.profile.load import shipped_profiles


@pytest.mark.parametrize("name", shipped_profiles())
def test_a_rendered_dockerfile_passes_hadolint(envbuild, name):
    hadolint = [Path(sys.executable).with_name("hadolint"), "--no-color", "-"]
    done = subprocess.run(hadolint, input=envbuild("render", name).out, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
