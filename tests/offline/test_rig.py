"""Tests the rig itself, when two test runs use it at once."""

import time
from concurrent.futures import ThreadPoolExecutor

from rig import kept, system


def test_runs_side_by_side_install_in_turn_and_each_package_once(tmp_path, monkeypatch):
    events = []

    # In apt's place, since a test must not remove the machine's packages to see them installed.
    def apt_install(package):
        events.append(("start", package))
        time.sleep(0.2)
        (tmp_path / package).touch(0o755)
        events.append(("end", package))

    monkeypatch.setattr(system, "_apt_install", apt_install)
    monkeypatch.setattr(kept, "FOLDER", tmp_path / "kept")
    monkeypatch.setenv("PATH", str(tmp_path))
    names = ["rig-one", "rig-two", "rig-one"]
    with ThreadPoolExecutor(len(names)) as pool:
        assert list(pool.map(system.program, names, names)) == [str(tmp_path / name) for name in names]
    assert [step for step, _ in events] == ["start", "end", "start", "end"]
