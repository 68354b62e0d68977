import random
import struct

import pytest

from engines.pictures import NotAPicture, preview, render
from tests.engines.pictures.samples import clouds, encoded, raw_png


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"\n <!DOCTYPE html><html><svg/></html>", "web page"),
        (b'<?xml version="1.0"?><!-- <svg> --><html/>', "web page"),
        ("<HTML>".encode("utf-16"), "web page"),
        (b'{"error": "not found"}', "any format"),
        (b"BMW is a make of car, not a bitmap", "any format"),
        (encoded(clouds((8, 8)), "EPS"), "any format"),
        (encoded(clouds((8, 8)), "PPM"), "any format"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "PNG file is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_reason_says_what_came_instead(data, reason):
    with pytest.raises(NotAPicture, match=reason):
        preview(data)
    with pytest.raises(NotAPicture, match=reason):
        render(data, 800)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF", "HEIF", "TIFF"])
@pytest.mark.parametrize("share", [0.5, 0.95])
def test_part_of_a_picture_is_not_shown(format, share):
    data = encoded(clouds((400, 300)), format)
    with pytest.raises(NotAPicture, match=r"cut short|damaged"):
        preview(data[: int(len(data) * share)])


def jpeg_claiming(width, height, **options):
    data = encoded(clouds((24, 16)), "JPEG", **options)
    return data.replace(struct.pack(">BHH", 8, 16, 24), struct.pack(">BHH", 8, height, width))


@pytest.mark.parametrize(
    "data",
    [
        raw_png((10_000, 10_000)),
        raw_png((1, 10_000_000)),
        jpeg_claiming(20_000, 20_000),
        jpeg_claiming(12_000, 12_000, progressive=True),
        jpeg_claiming(12_000, 12_000).replace(b"\xff\xda\x00\x0c\x03", b"\xff\xda\x00\x08\x01"),
        b"GIF89a\xff\xff\xff\xff" + encoded(clouds((8, 8)), "GIF")[10:],
        struct.pack("<3H4B2H2I", 0, 1, 1, 16, 16, 0, 0, 1, 32, 99, 22) + raw_png((9000, 9000)),
    ],
    ids=["PNG", "thin PNG", "JPEG", "progressive JPEG", "JPEG by channel", "GIF", "PNG in an icon"],
)
def test_too_many_pixels_are_refused_from_the_header(data):
    with pytest.raises(NotAPicture, match="too many pixels"):
        preview(data)


def test_a_200_megapixel_photo_is_accepted():
    result = preview(jpeg_claiming(16_320, 12_240))
    assert (result.width, result.height) == (16_320, 12_240)


def test_endless_scans_are_refused():
    data = encoded(clouds((24, 16)), "JPEG", progressive=True)[:-2]
    with pytest.raises(NotAPicture, match="too complex"):
        preview(data + data[data.rindex(b"\xff\xda") :] * 2000)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "AVIF", "HEIF", "TIFF", "ICO"])
@pytest.mark.filterwarnings("ignore")
def test_random_damage_gives_a_preview_or_a_refusal(format):
    chance = random.Random(0)
    whole = encoded(clouds((32, 32)), format)
    refusals = 0
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(min(len(data), 300))] = chance.randrange(256)
        try:
            preview(bytes(data))
        except NotAPicture:
            refusals += 1
    assert refusals
