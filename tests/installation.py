"""Evalsite as a user runs it: real commands, on a home folder of its own."""

import csv
import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request

SETTINGS = ("EVALSITE_URL", "EVALSITE_HOSTS", "DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return outcome


class Installation:
    def __init__(self, folder, command=(sys.executable, "-m", "evalsite"), **environment):
        self.folder = folder
        self.home = folder / "home"
        self.command = [*map(str, command)]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        own = {"EVALSITE_HOME": str(self.home), "EVALSITE_FETCH_ALLOW": "127.0.0.0/8"}
        self.environment = inherited | own | environment
        self.server = None
        self.owner_link = None
        self.background = []

    def attempt(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=300
        )

    def run(self, *arguments):
        """Standard output of a command that must succeed."""
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def spawn(self, *arguments):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        self.background.append(process)
        return process

    def write_csv(self, name, rows):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return self.folder / name

    def export(self, study, what):
        return list(csv.DictReader(io.StringIO(self.run("export", study, what))))

    def report(self, study, *options):
        return json.loads(self.run("report", study, "--format", "json", *options))

    def invite(self, study, name, *options):
        """A sign-in link. Call it after `serve`, which settles the address."""
        return self.run("invite", study, name, *options).strip()

    def serve(self, *options, command="serve"):
        self.server = self.spawn(command, "--port", self.port, "--no-browser", *options)
        self.owner_link = self.server.stdout.readline().strip()
        assert self.owner_link.startswith(self.url), self.log()
        return self

    def kill(self):
        """As a crash would."""
        self.server.kill()
        self.server.wait()
        wait_until(self._port_is_closed, what="the web server to end")

    def _port_is_closed(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) != 0

    def request(self, method, path, token=None, body=None):
        """The status and the bytes of the reply."""
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        data = None if body is None else json.dumps(body).encode()
        try:
            with urllib.request.urlopen(
                urllib.request.Request(self.url + path, data, headers, method=method)
            ) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()

    def log(self):
        return (self.folder / "log").read_text()

    def close(self):
        for process in self.background:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
