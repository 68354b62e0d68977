"""The bookmarklet's file. A stranger's page may have written it, so all of it is checked."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from engines.listing import Kind, SearchFailed
from engines.saved.files import MAX_BYTES
from engines.saved.values import parsed

FORMAT, VERSION = "evalsite-snapshot", 1
MAX_TILES, MAX_PICTURES = 2000, 20_000
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)

Address = Annotated[str, Field(max_length=8000, pattern=r"^(https?://[^\x00-\x1f]+)?$")]
Pixels = Annotated[
    str, Field(max_length=300_000, pattern=r"^(data:image/(jpeg|png|webp);base64,[A-Za-z0-9+/=]+)?$")
]
Text = Annotated[str, Field(max_length=1000)]
Length = Annotated[int, Field(ge=-(10**8), le=10**8)]


class Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Picture(Part):
    """What the browser drew. Either field is empty where it could not tell."""

    address: Address
    pixels: Pixels


class Tile(Part):
    box: Annotated[list[Length], Field(min_length=4, max_length=4)]  # left, top, width, height
    link: Address
    image: Address  # the largest that the page offers
    picture: Annotated[int, Field(ge=0)]
    title: Text
    text: Text


class Snapshot(Part):
    format: str
    version: int
    url: Address
    title: Text
    query: Text  # what the search box held
    captured_at: Annotated[AwareDatetime, Field(strict=False, ge=EARLIEST)]
    window: Annotated[list[Length], Field(min_length=2, max_length=2)]
    language: Annotated[str, Field(pattern=r"^[\w-]{0,40}$")]
    kind: Kind
    depth: Annotated[int, Field(ge=1)]
    ended: Literal["depth", "end", "limit"]
    right_to_left: bool
    tiles: Annotated[list[Tile], Field(max_length=MAX_TILES)]
    pictures: Annotated[list[Picture], Field(max_length=MAX_PICTURES)]
    html: str  # of a search engine's page only


def parse_snapshot(data: bytes) -> Snapshot | None:
    """None if the data does not claim to be one."""
    if len(data) > MAX_BYTES:
        raise SearchFailed(f"This file is larger than the limit of {MAX_BYTES // 10**6} MB.")
    fields = parsed(data)
    if fields is None and FORMAT.encode() in data[:200]:
        raise SearchFailed("This bookmarklet file is cut off or damaged. Capture the page again.")
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        return None
    if fields.get("version") != VERSION:
        raise SearchFailed(
            f"This bookmarklet file is not of version {VERSION}, which this Evalsite reads. "
            "Install the bookmarklet again, and capture the page with it."
        )
    try:
        snapshot = Snapshot.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise _damaged(".".join(map(str, first["loc"]))[:80], first["msg"]) from None
    for number, tile in enumerate(snapshot.tiles):
        if tile.picture >= len(snapshot.pictures):
            raise _damaged(f"tiles.{number}.picture", "There is no such picture")
    # Each use of a picture is stored, so a small file could otherwise ask for a great deal.
    if sum(len(snapshot.pictures[tile.picture].pixels) for tile in snapshot.tiles) > MAX_BYTES:
        raise _damaged("tiles", f"Their pictures come to more than {MAX_BYTES // 10**6} MB")
    return snapshot


def _damaged(field: str, why: str) -> SearchFailed:
    return SearchFailed(f"This bookmarklet file is not valid at “{field}”. {why}.")
