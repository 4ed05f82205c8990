"""Recognises a rehearsal that failed for lack of something that only the user has, and says what to pass.

None of these failures is the environment's fault, so each is a warning and has no remedy.
"""

import posixpath
import re

from envbuild.checks.rehearsal.failure import Failure, in_workspace
from envbuild.checks.rehearsal.hidden_code import holds_code
from envbuild.core.findings import Finding
from envbuild.explain.situation import KnownFacts
from envbuild.probe.rehearsal.events import Settings
from envbuild.probe.rehearsal.record import Record

_PASS_COMMAND = "Pass the whole command after `--`, or put it in the profile's `command`."
# argparse, absl, click, Hydra, Fire, tyro and dataclasses.
_REQUIRED_ARGUMENTS = re.compile(
    r"the following arguments are required: (.+)|[Ff]lag (--\S+) must (?:have a value|be specified)"
    r"|one of the arguments (.+) is required|Missing (?:option|argument) ['\"](\S+)['\"]"
    r"|Missing mandatory value: (\S+)|You must specify '(\S+)'|no value for the required argument: (\S+)"
    r"|Required options.*?(--[\w.-]+)",
)
_NONE_AS_PATH = re.compile(
    r"(?:PathLike|path should be string)[^\n]*NoneType|'NoneType' and 'str'|not \"NoneType\""
)
_NETWORK = re.compile(
    r"name resolution|Name or service not known|Network is unreachable|URLError|ConnectionError|gaierror"
    r"|couldn't connect to|LocalEntryNotFoundError|[Oo]ffline ?[Mm]ode|outgoing traffic has been disabled"
    r"|Could not resolve host|Couldn't (?:reach|resolve host)|unable to resolve host|URL fetch failure"
)
_NEEDS_GPU = re.compile(
    r"no NVIDIA driver|not compiled with CUDA|CUDA driver|No CUDA GPUs|CUDA (?:is )?(?:not |un)available|libcuda\.so"
    r"|must be (?:a |on )?(?:CUDA|GPU)|is_cuda|[Nn]ot implemented on the CPU|from the 'CPU' backend|NVML|nvidia-smi"
    r"|not implemented for '(?:Half|BFloat16)'|\b(?:Half|BFloat16)\b.*\b[Ff]loat\b|\b[Ff]loat\b.*(?:Half|BFloat16)"
    r"|(?i:gloo.*(?:not |un)support|(?:not? |un)support.*gloo)|NCCL"
    r"|(?i:requires? (?:a |an )?(?:CUDA|GPU)|no GPU|only (?:\w+ ){1,4}(?:CUDA|GPU))|active drivers"
    r"|only supports? (?:the )?NHWC|NHWC tensor format|No OpKernel was registered|Cannot assign a device"
)
_ASKS_ABOUT_THE_GPU = re.compile(r"(?i)cuda(?!\()|gpu|\.device\b")
# A name that a release lacks may mention CUDA or the network too, and would be missing in any run.
_ABOUT_NAMES = re.compile(
    r"(?:Attribute|Type|ModuleNotFound|Name|UnboundLocal|Syntax)Error|ImportError: (?:cannot import|.*undefined symbol)"
)
_MISSING_PATH = re.compile(
    r"name = '([^']+)', errno = 2|No such file or directory: b?'([^']+)'|(\S+); No such file or directory"
    r"|(?:File b?'?|OSError: |FileNotFoundError: )([^\s']+)'? (?:not found|does not exist)"
    r"|(?:class folder in|No such file:|Unable to find|subfolders of:) '?([^\s']+?)['.]?$",
    re.MULTILINE,
)
_FINDS_NO_DATA = re.compile(
    r"(?i)FileNotFoundError|NotFoundError|not found|not exist|no such|not a (?:valid )?(?:directory|file)"
    r"|num_samples=0|found (?:0|no) |no (?:\w+ )?(?:data|files|images)|(?:is|be) empty|cannot find|can't find"
)
_ABOUT_FILES = re.compile(r"(?i)data|file|dir|path|folder|image|sample|found (?:0|no) |/")
# What code raises when a list of files is empty.
_OF_AN_EMPTY_LIST = re.compile(
    r"index out of range|size 0|ZeroDivisionError|StopIteration|[Ee]mpty|at least one|No objects to|_samples=0|got 0"
    r"|larger than population|low >= high|^AssertionError$"
)
# Code looks for these to resume a run, and expects that there may be none.
_EARLIER_RUNS = re.compile(r"(?i)ckpt|checkpoint|snapshot|\.pth?$|/(?:runs?|logs?|outputs?|results?)/")
_WRITES = re.compile(r"Parent directory|(?:Unable|Failed) to (?:synchronously )?create|' -> '")
_OF_THE_SYSTEM = re.compile(r"/site-packages/|^/(?:usr|proc|sys|dev|opt/python)/|\.so(?:\.\d+)*$")


def need_behind(failure: Failure, record: Record, settings: Settings, facts: KnownFacts) -> Finding | None:
    return (
        _arguments(failure, record)
        or _gpu(failure, settings)
        or _download(failure, record, settings)
        or _data(failure, record, facts)
        or _read_only(failure)
    )


def _arguments(failure: Failure, record: Record) -> Finding | None:
    code = failure.users_frames[-1].code if failure.users_frames else ""
    if match := _REQUIRED_ARGUMENTS.search(failure.text):
        names = next(filter(None, match.groups()))
        message = f"The command needs more arguments: {names}."
        return Finding("arguments-missing", "warning", message, _PASS_COMMAND, name=names)
    if failure.exception == "EOFError" and "input(" in code:
        message = (
            f"The code asks a question on standard input, which a rehearsal leaves unanswered: `{code}`."
        )
        fix = "Pass the argument that avoids the question, or remove the output folder of an earlier run."
        return Finding("arguments-missing", "warning", message, fix)
    if failure.exception == "IndexError" and "argv[" in code:
        message = f"The command needs more arguments: `{code}`."
        return Finding("arguments-missing", "warning", message, _PASS_COMMAND)
    if record.unset_options and not record.steps and _NONE_AS_PATH.search(failure.text):
        names = ", ".join(record.unset_options)
        message = f"The code used None as a path, in `{code}`. These options have no value: {names}."
        return Finding("arguments-missing", "warning", message, _PASS_COMMAND, name=names)
    return None


def _gpu(failure: Failure, settings: Settings) -> Finding | None:
    code = failure.frames[-1].code if failure.frames else ""
    is_refusal = failure.exception == "AssertionError" and _ASKS_ABOUT_THE_GPU.search(code)
    is_about_names = failure.exception == "KeyError" or _ABOUT_NAMES.match(failure.text)
    if not settings.redirects or is_about_names or not (is_refusal or _NEEDS_GPU.search(failure.reason)):
        return None
    message = f"The code reached something that the CPU cannot run: {failure.summary}."
    fix = (
        "Run `envbuild rehearse` on the GPU machine, or pass arguments that avoid it, such as full precision."
    )
    return Finding("gpu-needed", "warning", message, fix)


def _download(failure: Failure, record: Record, settings: Settings) -> Finding | None:
    # The cause may be an earlier exception in the chain. Indented lines are code.
    messages = re.sub(r"(?m)^ .*", "", failure.log) if failure.exception else failure.reason
    # torchvision prints the network's error, and raises one of its own.
    has_tried = record.hosts and re.search(
        r"(?i)(?:error|failed|unable|not)\W+(?:\w+ )?download", failure.reason
    )
    if (
        not settings.is_offline
        or _ABOUT_NAMES.match(failure.text)
        or not (has_tried or _NETWORK.search(messages))
    ):
        return None
    host = record.hosts[-1] if record.hosts else ""
    message = (
        f"The code needs the network{host and f', for {host}'}, and a rehearsal has none: {failure.summary}."
    )
    fix = "Pass `--network host` to allow it, or download the files first and pass them with --mount."
    return Finding("download-needed", "warning", message, fix, name=host)


def _data(failure: Failure, record: Record, facts: KnownFacts) -> Finding | None:
    named = next((next(filter(None, match.groups())) for match in _MISSING_PATH.finditer(failure.reason)), "")
    code = failure.users_frames[-1].code if failure.users_frames else ""
    is_output = (
        named in record.without_folder
        or _WRITES.search(failure.text)
        or re.search(r"\.(?:remove|unlink)\(", code)
    )
    is_program = "subprocess.py" in failure.log
    is_library = (
        code.startswith(("import ", "from "))
        or _OF_THE_SYSTEM.search(named)
        or "shared object" in failure.text
    )
    if (
        is_output
        or is_program
        or is_library
        or failure.exception == "ImportError"
        or _ABOUT_NAMES.match(failure.text)
    ):
        return None
    is_test = failure.exception == "AssertionError" and re.search(r"exists|is_?dir|is_?file", code)
    says_so = is_test or (_FINDS_NO_DATA.search(failure.reason) and _ABOUT_FILES.search(failure.reason))
    patterns = [
        pattern for pattern in record.missed_patterns if "glob(" in code or not _EARLIER_RUNS.search(pattern)
    ]
    is_empty = _OF_AN_EMPTY_LIST.search(failure.reason.strip()) or code.startswith("assert len(")
    if named:
        path = posixpath.normpath(posixpath.join(record.folder, named))
    elif record.steps:
        return None
    elif patterns and (says_so or is_empty):
        path = patterns[-1]
    elif says_so and record.missed_paths:
        path = record.missed_paths[-1]
    elif "num_samples=0" in failure.text:
        fix = (
            "Pass the data with `--mount HOST_PATH:CONTAINER_PATH`, at the path where the code looks for it."
        )
        return Finding("data-missing", "warning", "The data set is empty.", fix)
    else:
        return None
    path = in_workspace(path)
    fix = f"Pass it with `--mount HOST_PATH:{_mount_point(path, facts)}`, or put it there."
    return Finding(
        "data-missing", "warning", f"The code looked for {path}, which does not exist.", fix, name=path
    )


def _mount_point(path: str, facts: KnownFacts) -> str:
    """Return the folder to mount for a missing file, folder or pattern. A file beside code is mounted alone."""
    plain = re.split(r"/[^/]*[*?[]", path)[0]
    folder = posixpath.dirname(plain)
    is_file = plain == path and "." in posixpath.basename(plain)
    would_hide = folder in ("/", "/workspace", "/src") or holds_code(folder, facts.own_modules)
    return folder if is_file and not would_hide else plain


def _read_only(failure: Failure) -> Finding | None:
    if "Read-only file system" not in failure.text:
        return None
    message = f"The code tried to write where the container has no writable folder: {failure.summary}."
    fix = (
        "Mount a folder there with --mount, or send the output to a new folder. "
        "A rehearsal keeps the large files of your folders read-only for compiled libraries."
    )
    return Finding("data-missing", "warning", message, fix)
