"""Which of a query's words a page's text holds, whatever their case and accents."""

import re

from engines.services.collection_words import RUN, UNSPACED, folded

# Parts that an apostrophe joins are one word: the "s" of "Joe's" is on every English page.
INNER_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
JOINT = "ʼ"  # an apostrophe that Unicode counts as a letter, so that folding keeps it
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
LETTER = f"[^ {UNSPACED}]"


def words_of(query: str) -> list[str]:
    """Folded and distinct. Where a script has no spaces, a whole run of it is one word."""
    runs = RUN.findall(folded(INNER_APOSTROPHE.sub(JOINT, query)))
    words = ((unspaced or word).strip(JOINT).replace(JOINT, "'") for unspaced, word in runs)
    return list(dict.fromkeys(filter(None, words)))


def words_in(text: str, words: list[str]) -> list[str]:
    """Those of `words_of` some query that stand in the text as whole words."""
    plain = folded(text).replace(JOINT, " ")
    return [word for word in words if _holds(plain, word.replace("'", " "))]


def _holds(plain: str, word: str) -> bool:
    if word not in plain:
        return False
    if UNSPACED_CHARACTER.match(word) or f" {word} " in plain:
        return True
    return re.search(f"(?<!{LETTER}){re.escape(word)}(?!{LETTER})", plain) is not None
