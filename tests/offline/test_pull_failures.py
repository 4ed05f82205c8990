"""The advice for a failed pull. The first three messages are Apptainer's own, from pulls on loopback."""

import pytest

from envbuild.engine.apptainer.images import pull_failure

REMEDIES = ("registry login", "--base-mirror", "--scratch-dir")
PARENT = "FATAL:   Unable to create build: failed to create build parent dir: mkdir /tmp/build-temp-26: "


@pytest.mark.parametrize(
    ("last_line", "remedies"),
    [
        (
            "FATAL:   While performing build: conveyor failed to get: GET http://127.0.0.1:41097/v2/a/b/manifests/1: "
            "TOOMANYREQUESTS: You have reached your pull rate limit.",
            ["registry login", "--base-mirror"],
        ),
        (
            "FATAL:   While performing build: packer failed to pack: while unpacking rootfs: short write: "
            "write /tmp/build-temp-38/rootfs/usr/bin/bash: no space left on device",
            ["--scratch-dir"],
        ),
        (PARENT + "read-only file system", ["--scratch-dir"]),
        (PARENT + "disk quota exceeded", ["--scratch-dir"]),
        (PARENT + "permission denied", ["--scratch-dir"]),
        (
            "FATAL:   conveyor failed to get: DENIED: requested access to the resource is denied",
            ["registry login"],
        ),
    ],
)
def test_the_advice_fits_the_failure(last_line, remedies):
    fix = pull_failure("apptainer", "a/b:1", last_line).fix
    assert [remedy for remedy in REMEDIES if remedy in fix] == remedies
