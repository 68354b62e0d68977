from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO


@dataclass(frozen=True)
class Reply:
    file: IO[bytes]  # a large body waits on disk, so that many downloads at once take little memory
    size: int
    content_type: str  # as the host claims it, in lower case and without parameters; may be empty
    url: str  # after redirects
    charset: str = ""  # as the host claims it
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)  # looked up in any case

    @cached_property
    def body(self) -> bytes:
        with self.file:
            self.file.seek(0)
            return self.file.read()


def media_type(header: str) -> str:
    return header.partition(";")[0].strip().lower()
