"""Runs the tests that use the database in their own process again, on a throwaway PostgreSQL."""

import os
import subprocess
import sys

import pytest

from tests.services import postgres_server

if __name__ == "__main__":
    try:
        with postgres_server() as server:
            environment = os.environ | {"EVALSITE_TEST_DATABASE_URL": server.url()}
            command = [sys.executable, "-m", "pytest", "-q", "-m", "django_db", *sys.argv[1:]]
            sys.exit(subprocess.run(command, env=environment).returncode)
    except pytest.skip.Exception as reason:
        print(f"SKIPPED all tests on PostgreSQL: {reason}")
