"""Starts one contender at a time, with what it needs around it."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

import psycopg2

from benchmarks.fetch_photos import Photos
from benchmarks.fetch_server import serving
from benchmarks.judging.contender import Contender, Void
from benchmarks.judging.evalsite_server import evalsite
from benchmarks.judging.label_studio_server import label_studio
from benchmarks.judging.material import thumbnails
from tests.services import Postgres, postgres_server, redis_server


class Stage(ExitStack):
    def __init__(self, photos: Photos) -> None:
        super().__init__()
        self.photos = photos

    @contextmanager
    def evalsite_on_sqlite(self) -> Iterator[Contender]:
        with serving(self.photos, hosts=1, latency=0) as urls, evalsite(urls) as server:
            yield server

    @contextmanager
    def evalsite_on_postgresql(self) -> Iterator[Contender]:
        with (
            serving(self.photos, hosts=1, latency=0) as urls,
            redis_server() as redis_url,
            self._database() as database_url,
            evalsite(urls, DATABASE_URL=database_url, REDIS_URL=redis_url) as server,
        ):
            yield server

    @contextmanager
    def label_studio(self, venv: Path, worker_class: str) -> Iterator[Contender]:
        with (
            tempfile.TemporaryDirectory() as folder,
            serving(thumbnails(self.photos, Path(folder)), hosts=1, latency=0) as urls,
            self._database() as database_url,
            label_studio(venv, worker_class, database_url, urls) as server,
        ):
            yield server

    @cached_property
    def _postgres(self) -> Postgres:
        return self.enter_context(postgres_server())

    @contextmanager
    def _database(self) -> Iterator[str]:
        url = self._postgres.new_database()
        with closing(psycopg2.connect(self._postgres.url())) as connection, connection.cursor() as cursor:
            connection.autocommit = True
            cursor.execute("SELECT current_setting('fsync'), current_setting('synchronous_commit')")
            if cursor.fetchone() != ("on", "on"):
                raise Void("PostgreSQL has fsync or synchronous_commit off")
            yield url
            # Or it would be vacuumed during the next contender's turn.
            cursor.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
