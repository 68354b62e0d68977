"""Label Studio on PostgreSQL under gunicorn, with nothing that calls home."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.judging.client import Client, cookies_from
from benchmarks.judging.contender import Void
from benchmarks.judging.label_studio_project import LabelStudioProject, new_project
from benchmarks.judging.material import Plan

VERSION = "1.23.2"
# The first closes each connection, yet suits it better: kept connections fall unevenly on the workers.
WORKER_CLASSES = ("sync", "gthread")
GUNICORN = ["--workers=3", "--keep-alive=30", "--timeout=120", "--preload"]
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
WSGI = Path(__file__).with_name("label_studio_wsgi.py")


class LabelStudio:
    def __init__(self, pid: int, origin: str, database_url: str, thumbnail_urls: list[str]) -> None:
        self.pid, self.origin = pid, origin
        self.database_url, self.thumbnail_urls = database_url, thumbnail_urls
        self.people: dict[str, Client] = {}

    async def new_study(self, plan: Plan) -> LabelStudioProject:
        researcher = await self._person("researcher")
        judges = [await self._person(f"simulated-{number + 1}") for number in range(plan.judges)]
        return await new_project(plan, self.thumbnail_urls, self.database_url, researcher, judges)

    async def _person(self, name: str) -> Client:
        if name not in self.people:
            form = {"email": f"{name}@example.org", "password": secrets.token_urlsafe()}
            cookies = await cookies_from(f"{self.origin}/user/signup/", form)
            self.people[name] = Client(name, self.origin, cookies, "csrftoken")
        return self.people[name]


def installed_version(venv: Path) -> str | None:
    found = next(venv.glob("lib/*/site-packages/label_studio-*.dist-info"), None)
    return found.stem.partition("-")[2] if found and (venv / "bin" / "gunicorn").exists() else None


@contextmanager
def label_studio(
    venv: Path, worker_class: str, database_url: str, thumbnail_urls: list[str]
) -> Iterator[LabelStudio]:
    with (
        tempfile.TemporaryDirectory(prefix="label-studio-") as folder,
        Path(folder, "log").open("w") as log,
    ):
        shutil.copy(WSGI, folder)  # away from our modules, which could shadow its own
        package = next(venv.glob("lib/*/site-packages/label_studio"))
        environment = _environment(folder, database_url)
        migrate: list[Path | str] = [venv / "bin" / "python", package / "manage.py", "migrate"]
        if subprocess.run(migrate, env=environment, cwd=folder, stdout=log, stderr=log).returncode:
            raise Void(f"Label Studio did not start:\n{Path(log.name).read_text()[-4000:]}")
        # Requests wait at this socket until the workers are up, and are refused if they never come.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
            places = [f"--bind=fd://{listener.fileno()}", f"--pythonpath={package}"]
            server = subprocess.Popen(
                [venv / "bin" / "gunicorn", *GUNICORN, f"--worker-class={worker_class}", *places, WSGI.stem],
                env=environment,
                cwd=folder,
                stdout=log,
                stderr=log,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
        try:
            yield LabelStudio(server.pid, origin, database_url, thumbnail_urls)
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def _environment(folder: str, database_url: str) -> dict[str, str]:
    """Nothing is inherited: it reads many plain names, such as HOST and DEBUG."""
    database = urlsplit(database_url)
    return OFFLINE | {
        "PATH": os.defpath,
        "HOME": folder,
        "LANG": "C.UTF-8",
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "BASE_DATA_DIR": folder,
        "LOG_LEVEL": "WARNING",
        "DJANGO_DB": "postgresql",
        "POSTGRE_HOST": str(database.hostname),
        "POSTGRE_PORT": str(database.port),
        "POSTGRE_USER": str(database.username),
        "POSTGRE_NAME": database.path.lstrip("/"),
    }
