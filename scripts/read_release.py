"""Prints the catalog rows that can be read from a release's wheels: read_release.py WHEEL...

Nothing in a wheel is executed. docs/development.md says how to go on.
"""

import datetime
import fnmatch
import re
import sys
import zipfile
from collections import Counter
from email.parser import BytesParser
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

from envbuild import catalog
from envbuild.checks.audit.evidence import Library
from envbuild.checks.audit.kernels import target
from envbuild.checks.audit.path import read_wheel
from envbuild.core.errors import EnvbuildError

# The frameworks record in these files which CUDA they were built with.
_BUILT_WITH = (
    ("torch/version.py", r"cuda\b.*= '(\d+\.\d+)'"),
    ("*/cuda_config.h", r'TF_CUDA_VERSION "(\d+\.\d+)'),
    ("*/platform/build_info.py", r"'cuda_version', '(\d+\.\d+)"),
)


def architectures(libraries: tuple[Library, ...]) -> dict[str, list[int]]:
    """Return the most common set of targets in the core libraries. Vendored code has targets of its own."""
    core = [name for layout in catalog.libraries().frameworks.values() for name in layout.core]
    counts: Counter[frozenset[str]] = Counter()
    for library in libraries:
        if any(fnmatch.fnmatchcase(library.file_name, name) for name in core):
            for code in library.code:
                counts[frozenset(code.targets)] += code.count * (code.section == ".nv_fatbin")
    targets = [target(text) for common, _ in (+counts).most_common(1) for text in common]
    if not targets:
        return {}
    return {
        key: sorted({entry.sm for entry in targets if bool(entry.ptx) == (key == "ptx")})
        for key in ("sm", "ptx")
    }


def rows(wheel: Path) -> dict[str, object]:
    libraries = read_wheel(wheel).libraries
    name, version, _, tags = parse_wheel_filename(wheel.name)
    pythons = sorted({f"3.{tag.interpreter[3:]}" for tag in tags if tag.interpreter.startswith("cp3")})
    build: dict[str, object] = {"first": version.public, "last": version.public}
    with zipfile.ZipFile(wheel) as archive:
        (metadata,) = map(archive.getinfo, fnmatch.filter(archive.namelist(), "*.dist-info/METADATA"))
        needs = BytesParser().parsebytes(archive.read(metadata)).get_all("Requires-Dist", [])
        for pattern, statement in _BUILT_WITH:
            for member in fnmatch.filter(archive.namelist(), pattern):
                if match := re.search(statement, archive.read(member).decode()):
                    build["cuda"] = match[1]
    for need in map(Requirement, needs):
        if need.name.startswith("nvidia-cudnn"):
            floors = (clause.version for clause in need.specifier if clause.operator in ("==", ">=", "~="))
            build["cudnn"] = next(floors, "")
    return {
        "package": str(name),
        "release": {
            "version": version.public,
            "date": datetime.date(*metadata.date_time[:3]),
            "python": pythons * 2,
        },
        "build": build | architectures(libraries),
        "needs": [need for need in needs if "extra ==" not in need or "nvidia" in need],
    }


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    try:
        releases = [rows(Path(argument)) for argument in sys.argv[1:]]
    except (EnvbuildError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    print(yaml.safe_dump(releases, sort_keys=False, default_flow_style=None, width=110), end="")
