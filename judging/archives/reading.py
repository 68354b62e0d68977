from typing import IO

from django.contrib.auth.models import User

from judging.models import Study


def is_archive(file: IO[bytes]) -> bool:
    """Whether a seekable binary file says that it is a study archive. It is left at its start."""
    return False


def import_archive(file: IO[bytes], *, slug: str, owner: User | None) -> Study:
    raise NotImplementedError
