"""A source distribution, laid out as its wheel would be. Old releases of JAX and Gym have nothing else."""

import io
import re
import tarfile
import zipfile
from typing import IO

# Unpacked. An archive that is larger than this holds data or compiled code, and is not worth the wait.
MOST_BYTES = 2**28
_SOURCE = re.compile(r"[^/]+/(?:src/)?(.+\.pyi?)")


def as_wheel(file: IO[bytes]) -> zipfile.ZipFile:
    """The Python files of a .tar.gz, in memory. Raises ValueError if it is damaged or too large."""
    packed = io.BytesIO()
    try:
        with tarfile.open(fileobj=file, mode="r|gz") as archive, zipfile.ZipFile(packed, "w") as wheel:
            for member in archive:
                if member.offset_data + member.size > MOST_BYTES:
                    raise ValueError("the source distribution is too large")
                source = _SOURCE.fullmatch(member.name) if member.isfile() else None
                if source and (content := archive.extractfile(member)):
                    wheel.writestr(source[1], content.read())
    except tarfile.TarError as error:
        raise ValueError(str(error)) from error
    return zipfile.ZipFile(packed)
