import binascii
import io
from urllib.parse import unquote_to_bytes

from engines.http.failures import FetchError
from engines.http.reply import Reply, media_type

DAMAGED = "The data: address is damaged"


def is_data_url(url: str) -> bool:
    return url.lstrip()[:5].lower() == "data:"


def read_data_url(url: str) -> Reply:
    header, comma, payload = url.strip()[5:].partition(",")
    if not comma:
        raise FetchError(DAMAGED)
    body = unquote_to_bytes(payload)
    if header.rpartition(";")[2].strip().lower() == "base64":
        # Pages wrap lines, drop the padding and use the URL-safe alphabet.
        letters = body.translate(bytes.maketrans(b"-_", b"+/"), delete=b" \t\r\n\f=")
        try:
            body = binascii.a2b_base64(letters + b"=" * (-len(letters) % 4), strict_mode=True)
        except binascii.Error:
            raise FetchError(DAMAGED) from None
    return Reply(io.BytesIO(body), len(body), media_type(header), url)
