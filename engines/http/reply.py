from dataclasses import dataclass


@dataclass(frozen=True)
class Reply:
    body: bytes
    content_type: str  # as the host claims it, in lower case and without parameters; may be empty
    url: str  # after redirects


def media_type(header: str) -> str:
    return header.partition(";")[0].strip().lower()
