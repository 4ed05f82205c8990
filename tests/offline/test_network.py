"""The HTTP client retries transient failures, and no others."""

import hashlib
import io
import time

import pytest
import requests

from command import UNREACHABLE
from envbuild.core.errors import OutsideError
from envbuild.index.client import Index
from envbuild.machine import network
from envbuild.machine.settings import Settings
from serving import failing, flaky, make_wheel


@pytest.mark.parametrize("fault", [503, 429, 502, None])
def test_a_download_survives_a_transient_failure(write, fault):
    into = io.BytesIO()
    with flaky(write("files/a.whl", "wheel").parent, [fault]) as url:
        sha256 = network.download(f"{url}/a.whl", Settings(), into)
    assert (into.getvalue(), sha256) == (b"wheel", hashlib.sha256(b"wheel").hexdigest())


def test_the_index_client_survives_a_transient_failure(tmp_path):
    make_wheel(tmp_path / "lab", "lab", "1.0")
    with flaky(tmp_path, [503]) as url:
        assert Index(Settings(index_url=url)).modules("lab") == ["lab"]


@pytest.mark.parametrize("faults", [[503] * 4, [401]])
def test_a_lasting_failure_or_a_refusal_is_an_error(write, faults):
    with flaky(write("files/a.whl", "wheel").parent, faults) as url, pytest.raises(OutsideError):
        network.download(f"{url}/a.whl", Settings())


@pytest.mark.parametrize(("status", "reachable"), [(404, True), (403, False)])
def test_a_missing_page_is_no_error(write, status, reachable):
    with flaky(write("files/a.html", "text").parent, [status] * 3) as url:
        assert network.is_reachable(f"{url}/a.html", Settings()) is reachable
        assert not network.exists(f"{url}/a.html", Settings())
        assert network.page(f"{url}/a.html", Settings()) == ""
        assert network.page(f"{url}/a.html", Settings()) == "text"


def test_an_unreachable_or_silent_host_is_waited_for_once():
    with failing() as (url, _):
        started = time.monotonic()
        assert not network.is_reachable(UNREACHABLE, Settings())
        with pytest.raises(requests.Timeout):
            network.Session(Settings(), time_limit_s=0.1).get(url)
        # With retries, either would take more than 1.5 seconds.
        assert time.monotonic() - started < 1.4
