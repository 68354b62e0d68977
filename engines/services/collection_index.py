"""BM25 over captions."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import bm25s
import numpy as np

from engines.services.collection_words import caption_words, query_words

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG on import


class Match(NamedTuple):
    path: str
    score: float


class CaptionIndex:
    """Lucene's BM25, in which all the captions of a picture are one text."""

    def __init__(self, captions: Mapping[str, Sequence[str]], *, k1: float, b: float) -> None:
        self.captions = captions
        self.paths = sorted(captions)
        texts = [caption_words(" ".join(captions[path])) for path in self.paths]
        self._bm25 = None
        if any(texts):
            self._bm25 = bm25s.BM25(k1=k1, b=b, method="lucene", dtype="float64")
            self._bm25.index(texts, show_progress=False)

    def scores(self, words: Sequence[str]) -> np.ndarray:
        """One for each of `paths`: above zero if its captions hold any of the words."""
        if self._bm25 is None or not words:
            return np.zeros(len(self.paths))
        return self._bm25.get_scores(list(words))

    def search(self, query: str) -> list[Match]:
        """Every match, best first. Ties are in the order of their paths."""
        scores = self.scores(query_words(query))
        matching = np.flatnonzero(scores)
        # Rounded, or sums that are equal on paper would be ordered by their last bit.
        order = matching[np.argsort(-scores[matching].round(10), kind="stable")]
        return [
            Match(self.paths[index], score)
            for index, score in zip(order.tolist(), scores[order].tolist(), strict=True)
        ]
