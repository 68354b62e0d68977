"""Names as the words of a TREC line, and back.

A word holds no white space, so that is written as in a URL. But other people's document ids are often URLs,
whose `%20` has to stay. So a line whose document is escaped, or is an alias, has MARK before a number that
trec_eval ignores: the rank of a run, the iteration of qrels.
"""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

MARK = "+"
NOTHING = "%nothing"  # trec_eval passes over a topic that either file lacks, whereas an empty list scores 0
GAP = "%gap"  # and the rank
AGAIN = "%x"  # and which listing it is, since a run may not name a document twice
BY_TEXT = "%q"  # ends a query's text that is also another query's id

_SPACE = re.compile(r"\s")
_UNSAFE = re.compile(r"[\s%]")
_NOT_PLAIN = re.compile(rf"\s|^{NOTHING}$|^{GAP}[0-9]+$|{AGAIN}[0-9]+$")


def escaped(name: str) -> str:
    return _UNSAFE.sub(lambda match: quote(match[0]), name)


def document_words(names: Mapping[int, str]) -> dict[int, str]:
    """An id that can stay as it is does, so that it still matches the run that it came from."""
    words = {id_: escaped(name) if _NOT_PLAIN.search(name) else name for id_, name in names.items()}
    if len(set(words.values())) < len(words):  # such as “a b” beside “a%20b”
        return {id_: escaped(name) for id_, name in names.items()}
    return words


def document_in(word: str) -> str:
    """Of a marked line. A gap and an empty list name none."""
    return "" if word == NOTHING or word.startswith(GAP) else unquote(word.partition(AGAIN)[0])


def _escaped_name(name: str) -> str:
    word = escaped(name)
    return f"%23{word[1:]}" if word.startswith("#") else word  # or the line would be a comment


def name_word(name: str) -> str:
    """For a topic or a tag. These need no mark: only what this function could have written is read back."""
    plain = not (_SPACE.search(name) or name.startswith("#") or name.endswith(BY_TEXT))
    return name if plain and name_in(name) == name else _escaped_name(name)


def name_in(word: str) -> str:
    name = unquote(word)
    return name if _escaped_name(name) == word else word
