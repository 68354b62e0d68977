from collections.abc import Iterator

from judging.models import Study


def archive_pieces(study: Study, *, anonymous: bool) -> Iterator[bytes]:
    raise NotImplementedError
