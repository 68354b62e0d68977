"""A peer's own Python environment, apart from ours and kept between runs."""

import os
import subprocess
import sys
from pathlib import Path


def own_folder(cache: Path) -> Path:
    cache.mkdir(mode=0o700, exist_ok=True)
    if cache.stat().st_uid != os.getuid():
        sys.exit(f"{cache} belongs to another user, and programs in it would be run: set TMPDIR")
    return cache


def installed(cache: Path, package: str, version: str, *also: str) -> Path:
    venv = cache / f"{package}-{version}"
    if not (venv / "ready").exists():
        print(f"Installing {package} {version}", file=sys.stderr)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, venv], check=True)
        install = ["pip", "install", "--compile-bytecode", "--python", str(venv / "bin" / "python")]
        subprocess.run([*uv, *install, f"{package}=={version}", *also], check=True)
        (venv / "ready").touch()
    return venv
