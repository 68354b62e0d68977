"""Takes keys out of what a service sends back, however it spells them."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from json import detect_encoding, dumps

from engines.listing import Hit, Listing, RawReply, SearchFailed

REMOVED = "REMOVED"  # letters only, so that JSON, XML and URLs stay valid
SHORT = 8  # a shorter secret is taken out only as a whole word, since it may be a part of any other
LONGEST_MESSAGE = 600


class Secrets:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._known: set[str] = set()
        self._patterns: list[re.Pattern[str]] = []
        for secret in secrets:
            self.add(secret)

    def add(self, secret: str) -> None:
        # A secret may be "user:password", or lines like "Authorization: Bearer TOKEN".
        ends = [re.split(r"[\s:]", line.strip())[-1] for line in secret.splitlines()]
        self._known |= {secret, *(end for end in ends if len(end) >= SHORT)} - {""}
        longest_first = sorted(self._known, key=len, reverse=True)
        self._patterns = [re.compile(form) for known in longest_first for form in _forms(known)]

    def text(self, text: str) -> str:
        for pattern in self._patterns:
            text = pattern.sub(REMOVED, text)
        return text

    def reply(self, reply: RawReply) -> RawReply:
        body = reply.body
        if not (encoding := detect_encoding(body)).startswith("utf-8"):  # JSON is read in UTF-16 too
            body = body.decode(encoding, errors="replace").encode()
        body = self.text(body.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        return RawReply(body, self.text(reply.media_type))

    def failure(self, failure: SearchFailed, replies: list[RawReply]) -> SearchFailed:
        return SearchFailed(
            self._message(str(failure)), hopeless=failure.hopeless, replies=list(map(self.reply, replies))
        )

    def listing(self, listing: Listing) -> Listing:
        hits = [Hit(*map(self.text, vars(hit).values())) for hit in listing.hits]
        warnings = list(map(self._message, listing.warnings))
        if changed := sum(ours != theirs for ours, theirs in zip(hits, listing.hits, strict=True)):
            warnings.append(f"A key or password was taken out of {changed} of the results.")
        return replace(
            listing,
            hits=hits,
            engine=self.text(listing.engine),
            query=self.text(listing.query),
            settings={name: self.text(value) for name, value in listing.settings.items()},
            replies=list(map(self.reply, listing.replies)),
            warnings=warnings,
        )

    def _message(self, text: str) -> str:
        """One line that a database takes. Its end is kept, since that says what to do."""
        text = " ".join(self.text(text).replace("\0", "").encode(errors="replace").decode().split())
        half = LONGEST_MESSAGE // 2
        return text if len(text) <= LONGEST_MESSAGE else f"{text[:half]} … {text[-half:]}"


def _forms(secret: str) -> list[str]:
    spelled = _spelled(secret)
    if len(secret) < SHORT:
        spelled = rf"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{{2}})){spelled}(?![A-Za-z0-9])"
    return [spelled, *(_spelled(part) + r"(?:[A-Za-z0-9]=+)?" for part in _in_base64(secret))]


def _in_base64(secret: str) -> list[str]:
    """The letters that the secret alone decides, for each length of a user name before it."""
    data = secret.encode(errors="replace")
    parts = [
        b64encode(bytes(lead) + data).decode()[(lead * 8 + 5) // 6 : (lead + len(data)) * 8 // 6]
        for lead in range(3)
    ]
    return [part for part in parts if len(part) >= 5]


def _spelled(text: str) -> str:
    return "".join(letter if letter.isascii() and letter.isalnum() else _sign(letter) for letter in text)


def _sign(sign: str) -> str:
    """As it is, or as a URL (also one inside another), JSON or HTML has it."""
    code = ord(sign)
    spellings = {
        sign,
        dumps(sign)[1:-1],
        escape(sign),
        "\\/" if sign == "/" else sign,
        "+" if sign == " " else sign,
    }
    in_url = "".join(f"%(?:25)?{byte:02x}" for byte in sign.encode(errors="replace"))
    literal = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return rf"(?:(?i:{in_url}|\\u{code:04x}|&#0*{code};|&#x0*{code:x};)|{literal})"
