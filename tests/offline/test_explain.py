import io
import re
import textwrap
import tracemalloc
from dataclasses import asdict
from typing import get_args

import pytest

from envbuild.catalog import distributions
from envbuild.core.causes import Cause
from envbuild.core.findings import ranked, verdict
from envbuild.explain import reader
from envbuild.explain.glossary import meanings
from envbuild.explain.phrase import Phrase
from envbuild.explain.report import explain
from envbuild.explain.signature import signatures
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.profile.load import load_profile

NO_KERNEL = "RuntimeError: CUDA error: no kernel image is available for execution on the device\n"
LOADER = (
    "W dso_loader.cc:64] Could not load dynamic library '{0}'; dlerror: {0}: cannot open shared object file\n"
)
WITHOUT_CUDNN = (
    LOADER.format("libnvinfer.so.7")
    + "W py_utils.cc:38] TF-TRT Warning: Cannot dlopen some TensorRT libraries.\n"
    + LOADER.format("libcudnn.so.8")
    + "Skipping registering GPU devices...\n"
)
SMI = """| NVIDIA-SMI 535.54.03    Driver Version: 535.54.03    CUDA Version: 12.2     |
|   0  Tesla V100-SXM2-16GB   On   | 00000000:00:1E.0 Off |                    0 |
"""
OWN_FRAME = '  File "train.py", line 3, in main\n    step(batch)\n'
for_all_signatures = pytest.mark.parametrize(
    "signature", signatures(), ids=lambda signature: signature.example[:50]
)


def findings(log, gpu=None, driver=None, framework=None, cuda=None):
    host = Host.named([gpu] if gpu else [], driver) if gpu or driver else None
    data = log if isinstance(log, bytes) else log.encode()
    return ranked(explain(io.BytesIO(data), KnownFacts(host, framework, cuda)).findings)


def summaries(log, **facts):
    return [(finding.cause, finding.severity, finding.message) for finding in findings(log, **facts)]


def causes(log, **facts):
    return [finding.cause for finding in findings(log, **facts) if finding.severity != "info"]


@for_all_signatures
def test_an_example_gives_its_own_signature(signature):
    first = next(finding for finding in findings(signature.example) if finding.cause != "unrecognised")
    assert first.cause == signature.cause
    assert first.message.startswith(signature.says.partition("{")[0])
    assert not re.search(r"\{[a-z]+\}", first.message + first.fix)
    assert all(remedy.profile_line in first.fix for remedy in first.remedies)
    assert len(first.remedies) >= len(signature.remedies)


@for_all_signatures
def test_every_phrase_is_quick_to_rule_out_and_has_what_the_text_needs(signature):
    for phrase in map(Phrase, signature.match):
        assert sum(phrase.template in other.match for other in signatures()) == 1
        assert len(phrase.anchor) >= 5, phrase
        assert set(re.findall(r"\{([a-z]+)\}", signature.says)) <= phrase.fields
        assert phrase.pattern


@for_all_signatures
def test_a_terminal_may_wrap_an_example_anywhere(signature):
    plain = causes(signature.example)
    for width in (23, 40, 61):
        cut = "\n".join(
            line[start : start + width]
            for line in signature.example.split("\n")
            for start in range(0, len(line), width)
        )
        assert causes(cut) == plain, cut
        assert causes(textwrap.fill(signature.example, width, break_long_words=False)) == plain


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: b"\xff\xc3(" + text.encode().replace(b"W ", b"\x80\x00 "),
        lambda text: re.sub(r"(\w+)", "\x1b[1;31m\\1\x1b[0m", text).encode(),
        lambda text: re.sub(r"(?m)^", "2026-01-02T03:04:05.678Z [rank3]: ", textwrap.fill(text, 50)).encode(),
        lambda text: re.sub(r"(?m)^", "> ", textwrap.fill(text, 50)).replace("'", "\u2019").encode(),
    ],
    ids=["utf-16 and crlf", "no bom", "invalid bytes", "colours", "prefixes", "quoted on a web page"],
)
def test_how_a_log_was_saved_makes_no_difference(spoil):
    assert summaries(spoil(WITHOUT_CUDNN)) == summaries(WITHOUT_CUDNN)


def test_the_missing_cudnn_comes_first_and_tensorrt_is_harmless():
    first, *rest = findings(WITHOUT_CUDNN)
    assert (first.cause, first.name) == ("library-missing", "libcudnn.so")
    assert "libcudnn.so.8" in first.message
    assert {finding.severity for finding in rest} == {"info"}
    assert [finding.cause for finding in rest] == ["library-missing", "harmless", "harmless"]


def test_a_root_cause_outranks_what_stands_before_it():
    log = (
        "No GPU/TPU found\nCUDA_ERROR_NO_DEVICE\nkernel version 470.82.1 does not match DSO version 520.61.5"
    )
    assert [finding.cause for finding in findings(log) if finding.severity == "error"] == ["driver-mismatch"]


@pytest.mark.parametrize(
    ("log", "facts", "cause"),
    [
        (NO_KERNEL, {"gpu": "p100", "framework": "torch==2.8.0"}, "gpu-too-old"),
        (NO_KERNEL, {"gpu": "v100", "framework": "torch==2.11.0"}, "gpu-too-old"),
        (NO_KERNEL, {"gpu": "a100", "framework": "torch==1.12.1"}, "gpu-too-new"),
        (NO_KERNEL, {"driver": "470", "framework": "jax==0.3.16", "cuda": "11.6"}, "compiler-too-new"),
        (f"{SMI}torch==2.11.0\n{NO_KERNEL}", {}, "gpu-too-old"),
        (
            f"RTX 9 with CUDA capability sm_75 is\nsupports CUDA capabilities sm_80 sm_90.\n{NO_KERNEL}",
            {},
            "gpu-too-old",
        ),
        ("nvcc fatal : Unsupported gpu architecture 'compute_86'", {"gpu": "v100"}, "gpu-too-new"),
        ("ptxas fatal : Value 'sm_37' is not defined for option 'gpu-name'", {}, "gpu-too-old"),
        ("CUBLAS_STATUS_EXECUTION_FAILED", {"gpu": "3090", "framework": "torch==1.12.1"}, "gpu-too-new"),
        (NO_KERNEL, {"gpu": "t4"}, "no-kernel-image"),
    ],
)
def test_the_host_decides_between_causes(log, facts, cause):
    assert causes(log, **facts)[0] == cause


def test_without_a_host_the_candidates_are_listed():
    (finding,) = findings(NO_KERNEL)
    assert all(cause in finding.message for cause in ("gpu-too-old", "gpu-too-new", "compiler-too-new"))
    assert "--gpu" in finding.fix


def test_the_fix_is_a_stack_that_check_accepts(envbuild):
    log = "torch/cuda/__init__.py: The NVIDIA driver on your system is too old (found version 11040)."
    (finding,) = envbuild("explain", "--json", stdin=log, status=1).json["findings"]
    (remedy,) = finding["remedies"]
    assert (remedy["action"], remedy["key"]) == ("set", "framework")
    assert "CUDA 11.8" in finding["fix"]
    assert not envbuild("check", "--framework", remedy["value"], "--driver", "470", "--json").causes("error")


@pytest.mark.parametrize(
    ("line", "fact", "fix"),
    [
        ("module 'jax.random' has no attribute 'KeyArray'", "jax 0.4.24", "jax.Array"),
        ("cannot import name 'optim' from 'flax' (/x.py)", "flax 0.6.0", "[flax<0.6.0]"),
        ("No module named 'tensorflow.contrib'", "tensorflow 2.0", "framework: tensorflow<2.0"),
        (
            "module 'tensorflow._api.v2.train' has no attribute 'Saver'",
            "train.Saver",
            "compat.v1.train.Saver",
        ),
        ("AttributeError: `np.NaN` was removed in the NumPy 2.0 release.", "numpy.NaN", "numpy.nan"),
        ("module 'collections' has no attribute 'Mapping'", "python 3.10", 'python: "3.9"'),
    ],
)
def test_a_removed_api_names_its_release_and_replacement(line, fact, fix):
    (finding,) = findings(line)
    assert finding.cause == "api-removed"
    assert fact in finding.message
    assert fix in finding.fix


def test_a_missing_name_inside_a_package_is_drift():
    log = "File \"/x/site-packages/optax/a.py\", line 3\n  x\nAttributeError: module 'chex' has no attribute 'New'"
    assert causes(log) == ["dependency-drift"]
    assert causes(log.replace("site-packages/optax", "paper")) == ["api-removed"]
    assert causes("AttributeError: module 'mine' has no attribute 'New'") == ["unrecognised"]


def test_profile_lines_in_fixes_are_valid(write):
    fixes = [finding.fix for row in signatures() for finding in findings(row.example)] + [
        findings(f"No module named '{name}'")[0].fix for name in distributions.replacements()
    ]
    lines = {line for fix in fixes for line in re.findall(r"`([a-z_]+: [^`]+)`", fix)}
    for line in lines:
        load_profile(
            str(write("p.yaml", line if line.startswith("framework") else f"framework: jax\n{line}"))
        )
    assert len(lines) > 30


@pytest.mark.parametrize(
    ("log", "outcome", "expected"),
    [
        ("", "unknown", ["unrecognised"]),
        ("step 1, loss 0.3\n", "unknown", ["unrecognised"]),
        ("TF-TRT Warning: Could not find TensorRT\n", "ok", []),
        ("TF-TRT Warning: Could not find TensorRT\nWeirdError: what\n", "unknown", ["unrecognised"]),
        (
            f"TF-TRT Warning: Could not find TensorRT\n{OWN_FRAME}NameError: name 'x' is not defined",
            "warning",
            ["not-environment"],
        ),
        (
            "device-side assert triggered\nCUBLAS_STATUS_NOT_INITIALIZED",
            "warning",
            ["not-environment", "out-of-memory"],
        ),
        (f"{WITHOUT_CUDNN}IndexError: list index out of range", "fail", ["library-missing"]),
    ],
)
def test_verdicts(log, outcome, expected):
    assert (verdict(findings(log)), causes(log)) == (outcome, expected)


@pytest.mark.parametrize(
    "line",
    [
        "Unable to initialize backend 'rocm': module 'jaxlib.xla_extension' has no attribute 'GpuAllocatorConfig'",
        "NCCL INFO Plugin load (libnccl-net.so) returned 2 : libnccl-net.so: cannot open shared object file",
        "ran out of memory trying to allocate 2GiB. The caller indicates that this is not a failure",
        "Some optimizations will not be enabled. Error caught was: No module named 'triton'",
        LOADER.format("libcudart.so.11.0") + "I Ignore above cudart dlerror if you do not have a GPU set up",
    ],
)
def test_what_healthy_runs_print_is_no_error_and_hides_no_bug(line):
    assert verdict(findings(line)) != "fail"
    assert causes(f"{line}\n{OWN_FRAME}KeyError: 'label'")[0] == "not-environment"


def test_a_message_is_found_across_the_edge_of_a_piece():
    line = LOADER.format("libcublas.so.11")
    for before in range(reader.PIECE_BYTES - len(line), reader.PIECE_BYTES + 1, 7):
        assert summaries("." * (before - 1) + "\n" + line + "." * 50) == summaries(line)


def test_a_wrapped_message_is_found_among_many_lines_that_are_alike():
    steps = "".join(f"step {step} loss 0.{step}\n" for step in range(40_000))
    log = steps + SMI + "torch==2.11.0\n" + steps + textwrap.fill(NO_KERNEL, 20) + "\n" + steps
    assert causes(log) == ["gpu-too-old"]


def test_memory_does_not_grow_with_the_log(tmp_path):
    with (tmp_path / "log").open("w") as file:
        for step in range(200):
            file.write(f"No module named 'm{step}'\n" + "step 1, loss 0.3 " * 6000)
    findings(NO_KERNEL)
    tracemalloc.start()
    with (tmp_path / "log").open("rb") as file:
        results = explain(file, KnownFacts()).findings
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(results) == 40
    assert peak < (tmp_path / "log").stat().st_size / 2


def test_no_pattern_repeats_without_a_bound():
    for phrase in (Phrase(template) for row in signatures() for template in row.match):
        assert not re.search(r"[*+]|,\}", re.sub(r"\\.|\[.*?\]", "", phrase.pattern.pattern)), phrase


def test_a_file_that_cannot_be_read_is_named(envbuild):
    assert "absent.log" in envbuild("explain", "absent.log", status=2).err


def test_a_consequence_keeps_its_message_and_loses_its_guesses():
    symptom = "CUBLAS_STATUS_EXECUTION_FAILED"
    (signature,) = (row for row in signatures() if symptom in row.match)
    (alone,) = findings(symptom)
    _, consequence = findings(f"CUDA out of memory\n{symptom}")
    assert alone.message == f"{signature.says} {signature.detail}"
    assert (consequence.severity, consequence.fix) == ("info", "")
    assert consequence.message.startswith(signature.says)
    assert signature.detail not in consequence.message


@pytest.mark.parametrize(
    ("log", "name", "package"),
    [
        ("AttributeError: `np.NaN` was removed in the NumPy 2.0 release.", "numpy.NaN", "numpy"),
        ("module 'torch' has no attribute 'compile'", "torch.compile", "torch"),
        ("cannot import name 'unheard_of' from 'sklearn.utils'", "sklearn.utils.unheard_of", "scikit-learn"),
        ("module 'collections' has no attribute 'Mapping'", "collections.Mapping", "python"),
        ("'DataFrame' object has no attribute 'append'", "DataFrame.append", "pandas"),
        (
            "Trainer.__init__() got an unexpected keyword argument 'gpus'",
            "Trainer.__init__(gpus=)",
            "pytorch-lightning",
        ),
        ("No module named 'cv2'", "cv2", "opencv-python"),
        ("No module named 'mmcv._ext'", "mmcv._ext", "mmcv"),
        ("No matching distribution found for Jax[cuda]==0.1.2", "jax", "jax"),
        ("ERROR: lab-1.2-cp37-none-any.whl is not a supported wheel on this platform", "lab", "lab"),
        ("ImportError: Training requires `accelerate>=0.21.0`.", "", "accelerate"),
        ("ImportError: libcublas.so.11: cannot open shared object file", "libcublas.so", ""),
    ],
)
def test_a_finding_names_what_is_missing_without_a_version(log, name, package):
    finding = findings(log)[0]
    assert (finding.name, finding.package) == (name, package)


def test_every_cause_has_a_meaning():
    assert sorted(meanings()) == sorted(get_args(Cause))
    assert all(entry.meaning.endswith(".") and entry.advice.endswith(".") for entry in meanings().values())


def test_a_cause_is_explained_unless_a_file_has_its_name(envbuild, write):
    entry = meanings()["driver-too-old"]
    printed = envbuild("explain", "driver-too-old").out
    assert entry.meaning in printed
    assert entry.advice in printed
    assert envbuild("explain", "driver-too-old", "--json").json == {
        "cause": "driver-too-old",
        **asdict(entry),
    }
    log = write("driver-too-old", "CUDA out of memory")
    ran = envbuild("explain", log.name, "--json", cwd=log.parent, status=1)
    assert ran.json["findings"][0]["cause"] == "out-of-memory"


def test_a_misspelt_cause_gets_a_suggestion(envbuild):
    assert "driver-too-old" in envbuild("explain", "driver-to-old", status=2).err
