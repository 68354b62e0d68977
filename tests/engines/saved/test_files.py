from datetime import UTC, datetime
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest

from engines.listing import SearchFailed
from engines.saved import MAX_BYTES, read_saved
from tests import saved_pages as made
from tests.cast import picture

TWELVE = range(1, 13)


def mhtml(html, charset="utf-8"):
    message = MIMEMultipart("related")
    message["Date"] = "Sun, 3 Jan 2027 10:00:00 +0100"
    parts = {"https://www.google.com/search?q=g%C3%BCl&tbm=isch&start=20": MIMEText(html, "html", charset)}
    parts |= {made.small(2): MIMEImage(picture(2), "jpeg"), made.small(3): MIMEImage(b"broken", "jpeg")}
    for address, part in parts.items():
        part["Content-Location"] = address
        message.attach(part)
    return message.as_bytes()


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-9"])
def test_mhtml_brings_its_address_time_and_thumbnails(charset):
    listing = read_saved(mhtml(made.google_basic(TWELVE), charset))
    assert [hit.thumbnail_url for hit in listing.hits[:3]] == [made.small(1), made.inline(2), made.small(3)]
    assert (listing.query, listing.first_rank, listing.hits[0].title) == ("gül", 21, made.title(1))
    assert [hit.document for hit in listing.hits[:3]] == ["", made.small(2), ""]
    assert listing.captured_at == datetime(2027, 1, 3, 9, tzinfo=UTC)


def test_files_that_are_cut_off():
    with pytest.raises(SearchFailed, match="cut off"):
        read_saved(mhtml(made.google_basic(TWELVE))[:-200])
    assert "cut off" in read_saved(made.bing_full(TWELVE).encode()[:-200]).warnings[-1]
    framed = made.bing_full(TWELVE).replace("SECRET", "<html><body></body></html>")
    assert read_saved(framed.encode()).warnings == []
    assert "cut off" in read_saved(framed.encode()[:-200]).warnings[-1]
    with pytest.raises(SearchFailed, match="cut off"):
        read_saved(framed.partition("<ul>")[0].encode())


def test_thumbnails_in_the_pages_folder_and_no_further():
    paths = ["./a%20rose_files/1", "../up.jpg", "/root/x.jpg", "a_files/../../up.jpg", "%2E%2E/up.jpg"]
    data = made.google_basic(range(5), thumbnail=paths.__getitem__).encode()
    asked = []
    listing = read_saved(data, lambda path: asked.append(path) or picture(1))
    assert asked == ["a rose_files/1"]
    assert [hit.thumbnail_url for hit in listing.hits] == [made.inline(1), "", "", "", ""]
    assert "no picture for 5 of 5" in read_saved(data).warnings[-1]


@pytest.mark.parametrize(
    ("encoding", "start"),
    [("utf-8-sig", "\r\n"), ("utf-16", ""), ("windows-1254", ""), ("utf-8", '<?xml version="1.0"?>\n')],
)
def test_encodings(encoding, start):
    html = start + made.google_light(TWELVE).replace("utf-8", encoding.removesuffix("-sig"))
    listing = read_saved(html.encode(encoding))
    assert (listing.hits[0].title, listing.warnings) == (made.title(1), [])


@pytest.mark.parametrize(
    "data", [b"", b"query,title\nrose,<html>\n", b"[draft]\nquery\n", b'{"a": 1}', b'{"a": ']
)
def test_other_files_are_not_claimed(data):
    assert read_saved(data) is None


def test_the_limits():
    with pytest.raises(SearchFailed, match="nested deeper"):
        read_saved(b"<div>" * 100_000)
    with pytest.raises(SearchFailed, match="limit of 50 MB"):
        read_saved(b"<html>" + bytes(MAX_BYTES))
