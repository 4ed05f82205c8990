"""Makes a patch for the line that uses a removed name or keyword, if the catalog gives a replacement."""

import ast
import builtins
import contextlib
import re
from dataclasses import replace
from pathlib import Path

from envbuild.apis import Api
from envbuild.catalog import distributions
from envbuild.catalog.package_schema import Rename
from envbuild.core.remedies import Patch
from envbuild.explain.frames import Frame
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation
from envbuild.index.outline import parse_quietly
from envbuild.machine.files import MAX_TEXT_BYTES

SOURCE_FOLDER = "/src/"


def patch_for(api: Api, frame: Frame | None, hit: Hit, situation: Situation) -> Patch | None:
    """Return a patch for the frame's line. It is made from the file if that can be read, or else from the log."""
    if frame is None or not re.fullmatch(r"[\w.]+", api.replacement) or not _is_patchable(frame):
        return None
    package, file, text = _file_of(frame, situation)
    span = _find_line(text, frame) if text else None
    if text and situation.facts.read_file and span is None:
        # The image's file does not have that line, so no patch of it would apply.
        return None
    code = text[slice(*span)] if text and span else hit.as_written(frame.code)
    changed = _rewritten(code, api)
    if changed is None:
        return None
    patch = Patch(changed, file=file, replace=code, package=package)
    if text is None or span is None:
        return patch
    repeats = [line.strip() for line in text.split("\n") if code in line]
    if all(_rewritten(line, api) == line.replace(code, changed) for line in repeats):
        # Patch every occurrence, since each would fail in turn and cost another build.
        return replace(patch, count=text.count(code))
    before, after = unique_context(text, *span)
    return replace(patch, value=before + changed + after, replace=before + code + after)


def keyword_patch(rename: Rename, frame: Frame | None, hit: Hit, situation: Situation) -> Patch | None:
    """Return a patch that renames a keyword in the frame's call, which may run over several lines."""
    if frame is None or not _is_patchable(frame):
        return None
    package, file, text = _file_of(frame, situation)
    written = re.compile(rf"(?<![\w.]){rename.old}(?= ?=(?!=))")
    if text is None:
        code = hit.as_written(frame.code)
        is_in_call = any(written.search(code.partition(f"{name}(")[2]) for name in rename.callees)
        changed, count = written.subn(rename.new, code)
        return Patch(changed, file=file, replace=code, package=package) if is_in_call and count == 1 else None
    lines = text.split("\n")
    numbers = _lines_with_keyword(text, rename)
    number = next((number for number, call in numbers.items() if frame.line in call), None)
    if number is None or len(written.findall(lines[number - 1])) != 1:
        return None
    code = lines[number - 1].strip()
    patch = Patch(written.sub(rename.new, code), file=file, replace=code, package=package)
    if all(other in numbers for other, line in enumerate(lines, 1) if code in line):
        return replace(patch, count=text.count(code))
    start = text.index(code, sum(len(line) + 1 for line in lines[: number - 1]))
    before, after = unique_context(text, start, start + len(code))
    return replace(patch, value=before + patch.value + after, replace=before + code + after)


def _lines_with_keyword(text: str, rename: Rename) -> dict[int, range]:
    """Map each line that passes the old keyword to one of the callees, to the lines of that call."""
    module = parse_quietly(text)
    return {
        keyword.lineno: range(node.lineno, (node.end_lineno or node.lineno) + 1)
        for node in (ast.walk(module) if module else ())
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in rename.callees
        for keyword in node.keywords
        if keyword.arg == rename.old
    }


def _is_patchable(frame: Frame) -> bool:
    is_placed = (
        frame.package or frame.path.startswith(SOURCE_FOLDER) or re.fullmatch(r"\w[\w./-]*\.py", frame.path)
    )
    return bool(is_placed and frame.code) and ".." not in frame.path


def _file_of(frame: Frame, situation: Situation) -> tuple[str | None, str, str | None]:
    """Return the frame's package and file as a patch names them, and the file's text if it can be read."""
    # The build checks that the package is installed, so a wrong guess installs nothing.
    package = distributions.likely_provider(frame.package) if frame.package else None
    file = frame.installed_path or frame.path.removeprefix(SOURCE_FOLDER)
    read_file = situation.facts.read_file
    return package, file, read_file(package, file) if read_file else _read_here(frame, file)


def _read_here(frame: Frame, file: str) -> str | None:
    """Return the file's text if the log is from this machine, or from the project in the working folder."""
    for path in map(Path, [frame.path] if frame.package else [frame.path, file]):
        with contextlib.suppress(OSError, ValueError):
            if path.suffix == ".py" and path.is_file() and path.stat().st_size <= MAX_TEXT_BYTES:
                return path.read_text("utf-8")
    return None


def _find_line(text: str, frame: Frame) -> tuple[int, int] | None:
    """Return the span of the frame's code in the file. Of several such lines, take the nearest to the frame's."""
    matching = []
    offset = 0
    for number, line in enumerate(text.split("\n"), 1):
        # A log may cut a line short, and it has lost its spacing.
        if " ".join(line.split()).startswith(frame.code):
            start = offset + len(line) - len(line.lstrip())
            matching.append((abs(number - (frame.line or 0)), start, start + len(line.strip())))
        offset += len(line) + 1
    return min(matching)[1:] if matching else None


def unique_context(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the text before and after a span with which it occurs only once, as a patch requires."""
    low = start
    high = end
    while not text.find(text[low:high]) == text.rfind(text[low:high]) == low:
        if low > 0:
            low = text.rfind("\n", 0, low - 1) + 1
        else:
            line_end = text.find("\n", high + 1)
            high = line_end if line_end >= 0 else len(text)
    return text[low:start], text[end:high]


def _rewritten(code: str, api: Api) -> str | None:
    old_module, _, old_name = api.name.rpartition(".")
    new_module, _, new_name = api.replacement.rpartition(".")
    if code.startswith(f"from {api.name} import "):
        # A module that moved within its package keeps its names. One that moved elsewhere may not.
        is_renamed = new_module.startswith(old_module)
        return code.replace(api.name, api.replacement, 1) if is_renamed else None
    is_only_import = code.partition("#")[0].split() == ["from", old_module, "import", old_name]
    if is_only_import and new_module and new_name == old_name:
        return code.replace(old_module, new_module, 1)
    used = re.search(rf"(?<![\w.])([\w.]+)\.{re.escape(old_name)}\b", code)
    if used is None or code.startswith(("from ", "import ")):
        return None
    if not new_module and hasattr(builtins, new_name):
        written = new_name
    elif api.replacement.startswith(f"{old_module}."):
        # The module keeps the name that the code has for it, such as np.
        written = used[1] + api.replacement.removeprefix(old_module)
    elif used[1] == old_module and new_module == old_module.partition(".")[0]:
        written = api.replacement
    else:
        return None
    return re.sub(rf"(?<![\w.]){re.escape(used[0])}\b", written, code)
