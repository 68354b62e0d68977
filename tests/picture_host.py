"""A web server on loopback that plays the hosts of pictures."""

import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class PictureHost:
    """`files` maps a path to its bytes, or to a function from the request to (status, bytes, headers)."""

    def __init__(self, files=None, address="127.0.0.1"):
        self.files = files or {}
        self.requests = Counter()
        host = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                name = self.path.lstrip("/")
                host.requests[name] += 1
                answer = host.files.get(name)
                status, body, headers = (
                    answer(self) if callable(answer) else (200 if answer else 404, answer or b"", {})
                )
                self.send_response(status)
                for header, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(header, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

            def handle_error(self, request, client_address):
                pass  # a fetcher that is killed hangs up

        self.server = Server((address, 0), Handler)
        self.base = f"http://{address}:{self.server.server_port}"

    def url(self, name):
        return f"{self.base}/{name}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()
