"""A login, and the start of a setup script that fails if it can find that login."""

SECRET = "s3cr3t-t0ken"
LOOKS_FOR_A_LOGIN = """import glob, setuptools
for path in [*glob.glob("/run/secrets/*"), *glob.glob("/proc/[0-9]*/environ")]:
    try:
        found = open(path, "rb").read()
    except (FileNotFoundError, ProcessLookupError):
        continue
    assert b"s3cr3t" + b"-t0ken" not in found, f"the script was lent a login in {path}"
"""
