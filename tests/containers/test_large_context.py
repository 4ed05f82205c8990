import os
import subprocess
import sys
import uuid

import pytest


@pytest.mark.slow
def test_a_context_of_five_gigabytes_takes_little_memory(large, small, write, tmp_path):
    for number in range(20_000):
        write(f"code/{number % 100}/{number}.py", "")
    with write("code/weights.bin", uuid.uuid4().hex).open("ab") as file:
        file.truncate(5 * 10**9)
    profile = small("source: {path: code}")
    process = subprocess.Popen([sys.executable, "-m", "envbuild", "build", profile, "--no-verify"])
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    assert large.run(large.image(profile), "stat", "-c", "%s", "/src/weights.bin") == "5000000000\n"
    print(f"Peak memory: {usage.ru_maxrss / 1000:.0f} MB")
    assert usage.ru_maxrss < 200_000
