import os
import shutil
import signal
import sqlite3
from collections import Counter
from contextlib import closing

import psycopg2
import redis

from tests.cast import picture
from tests.installation import wait_until
from tests.judging.capturing.echoing_host import EchoingHost

QUERIES = [f"query {number}" for number in range(40)]
SERVICES = ("commons", "openverse")
SET_UP = """
from judging.capturing.connections import connect
from judging.capturing.runs import start_run
from judging.scales import parse_scale
from judging.studies import create_study
study = create_study(slug="study", scale=parse_scale("binary"))
for text in {queries}:
    study.queries.create(text=text)
for name in {services}:
    connect(study, name=name, adapter=name, values={{"address": "{address}"}}, by=None)
start_run(study, by=None)
"""


def test_a_run_leaves_room_for_pictures_and_ends_once_after_its_worker_is_killed(either_installation):
    installation, given = either_installation, either_installation.environment

    def sql(statement):
        if "DATABASE_URL" in given:
            database = psycopg2.connect(given["DATABASE_URL"])
        else:
            database = sqlite3.connect(installation.home / "evalsite.sqlite3", timeout=30)
        with closing(database), database:
            cursor = database.cursor()
            cursor.execute(statement)
            return cursor.description and cursor.fetchall()

    with EchoingHost(picture, results=1) as host:
        host.held = {QUERIES[20]}
        installation.run("studies")
        installation.run("shell", "-c", SET_UP.format(queries=QUERIES, services=SERVICES, address=host.base))
        worker = installation.spawn("worker", "--processes", 1)
        # Its one process fetches these while the run waits for an answer.
        wait_until(
            lambda: sql("SELECT count(*) FROM judging_document WHERE status = 'ok'") == [(40,)],
            what="the pictures of the first half",
        )
        assert len(host.searches) == 42
        os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()
        if "REDIS_URL" in given:
            redis.Redis.from_url(given["REDIS_URL"]).flushall()
        else:
            shutil.rmtree(installation.home / "queue")
        host.release.set()
        sql("UPDATE judging_run SET leased_until = created_at")  # spares the wait for the lease to run out

        installation.spawn("worker", "--processes", 2)
        wait_until(lambda: sql("SELECT id FROM judging_run WHERE ended_at IS NOT NULL"), what="the rest")
    once = Counter((service, query) for service in SERVICES for query in QUERIES)
    assert Counter(host.searches) == once + Counter((service, QUERIES[20]) for service in SERVICES)
    stored = sql(
        "SELECT engine.name, query.text FROM judging_capture "
        "JOIN judging_engine engine ON engine.id = engine_id "
        "JOIN judging_query query ON query.id = query_id WHERE length = 1"
    )
    assert Counter(stored) == once
    assert "Traceback" not in installation.log()
