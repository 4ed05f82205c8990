"""A mirror on loopback that sends every request on to the real registry."""

import contextlib
import http.server
import threading


@contextlib.contextmanager
def redirecting(prefix, target):
    """Yield the mirror's URL, which ends in `prefix`, and the paths below it that have been requested."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def log_message(self, *arguments):
            pass

        def do_GET(self):
            if not self.path.startswith(f"{prefix}/"):
                return self.send_error(403)
            asked.append(path := self.path.removeprefix(prefix))
            self.send_response(302)
            self.send_header("Location", target.rstrip("/") + path)
            self.send_header("Content-Length", "0")
            return self.end_headers()

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}", asked
        finally:
            server.shutdown()
