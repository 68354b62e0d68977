"""Where on the page each result was drawn, worked out with no knowledge of its layout.

The bookmarklet notes a box on every element. A result's tile is the largest part of the page
that mentions its addresses or its title, and those of no other result.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engines.listing import Hit, Listing
from engines.saved.snapshot_order import Box
from engines.saved.values import attribute, plain, text_of, whole

BOX, PICTURE = "data-evalsite-box", "data-evalsite-picture"
NOTES = re.compile(rf' (?:{BOX}|{PICTURE})="[-\d ]*"')
FOUR_NUMBERS = re.compile(r"-?[0-9]{1,9}( -?[0-9]{1,9}){3}")
SCHEME = re.compile(r"^(https?:)?//")
IN_JSON = re.compile(r'"((?:https?:)?\\?/\\?/[^"]+)"')
IN_QUERY = re.compile(r"[?&]\w{1,30}=(http[^&]+)")
LONGEST_TITLE = 1000


class Place(NamedTuple):
    box: Box | None  # None if the page hid it
    picture: int | None


@dataclass
class Part:
    """An element, with what it and its descendants mention."""

    node: LexborNode
    owners: set[int] = field(default_factory=set)
    clues: set[str] = field(default_factory=set)
    picture: tuple[int, int] | None = None  # the area and number of the largest
    own_picture: tuple[int, int] | None = None  # the same, of those nearest to a mention


def without_notes(html: str) -> str:
    """The markup as the readers of saved pages know it."""
    return NOTES.sub("", html)


def find_places(html: str, listing: Listing) -> dict[int, Place]:
    """By position among the hits. One that no element mentions has no place."""
    clues = [_clues(hit) for hit in listing.hits]
    uses = Counter(clue for each in clues for clue in each)
    owner_of = {clue: at for at, each in enumerate(clues) for clue in each if uses[clue] == 1}
    best: dict[int, tuple[tuple[bool, int], Place]] = {}
    for part in _tiles(html, owner_of):
        (at,) = part.owners
        # A picture's title may be one word that a menu has too.
        if listing.kind == "images" and part.clues == {listing.hits[at].title}:
            continue
        box = _box(part.node)
        merit = (box is not None, len(part.clues))
        if at not in best or merit >= best[at][0]:
            best[at] = merit, Place(box, part.own_picture[1] if part.own_picture else None)
    return {at: place for at, (_, place) in best.items()}


def _clues(hit: Hit) -> set[str]:
    return {*map(_bare, (hit.image_url, hit.thumbnail_url, hit.page_url)), hit.title} - {""}


def _bare(address: str) -> str:
    return SCHEME.sub("", address)


def _mentions(node: LexborNode) -> Iterator[str]:
    for name, value in node.attributes.items():
        if value and name in ("alt", "title", "aria-label"):
            yield plain(value)
        elif value and ("/" in value or "?" in value):
            yield _bare(value.strip())
            yield from (_bare(each.replace("\\/", "/")) for each in IN_JSON.findall(value))
            yield from (_bare(unquote(each)) for each in IN_QUERY.findall(value))
    if node.tag in ("h2", "h3"):
        yield text_of(node)[:LONGEST_TITLE]


def _tiles(html: str, owner_of: dict[str, int]) -> Iterator[Part]:
    """From the end of the page to its start, so that children come before their parents."""
    body = LexborHTMLParser(html).body
    children: dict[int, list[Part]] = defaultdict(list)
    for node in reversed(list(body.traverse())) if body else []:
        if not node.is_element_node:
            continue
        inner = children.pop(node.mem_id, [])
        part = _joined(node, inner, owner_of)
        if len(part.owners) > 1:
            yield from (each for each in inner if len(each.owners) == 1)
        if node.parent:
            children[node.parent.mem_id].append(part)


def _joined(node: LexborNode, inner: list[Part], owner_of: dict[str, int]) -> Part:
    part = Part(node, clues={clue for clue in _mentions(node) if clue in owner_of})
    part.owners = {owner_of[clue] for clue in part.clues}
    if len(part.owners) > 1:  # such as a list of a picture's copies, or data for the whole page
        part.owners, part.clues = set(), set()
    mentions_itself = bool(part.owners)
    for each in inner:
        if len(part.owners) < 2:
            part.owners |= each.owners
            part.clues |= each.clues
    if len(part.owners) > 1:
        part.clues = set()
    pictures = [each.picture for each in inner]
    if (number := whole(attribute(node, PICTURE))) is not None and (box := _box(node)):
        pictures.append((box.width * box.height, number))
    part.picture = max(filter(None, pictures), default=None)
    # Further out, the tile may take in a neighbour that is no result, with a larger picture.
    mentioning = [each for each in inner if each.owners]
    only = mentioning[0].own_picture if len(mentioning) == 1 and not mentions_itself else None
    part.own_picture = only or part.picture
    return part


def _box(node: LexborNode) -> Box | None:
    numbers = attribute(node, BOX)
    return Box(*map(int, numbers.split())) if FOUR_NUMBERS.fullmatch(numbers) else None
