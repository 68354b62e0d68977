"""Which encoding a file is in, without ever holding all of it as text."""

import codecs
import re

import chardet

from engines.refusal import Refusal

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Windows-1252 (Western)",
    "cp1254": "Windows-1254 (Turkish)",
}
SAMPLE, PIECE = 2**16, 2**20  # bytes
# The two code pages differ in six letters: ĞİŞğış in one are ÐÝÞðýþ in the other.
TWO_FACED = re.compile(rb"[\xd0\xdd\xde\xf0\xfd\xfe]")
NOT_TURKISH = re.compile("[áéíóúæžÁÉÍÓÚÆŽ]")


def encoding_of(name: str, data: bytes, given: str = "") -> str:
    """One that decodes all of it."""
    encoding = given or _detected(data)
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise Refusal(f"“{encoding}” is not an encoding. Try one of {', '.join(ENCODINGS)}.") from None
    decoder, lines = codecs.getincrementaldecoder(encoding)(), 1
    for start in range(0, len(data), PIECE):
        try:
            text = decoder.decode(data[start : start + PIECE], final=start + PIECE >= len(data))
        except UnicodeDecodeError as error:
            if b"\0" not in error.object:
                lines += error.object.count(b"\n", 0, error.start)
                cause = f"This is not {encoding} text. Save the file as CSV in UTF-8, or name its encoding"
                raise Refusal(f"{name}, line {lines}: {cause} (--encoding).") from None
            text = "\0"
        except UnicodeError:  # UTF-16 was named, and there is no byte-order mark
            text = "\0"
        if "\0" in text:
            lines += text.count("\n", 0, text.index("\0"))
            where = f": line {lines} holds a character that is not text" * (lines > 1)
            raise Refusal(f"{name} is not a text table{where}. Save it as CSV, in UTF-8.")
        lines += text.count("\n")
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _detected(data: bytes) -> str:
    # Plain ASCII tells nothing, so the sample starts at the first piece that holds anything else.
    pieces = ((start, data[start : start + SAMPLE]) for start in range(0, len(data), SAMPLE))
    start = next((start for start, piece in pieces if not piece.isascii() or b"\0" in piece), 0)
    sample = data[start : start + 3 * SAMPLE]
    found = chardet.detect(sample, max_bytes=2 * SAMPLE, include_encodings=[*ENCODINGS, "utf-8-sig"])
    encoding = codecs.lookup(found["encoding"] or "utf-8").name
    # A few Turkish words are too little for it, and “şeker” would be searched for as “þeker”.
    if encoding == "cp1252" and (word := _two_faced_word(data)):
        is_turkish = not NOT_TURKISH.search(word.decode("cp1252", "replace"))
        return "cp1254" if is_turkish and b"\x8e" not in data and b"\x9e" not in data else encoding
    return encoding


def _two_faced_word(data: bytes) -> bytes:
    if not (letter := TWO_FACED.search(data)):
        return b""
    around = data[max(letter.start() - 30, 0) : letter.end() + 30]
    return next(word for word in re.findall(rb"[a-zA-Z\x80-\xff]+", around) if TWO_FACED.search(word))


def doubts(name: str, data: bytes, encoding: str) -> list[str]:
    """Where a detected encoding could as well have been the other, the reader sees a word in both."""
    other = {"cp1252": "cp1254", "cp1254": "cp1252"}.get(encoding)
    if not other or not (word := _two_faced_word(data)):
        return []
    return [
        f"{name} was read as {ENCODINGS[encoding]}. If “{word.decode(encoding)}” should read "
        f"“{word.decode(other, 'replace')}”, it is in {ENCODINGS[other]} (--encoding {other})."
    ]


def decoded(name: str, data: bytes) -> str:
    return data.decode(encoding_of(name, data))
