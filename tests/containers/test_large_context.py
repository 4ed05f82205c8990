import sys
import uuid

import pytest

# From a small process in between, since a child starts with its parent's peak as its own.
WEIGH = """import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"""


@pytest.mark.slow
def test_a_context_of_five_gigabytes_takes_little_memory(large, small, write, tmp_path):
    for number in range(20_000):
        write(f"code/{number % 100}/{number}.py", "")
    with write("code/weights.bin", uuid.uuid4().hex).open("ab") as file:
        file.truncate(5 * 10**9)
    profile = small("source: {path: code}")
    ran = large.build(profile, "--no-verify", program=[sys.executable, "-c", WEIGH, "-m", "envbuild"])
    assert large.run(ran.json["images"][0]["ref"], "stat", "-c", "%s", "/src/weights.bin") == "5000000000\n"
    megabytes = int(ran.err.split()[-1]) / 1000
    print(f"Peak memory: {megabytes:.0f} MB")
    assert megabytes < 200
