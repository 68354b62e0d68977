"""The files that list captions: tables, and COCO's JSON."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from engines.refusal import Refusal
from judging.files.tables import RowError, Table, possible_tables

# The most telling first.
FILE_COLUMNS = (
    *("file", "filename", "filepath", "path", "imagepath", "imagefile", "imagename", "image", "img"),
    *("picture", "photo", "imageurl", "imageid", "name", "id"),
)
CAPTION_COLUMNS = (
    *("caption", "captions", "description", "text", "comment", "alt", "alttext", "title", "keywords", "tags"),
)


class Caption(NamedTuple):
    place: str  # in its file, for a message
    name: str  # of the picture
    text: str


def _columns(header: list[str], names: tuple[str, ...], ignored: str) -> list[int]:
    bare = [re.sub(ignored, "", column) for column in header]
    best = next((name for name in names if name in bare), None)
    return [index for index, column in enumerate(bare) if column == best]


def table_captions(name: str, text: str) -> Iterator[Caption] | None:
    """None unless it has a file column and a caption column. caption_1, caption_2 and so on all count."""
    candidates = []
    for table in possible_tables(name, text):
        files = _columns(table.header, FILE_COLUMNS, r"[\s_.-]")
        captions = _columns(table.header, CAPTION_COLUMNS, r"[\s\d_.-]")
        if files and captions:
            candidates.append((table, files, captions))
    if not candidates:
        return None
    table, files, captions = min(candidates, key=lambda candidate: candidate[0].header_row)
    if len(files) > 1:
        raise RowError(name, table.header_row, f"Two columns are called “{table.header[files[0]]}”.")
    return _rows(table, files[0], captions)


def _rows(table: Table, file: int, captions: list[int]) -> Iterator[Caption]:
    for number, cells in table.rows():
        if not cells[file]:
            raise RowError(table.name, number, f"The “{table.header[file]}” cell is empty.")
        yield from (Caption(f"row {number}", cells[file], cells[column]) for column in captions)


def coco_captions(name: str, text: str) -> Iterator[Caption] | None:
    """None for other JSON, COCO's object outlines included."""
    try:
        coco = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{name} is not valid JSON: {error}.") from None
    match coco:
        case {"images": [*images], "annotations": [*annotations]} if any(
            isinstance(annotation, dict) and "caption" in annotation for annotation in annotations
        ):
            return _annotations(name, images, annotations)
    return None


def _id(key: object) -> str:
    return str(key).removesuffix(".0")  # as a data frame writes whole numbers


def _annotations(name: str, images: list[object], annotations: list[object]) -> Iterator[Caption]:
    names: dict[str, str] = {}
    for number, image in enumerate(images, start=1):
        match image:
            case {"id": int(key) | float(key) | str(key), "file_name": str(file)}:
                if names.setdefault(_id(key), file) != file:
                    raise Refusal(f"{name}, image {number}: Another image has the id {key}.")
            case _:
                raise Refusal(f"{name}, image {number}: It needs an “id” and a “file_name”.")
    for number, annotation in enumerate(annotations, start=1):
        match annotation:
            case {"image_id": key, "caption": str(text)} if _id(key) in names:
                yield Caption(f"annotation {number}", names[_id(key)], text)
            case _:
                needs = "a “caption”, and the “image_id” of one of the images"
                raise Refusal(f"{name}, annotation {number}: It needs {needs}.")
