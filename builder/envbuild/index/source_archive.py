"""Converts an sdist to the layout of a wheel, for packages such as old JAX and Gym that have no wheels."""

import io
import re
import tarfile
import zipfile
from typing import IO

# An archive that unpacks to more than this holds data or compiled code, and is not worth the wait.
MAX_BYTES = 2**28
_SOURCE = re.compile(r"[^/]+/(?:src/)?(.+\.pyi?)")


def as_wheel(file: IO[bytes]) -> zipfile.ZipFile:
    """Return the Python files of a .tar.gz as a zip in memory. Raise ValueError if it is damaged or too large."""
    packed = io.BytesIO()
    try:
        with tarfile.open(fileobj=file, mode="r|gz") as archive, zipfile.ZipFile(packed, "w") as wheel:
            for member in archive:
                if member.offset_data + member.size > MAX_BYTES:
                    raise ValueError("the source distribution is too large")
                source = _SOURCE.fullmatch(member.name) if member.isfile() else None
                if source and (content := archive.extractfile(member)):
                    wheel.writestr(source[1], content.read())
    except tarfile.TarError as error:
        raise ValueError(str(error)) from error
    return zipfile.ZipFile(packed)
