"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2
import pytest
import redis

from tests.installation import free_port, wait_until


def program(*names):
    """Without it the test is skipped, except in CI, where a skip would hide an untested promise."""
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{names[0]} is not installed")


class Postgres:
    def __init__(self, port):
        self.port = port

    def url(self, database="postgres"):
        return f"postgres://evalsite@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"study_{uuid.uuid4().hex}"
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return self.url(name)


@contextmanager
def postgres_server():
    programs = Path(program("initdb")).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="evalsite-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [programs / name, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        server = Postgres(free_port())
        run("initdb", "-U", "evalsite", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {server.port} -k {folder} -c listen_addresses=127.0.0.1"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield server
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


@contextmanager
def redis_server():
    port = free_port()
    command = [
        program("redis-server", "valkey-server"),
        "--port",
        str(port),
        "--bind",
        "127.0.0.1",
        "--save",
        "",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir()) as server:

        def answers():
            try:
                return redis.Redis("127.0.0.1", port).ping()
            except redis.ConnectionError:
                return False

        try:
            wait_until(answers, what="Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()
