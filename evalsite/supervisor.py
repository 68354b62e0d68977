"""`evalsite serve`: a web server and a worker, each restarted if it dies."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection

from engines.refusal import Refusal

LIFELINE = "EVALSITE_LIFELINE"
GRACE = 5  # seconds


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "there is no such host"
        raise Refusal(f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host.") from None


def hold_lifeline() -> None:
    """In a supervised child: end at once when the supervisor does, however it went."""

    def wait() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop(LIFELINE, None):
        threading.Thread(target=wait, daemon=True).start()


class Child:
    def __init__(self, arguments: list[str], environment: dict[str, str], *fds: int) -> None:
        self.arguments, self.environment, self.fds = arguments, environment, fds
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            # -P keeps a folder of the user's called `engines` or `analytics` from shadowing ours.
            [sys.executable, "-P", "-m", "evalsite", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            pass_fds=self.fds,
            process_group=0,  # not a session, which Linux would give its own share of the processor
            env={**os.environ, **self.environment, LIFELINE: "1"},
        )

    def revive(self) -> None:
        if self.process.poll() is not None:
            print(f"The {self.arguments[0]} process stopped; starting it again.", file=sys.stderr)
            self.kill()
            self.start()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


def supervise(
    listener: socket.socket, *, worker: bool, environment: dict[str, str], on_ready: Callable[[], None]
) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or some terminals would stop a child that writes to them
    web = Child(["web", str(listener.fileno())], environment, listener.fileno())
    children = [web, Child(["worker"], environment)] if worker else [web]
    try:
        while not _answers(listener):
            if web.process.poll() is not None:
                raise Refusal("The web server could not start; its message is above.")
        on_ready()
        while True:
            time.sleep(1)
            for child in children:
                child.revive()
    except KeyboardInterrupt:
        web.process.terminate()
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            web.process.wait(GRACE)
    finally:
        # A worker needs no warning: its leases run out, and the work is found again.
        for child in children:
            child.kill()


def _answers(listener: socket.socket) -> bool:
    host, port = listener.getsockname()[:2]
    connection = HTTPConnection({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port, timeout=1)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()
        time.sleep(0.05)
