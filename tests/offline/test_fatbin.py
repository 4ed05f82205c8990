import struct
import tracemalloc
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from binaries import fatbin, library
from envbuild.checks.audit.evidence import Library
from envbuild.checks.audit.kernels import Judged
from envbuild.probe.fatbin import MARK, fatbins
from envbuild.probe.survey import describe, read_library

TARGETS = st.lists(
    st.sampled_from(["sm_35", "sm_86", "sm_90a", "sm_100f", "compute_80@7.2", "compute_120a@8.7"]), min_size=1
).map(tuple)
FILLER = st.binary(max_size=40).filter(lambda data: MARK[:2] not in data)


@given(st.lists(st.tuples(FILLER, TARGETS)))
def test_what_was_written_is_read_wherever_it_lies(parts):
    data = b"".join(filler + fatbin(*targets) for filler, targets in parts)
    assert [entry.targets for entry in fatbins(data)] == [targets for _, targets in parts]


def test_a_header_across_the_edge_of_a_search_window_is_found():
    for offset in range(300):
        assert list(fatbins(bytes(offset) + fatbin("sm_70"))) == [(offset, ("sm_70",))]


@given(st.lists(TARGETS, min_size=1, max_size=3), st.data())
def test_no_corruption_crashes_the_reader_or_the_judge(groups, data):
    file = bytearray(library(*(fatbin(*targets) for targets in groups)))
    poison = st.sampled_from([b"\0" * 8, b"\xff" * 8, b"\xff\xff\xff\x7f", MARK]) | st.binary(max_size=8)
    for offset, new in data.draw(st.lists(st.tuples(st.integers(0, len(file)), poison), max_size=6)):
        file[offset : offset + len(new)] = new
    cut = data.draw(st.just(len(file)) | st.integers(0, len(file)))
    read = Library(path="/lib.so", **describe(bytes(file[:cut]), "/"))
    assert sum(len(code.targets) * code.count for code in read.code) <= cut // 48
    if read.code:
        assert Judged(read, "", "core").route(86, "470") in ("native", "ptx", "ptx-too-new", "none")


class Counting(bytes):
    touched = 0

    def __getitem__(self, span):
        self.touched += len(piece := super().__getitem__(span))
        return piece


def test_headers_that_claim_the_whole_file_do_not_make_it_read_again_and_again():
    data = Counting((MARK + struct.pack("<Q", 2**40) + bytes(8)) * 20_000)
    assert [entry.targets for entry in fatbins(data)] == [None] * 20_000
    assert data.touched < 50 * len(data)


def test_relocatable_code_does_not_count():
    assert describe(library(fatbin("sm_70"), section="__nv_relfatbin"), "/")["code"] == []


def test_a_large_file_is_not_held_in_memory(write):
    path = write("libbig.so", library(fatbin("sm_70")))
    with path.open("r+b") as file:
        file.seek(2**29)
        file.write(fatbin("sm_80"))
    tracemalloc.start()
    code = read_library(Path(path))["code"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [group["targets"] for group in code] == [("sm_70",), ("sm_80",)]
    assert peak < 2**23
