from concurrent.futures import ThreadPoolExecutor

import imagehash
import pytest
from PIL import Image

from engines.pictures import preview, render
from tests.engines.pictures.samples import clouds, difference, encoded, opened, shown


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("size", "small"),
    [((640, 480), (320, 240)), ((1001, 2503), (128, 320)), ((90, 60), (90, 60)), ((3000, 2), (320, 1))],
)
def test_a_thumbnail_is_the_whole_picture_and_never_enlarged(format, size, small):
    original = clouds(size)
    result = preview(encoded(original, format, quality=95, compress_level=1))
    thumbnail = opened(result.thumbnail)
    assert (result.width, result.height) == size
    assert (thumbnail.format, thumbnail.mode, thumbnail.size) == ("JPEG", "RGB", small)
    assert difference(thumbnail, original.resize(small, Image.Resampling.LANCZOS)) < 4


def test_a_thumbnail_keeps_no_metadata():
    exif = Image.Exif()
    exif[0x010E] = "source"
    data = encoded(
        clouds((90, 60)), "JPEG", exif=exif, comment="source", xmp=b"source", icc_profile=b"source"
    )
    assert b"source" not in preview(data).thumbnail + render(data, 800)


def test_render_shrinks_only_what_is_too_large():
    data = encoded(clouds((1200, 800)), "JPEG")
    assert opened(render(data, 900)).size == (900, 600)
    assert opened(render(data, 2000)).size == (1200, 800)
    assert difference(opened(render(data, 320)), shown(data)) < 4


@pytest.mark.parametrize(("size", "slack"), [((120, 90), 0), ((640, 427), 2), ((1920, 1280), 4)])
def test_the_hash_is_imagehashs_as_a_signed_integer(size, slack):
    for seed in range(4):
        data = encoded(clouds(size, seed), "JPEG")
        ours = preview(data).dhash.to_bytes(8, signed=True).hex()
        assert imagehash.hex_to_hash(ours) - imagehash.dhash(opened(data)) <= slack


def test_threads_get_the_same_results():
    files = [encoded(clouds((400, 300)), format) for format in ("JPEG", "PNG", "WEBP", "GIF")] * 8
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(preview, files)) == list(map(preview, files))
