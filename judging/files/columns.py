"""What columns are called, and what their cells may say."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter

from engines.refusal import Refusal
from judging.scales import CANNOT, Scale
from judging.text import fold

# Each column's usual names, the most telling first.
NAMES = {
    "query": (
        *("query", "querytext", "queries", "searchquery", "searchterm", "keyword", "keywords"),
        *("querystring", "searchterms", "sorgu", "suchanfrage", "suchbegriff", "anfrage"),
    ),
    "query id": ("queryid", "qid", "topicid"),
    "id": ("id", "queryid", "qid"),
    "description": ("description", "narrative"),
    "hits": ("hits", "hitcount"),
    "excluded": ("excluded", "exclude"),
    "engine": ("engine", "searchengine", "system", "run", "enginename", "aramamotoru", "suchmaschine"),
    "rank": ("rank", "position", "pos", "ranking", "rang", "sıra", "sira"),
    "score": ("score", "similarity"),
    "practice_query": ("practicequery",),
    "document": ("document", "documentid", "doc", "docid", "docno", "imageid", "corpusid", "dokument"),
    "image_url": ("imageurl", "image", "imgurl", "img", "imagelink", "imagepath", "url", "path", "file"),
    "page_url": ("pageurl", "sourceurl", "sourcepage", "link"),
    "thumbnail_url": ("thumbnailurl", "thumbnail", "thumburl", "thumb"),
    "title": ("title",),
    "snippet": ("snippet",),
    "grade": (
        *("grade", "relevance", "label", "rating", "judgement", "judgment", "relevant", "rel"),
        *("relevancegrade", "relevancelabel", "isrelevant", "relevanz", "bewertung"),
    ),
    "judge": (
        "judge",
        "assessor",
        "annotator",
        "rater",
        "judgename",
        "judgeid",
        "assessorid",
        "annotatorid",
        "raterid",
    ),
    "judge_kind": ("judgekind",),
    "counted": ("counted",),
    "sha256": ("sha256",),
    "purpose": ("purpose",),
    "unblinded": ("unblinded",),
    "topic": ("topic",),
    "popularity": ("popularity",),
}
# In a header, what was chosen for a column. No file can hold these names.
IGNORED, FACET = "\0ignored", "\0facet "
YES = {"yes", "y", "true", "relevant", "ja", "wahr", "evet", "doğru"}
NO = {"no", "n", "false", "not relevant", "irrelevant", "non-relevant", "nonrelevant"}
NO |= {"nein", "falsch", "nicht relevant", "hayır", "hayir", "yanlış", "yanliş"}
UNSET = {"", "0", "0.0", "0,0", "no", "n", "false", "-", "n/a", "na", "none", "null", "nan"}
UNSET |= {"nein", "falsch", "hayır", "hayir", "yanlış", "yanliş"}  # as a spreadsheet translates FALSE


def column_name(cell: str) -> str:
    return fold(cell.lstrip("\ufeff"))


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    return re.sub(r"[\s_.-]", "", name)


def is_query_column(name: str) -> bool:
    return _bare(name) in NAMES["query"] + NAMES["query id"]


def find_column(header: Sequence[str], column: str) -> int | None:
    bare = list(map(_bare, header))
    names = NAMES[column] + (NAMES["query id"] if column == "query" else ())
    return next((bare.index(name) for name in names if name in bare), None)


def is_known(name: str) -> bool:
    return any(_bare(name) in names for names in NAMES.values())


def known_columns(header: Sequence[str]) -> int:
    return len({find_column(header, column) for column in NAMES} - {None})


def has_query_ids(header: Sequence[str]) -> bool:
    """If so, the query column holds only text."""
    return find_column(header, "query id") is not None


def names_documents(header: Sequence[str]) -> bool:
    return any(find_column(header, column) is not None for column in ("document", "image_url", "page_url"))


def picker(
    header: Sequence[str], *columns: str, more: Iterable[int] = ()
) -> Callable[[list[str]], tuple[str, ...]]:
    """Takes those columns from a row; one that the file lacks is empty."""
    found = [find_column(header, column) for column in columns]
    pick = itemgetter(*(-1 if index is None else index for index in found), *more)
    return lambda cells: pick([*cells, ""])


def whole_number(cell: str, what: str) -> int:
    if cell.isascii() and cell.isdigit() and len(cell) < 19:
        return int(cell)
    # Three zeros are not taken for decimals: 1.000 is a thousand in much of the world.
    if match := re.fullmatch(r"([+-]?[0-9]{1,18})(?:[.,](?:00?|0{4,}))?", cell):
        return int(match[1])
    if re.fullmatch(r"[+-]?[0-9](?:[.,][0-9]{1,18})?[eE]\+?(?:0?[0-9]|1[0-7])", cell):
        number = Decimal(cell.replace(",", "."))
        if number == int(number):
            return int(number)
    raise Refusal(f"The {what} “{cell}” is not a plain whole number.")


def score_in(cell: str) -> float:
    if not re.fullmatch(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,3})?", cell):
        raise Refusal(f"The score “{cell}” is not a plain number.")
    return float(cell.replace(",", "."))


def hit_count(cell: str) -> int:
    grouped = re.fullmatch(r"([0-9]{1,3}(?:[\s,.'’][0-9]{3})+)(?:[.,]00?)?", cell)
    hits = whole_number(re.sub(r"\D", "", grouped[1]) if grouped else cell, "hit count")
    if hits < 0:
        raise Refusal(f"The hit count “{cell}” is below zero.")
    return hits


def is_set(cell: str) -> bool:
    return fold(cell) not in UNSET


def answer_reader(scale: Scale, meanings: Sequence[tuple[str, str]]) -> Callable[[str], int]:
    """`meanings` give a file's own words for grades. They come first, so that 1 to 4 can mean 0 to 3."""
    given = {fold(word): answer_in(grade, scale) for word, grade in meanings}

    @lru_cache(maxsize=4096)
    def answer_of(cell: str) -> int:
        for spelling in (fold(cell), re.sub(r"(?<=[0-9])[.,]00?$", "", cell)):
            if spelling in given:
                return given[spelling]
        return answer_in(cell, scale)

    return answer_of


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
