"""From captions and queries to the words that are matched. No stemming and no stop words: any language."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

# Accents, Hebrew and Arabic vowel points, the soft hyphen and variation selectors. Other marks are letters.
DROPPED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u00ad\ufe00-\ufe0f]")
BARE_LETTERS = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}  # Unicode does not split these
HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# With Thai, Lao, Burmese, Khmer, kana and Hangul: spaces do not tell where their words end.
UNSPACED = f"{HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\uac00-\ud7af"
RUN = re.compile(f"([{UNSPACED}]+)|([^ {UNSPACED}]+)")
HAN_CHARACTER = re.compile(f"[{HAN}]")


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if DROPPED.match(character):
            folded = ""
        elif category[0] in "LMN":
            folded = BARE_LETTERS.get(character, character)
        else:
            folded = f" {character} " if category == "So" else " "  # an emoji is a word
        self[code] = folded
        return folded


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without case and accents, and with a space for all that is no part of a word."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).casefold().translate(_FOLDING))


def _runs(text: str) -> list[tuple[str, str]]:
    return RUN.findall(folded(text))


def _pairs(run: str) -> Iterator[str]:
    return map("".join, pairwise(run))


def caption_words(text: str) -> list[str]:
    words: list[str] = []
    for unspaced, word in _runs(text):
        words += [word] if word else [*unspaced, *_pairs(unspaced)]
    return words


def query_words(text: str) -> list[str]:
    """A Chinese character means something alone. A syllable of a longer word would match nearly anything."""
    words = []
    for unspaced, word in _runs(text):
        if len(unspaced) > 1:
            words += [*HAN_CHARACTER.findall(unspaced), *_pairs(unspaced)]
        else:
            words.append(word or unspaced)
    return words
