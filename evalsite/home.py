"""The folder that holds an installation's database, files and secret key."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs


def open_home() -> Path:
    home = Path(os.environ.get("EVALSITE_HOME") or platformdirs.user_data_dir("evalsite"))
    home = home.expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                # A link never replaces, so two first commands at once end with the same key.
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text()
    return path.read_text()
