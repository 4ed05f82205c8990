"""Hashes of files, which are kept for the length of a run."""

import hashlib
import os
import time
from pathlib import Path

import pytest

from envbuild.digests import SETTLED_S, digest, file_sha256


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="only Linux counts the bytes read")
def test_a_file_is_read_once_until_it_changes(tmp_path):
    weights, first, second = tmp_path / "weights", b"1" * 2**20, b"2" * 2**20
    weights.write_bytes(first)
    time.sleep(SETTLED_S + 0.1)
    file_sha256(weights)
    before = bytes_read()
    assert file_sha256(weights) == hashlib.sha256(first).hexdigest()
    assert bytes_read() - before < len(first)
    known = weights.stat()
    weights.write_bytes(second)
    os.utime(weights, ns=(known.st_atime_ns, known.st_mtime_ns))
    assert file_sha256(weights) == hashlib.sha256(second).hexdigest()


def test_a_digest_is_the_one_that_saved_locks_hold():
    assert digest({"b": 1, "a": [2]}) == hashlib.sha256(b'{"a": [2], "b": 1}').hexdigest()[:16]
