"""One question to a local engine, for when importing the SDK would take longer than all the rest."""

import json
import socket


def image_id(socket_path: str, reference: str) -> str | None:
    """None where the engine lacks the image. Raises OSError or ValueError."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(5)
        connection.connect(socket_path)
        # With HTTP/1.0 the answer is not chunked, and ends with the connection.
        connection.sendall(f"GET /images/{reference}/json HTTP/1.0\r\nHost: docker\r\n\r\n".encode())
        with connection.makefile("rb") as answer:
            found: str | None = json.loads(answer.read().partition(b"\r\n\r\n")[2]).get("Id")
    return found
