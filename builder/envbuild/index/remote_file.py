"""Reads a file on a web server in ranges, so that one module of a large wheel costs only kilobytes."""

import io
from typing import Any

import requests


class RemoteFile(io.RawIOBase):
    def __init__(self, session: requests.Session, url: str) -> None:
        self._session = session
        self._url = url
        self._position = 0
        first = self._get(0, 1)
        is_part = first.status_code == requests.codes.partial_content
        # A server that does not support ranges has sent the complete file.
        self._content = None if is_part else first.content
        self._size = int(first.headers["Content-Range"].partition("/")[2]) if is_part else len(first.content)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        if origins[whence] + offset < 0:
            raise OSError("cannot seek before the start of the file")
        self._position = origins[whence] + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        start = self._position
        end = min(start + len(buffer), self._size)
        if start >= end:
            return 0
        data = self._get(start, end).content if self._content is None else self._content[start:end]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _get(self, start: int, end: int) -> requests.Response:
        headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        response = self._session.get(self._url, headers=headers)
        response.raise_for_status()
        return response
