"""Taking people's names out of a study on its way into an archive."""

import random
import re
import secrets
from collections import defaultdict
from functools import lru_cache, partial
from itertools import count

from judging.models import Member, Study
from judging.text import fold

BLANK = "[name]"  # not the pseudonym: what stands around a name would tell whose that is
SHORTEST_NAME = 2  # a single letter in prose is seldom a person


class Disguise:
    """Members keep their ids and their order, on which the last digits of some figures hang."""

    def __init__(self, study: Study) -> None:
        members = list(study.members.values_list("name", "kind"))
        people = [name for name, kind in members if kind == Member.Kind.PERSON]
        machines = {fold(name) for name, kind in members if kind != Member.Kind.PERSON}
        random.SystemRandom().shuffle(people)
        free = (name for number in count(1) if (name := f"judge {number}") not in machines)
        self._pseudonyms = dict(zip(people, free, strict=False))
        names = sorted((name for name in people if len(name) >= SHORTEST_NAME), key=len, reverse=True)
        any_name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?!\w)")
        # The log repeats the consent text for each of what may be thousands of names.
        self._without_names = lru_cache(1000)(partial(any_name.sub, BLANK))
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)
        self._digests: dict[str, str] = defaultdict(lambda: secrets.token_hex(32))

    def __call__(self, what: str, text: str) -> str:
        match what:
            case "member":
                return self._pseudonyms.get(text, text)
            case "prose":
                return self._without_names(text)
            case "title":
                return self("prose", text)[:200]
            case "digest":  # it covers the judge's name, so a guess could be checked against it
                return self._digests[text]
            case "file name" | "link":
                numbers = self._numbers[what]
                return f"{what.split()[0]} {numbers.setdefault(text, len(numbers) + 1)}"
            case "note":  # a judge's own words can give them away without any name
                return ""
        raise ValueError(what)
