"""What columns are called, and what their cells may say."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from operator import itemgetter

from engines.refusal import Refusal
from judging.scales import CANNOT, Scale
from judging.text import fold

# Each column's usual names, the most telling first.
NAMES = {
    "query": ("query", "querytext", "queries", "searchquery", "searchterm", "keyword", "keywords"),
    "query id": ("queryid", "qid", "topicid"),
    "id": ("id", "queryid", "qid"),
    "description": ("description", "narrative"),
    "hits": ("hits", "hitcount"),
    "excluded": ("excluded", "exclude"),
    "engine": ("engine", "searchengine", "system", "run"),
    "rank": ("rank", "position", "pos", "ranking"),
    "document": ("document", "documentid", "doc", "docid", "docno", "imageid"),
    "image_url": ("imageurl", "image", "imgurl", "img", "imagelink", "imagepath", "url", "path", "file"),
    "page_url": ("pageurl", "sourceurl", "sourcepage", "link"),
    "thumbnail_url": ("thumbnailurl", "thumbnail", "thumburl", "thumb"),
    "title": ("title",),
    "snippet": ("snippet",),
    "grade": ("grade", "relevance", "label", "rating", "judgement", "judgment", "relevant", "rel"),
    "judge": ("judge", "assessor", "annotator", "rater"),
    "judge_kind": ("judgekind",),
    "counted": ("counted",),
    "sha256": ("sha256",),
    "purpose": ("purpose",),
    "unblinded": ("unblinded",),
    "topic": ("topic",),
    "popularity": ("popularity",),
}
YES = {"yes", "y", "true", "relevant"}
NO = {"no", "n", "false", "not relevant", "irrelevant", "non-relevant"}
UNSET = {"", "0", "0.0", "0,0", "no", "n", "false", "-", "n/a", "na", "none", "null", "nan"}


def column_name(cell: str) -> str:
    return fold(cell.lstrip("\ufeff"))


def _bare(name: str) -> str:
    return re.sub(r"[\s_.-]", "", name)


def is_query_column(name: str) -> bool:
    return _bare(name) in NAMES["query"] + NAMES["query id"]


def find_column(header: Sequence[str], column: str) -> int | None:
    bare = [_bare(name) for name in header]
    names = NAMES[column] + (NAMES["query id"] if column == "query" else ())
    return next((bare.index(name) for name in names if name in bare), None)


def known_columns(header: Sequence[str]) -> int:
    return len({find_column(header, column) for column in NAMES} - {None})


def has_query_ids(header: Sequence[str]) -> bool:
    """If so, the query column holds only text."""
    return find_column(header, "query id") is not None


def names_documents(header: Sequence[str]) -> bool:
    return any(find_column(header, column) is not None for column in ("document", "image_url", "page_url"))


def picker(header: Sequence[str], *columns: str) -> Callable[[list[str]], tuple[str, ...]]:
    """Takes those columns from a row; one that the file lacks is empty."""
    found = [find_column(header, column) for column in columns]
    pick = itemgetter(*(-1 if index is None else index for index in found))
    return lambda cells: pick([*cells, ""])


def whole_number(cell: str, what: str) -> int:
    # Three zeros are not taken for decimals: 1.000 is a thousand in much of the world.
    if match := re.fullmatch(r"([+-]?[0-9]{1,18})(?:[.,](?:00?|0{4,}))?", cell):
        return int(match[1])
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,18})?[eE]\+?(?:0?[0-9]|1[0-7])", cell):
        number = Decimal(cell.replace(",", "."))
        if number == int(number):
            return int(number)
    raise Refusal(f"The {what} “{cell}” is not a plain whole number.")


def hit_count(cell: str) -> int:
    grouped = re.fullmatch(r"([0-9]{1,3}(?:[\s,.'’][0-9]{3})+)(?:[.,]00?)?", cell)
    hits = whole_number(re.sub(r"\D", "", grouped[1]) if grouped else cell, "hit count")
    if hits < 0:
        raise Refusal(f"The hit count “{cell}” is below zero.")
    return hits


def is_set(cell: str) -> bool:
    return fold(cell) not in UNSET


def answer_in(cell: str, scale: Scale) -> int:
    words = {fold(grade.name): grade.value for grade in scale.grades}
    words |= {"cannot": CANNOT, "cannot judge": CANNOT}
    if len(scale.values) == 2:
        words = dict.fromkeys(NO, scale.values[0]) | dict.fromkeys(YES, scale.values[1]) | words
    if fold(cell) in words:
        return words[fold(cell)]
    try:
        if (grade := whole_number(cell, "grade")) in scale.values:
            return grade
    except Refusal:
        pass
    raise Refusal(f"The grade “{cell}” is not on this study's scale ({', '.join(map(str, scale.values))}).")
