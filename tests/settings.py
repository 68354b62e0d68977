"""The production settings, on a temporary home. `python -m tests.on_postgresql` swaps the database."""

import atexit
import os
import shutil
import tempfile

os.environ["EVALSITE_HOME"] = tempfile.mkdtemp(prefix="evalsite-tests-")
atexit.register(shutil.rmtree, os.environ["EVALSITE_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "EVALSITE_URL", "EVALSITE_FETCH_ALLOW"):
    os.environ.pop(name, None)
if url := os.environ.get("EVALSITE_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

from evalsite.settings import *  # noqa: E402, F403
from evalsite.settings import DATABASES, HOME  # noqa: E402

if not url:
    # A file, as in production: threads and locks behave differently on a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
