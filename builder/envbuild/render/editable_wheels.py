"""Writes the wheel of an editable package: its metadata, its entry points, and the folders that hold its code."""

import base64
import hashlib
import io
import zipfile
from pathlib import PurePosixPath

from envbuild.lock.model import Editable
from envbuild.render.context import Context


def import_folders(package: Editable) -> list[str]:
    return [str(PurePosixPath("/src", root)) for root in package.roots]


def add_editable_wheel(files: Context, package: Editable, folder: str) -> None:
    module = package.name.replace("-", "_")
    stem = f"{module}-{package.version}"
    sections = (
        "\n".join([f"[{group}]", *(f"{name} = {target}" for name, target in points.items()), ""])
        for group, points in package.entry_points.items()
    )
    members = {
        f"_editable_{module}.pth": "".join(f"{path}\n" for path in import_folders(package)),
        f"{stem}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {package.name}\nVersion: {package.version}\n",
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{stem}.dist-info/entry_points.txt": "\n".join(sections),
    }
    record = f"{stem}.dist-info/RECORD"
    members[record] = (
        "".join(_record_line(name, text.encode()) for name, text in members.items()) + f"{record},,\n"
    )
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in members.items():
            # A ZipInfo has a fixed date, so the engine's cache depends on the content alone.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, text)
    files.entries[f"{folder}/{stem}-py3-none-any.whl"] = wheel.getvalue()


def _record_line(name: str, data: bytes) -> str:
    sha256 = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={sha256},{len(data)}\n"
