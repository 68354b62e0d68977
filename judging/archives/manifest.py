"""What a zip says of itself."""

from pydantic import AwareDatetime, BaseModel

FORMAT = "evalsite-study"
VERSION = 1
MANIFEST = "manifest.json"
# The first entry, by which an archive is known even when its download broke off.
LABEL = "evalsite-study.txt"
LABEL_TEXT = """This is a study archive made by Evalsite. `evalsite import STUDY FILE` reads it.

manifest.json   the format's version, and each table's number of rows and SHA-256
tables/         one JSON object to a line, in UTF-8
files/          pictures, pages and engines' replies, each named by its SHA-256
"""


def file_path(sha256: str) -> str:
    return f"files/{sha256}"


class Heading(BaseModel):
    """The part that every version has."""

    format: str
    version: int


class Contents(BaseModel):
    rows: int
    sha256: str


class Manifest(Heading):
    evalsite: str
    made_at: AwareDatetime
    anonymous: bool
    tables: dict[str, Contents]
    lost_files: list[str]  # named by a row, but no longer in the installation that made the archive
