"""Getting an installation ready for any command."""

import fcntl
import os

import django

MIGRATION_LOCK = 0x6576616C  # any number, as long as every host uses the same


def load_django() -> None:
    # Not a default: a variable left over from another Django project must not steer this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"
    django.setup()


def start() -> None:
    """Load Django, and create or upgrade the database."""
    load_django()
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    def outdated() -> bool:
        executor = MigrationExecutor(connection)
        return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))

    with (settings.HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if outdated():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            call_command("migrate", verbosity=0, skip_checks=True)
            connection.close()
