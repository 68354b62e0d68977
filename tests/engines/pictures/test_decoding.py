import csv
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw

from engines.pictures import preview, render
from tests.engines.pictures.samples import (
    BLUE,
    QUARTERS,
    RED,
    WHITE,
    difference,
    encoded,
    opened,
    png_chunk,
    quarter_colours,
    quarters,
    raw_png,
    shown,
)
from tests.real_data import real_data


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF", "BMP", "TIFF", "ICO"])
def test_every_web_format_is_shown(format):
    result = preview(encoded(quarters((64, 64)), format))
    assert (result.format, result.width, result.height) == (format, 64, 64)
    assert difference(quarter_colours(opened(result.thumbnail)), QUARTERS) < 4


def test_every_real_format_is_shown():
    folder = real_data("formats")
    for row in csv.DictReader((folder / "manifest.csv").read_text().splitlines()):
        result = preview((folder / row["file"]).read_bytes())
        assert result.format == row["format"].replace("MPO", "JPEG")
        if row["width"]:
            assert {result.width, result.height} == {int(row["width"]), int(row["height"])}, row["file"]
        assert np.asarray(opened(result.thumbnail)).std() > 3, row["file"]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF"])
@pytest.mark.parametrize(
    ("orientation", "order"),
    [(2, "1032"), (3, "3210"), (4, "2301"), (5, "0213"), (6, "2031"), (7, "3120"), (8, "1302")],
)
def test_pictures_are_turned_upright(format, orientation, order):
    exif = Image.Exif()
    exif[0x0112] = orientation
    result = preview(encoded(quarters((400, 100)), format, exif=exif.tobytes()))
    thumbnail = opened(result.thumbnail)
    sizes = ((100, 400), (80, 320)) if orientation > 4 else ((400, 100), (320, 80))
    assert ((result.width, result.height), thumbnail.size) == sizes
    assert difference(quarter_colours(thumbnail), QUARTERS[list(map(int, order))]) < 4


@pytest.mark.parametrize("shape", ["Landscape", "Portrait"])
def test_real_photos_are_turned_upright(shape):
    upright, *turned = (
        shown(path.read_bytes()) for path in sorted(real_data("formats/exif").glob(f"{shape}*"))
    )
    assert [difference(upright, other) < 4 for other in turned] == [True] * 7


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP", "AVIF"])
def test_an_animation_shows_its_first_frame(format):
    data = encoded(quarters(), format, save_all=True, append_images=[quarters().rotate(180)])
    assert difference(quarter_colours(shown(data)), QUARTERS) < 4


def test_an_animated_png_skips_its_stand_in():
    frames = [quarters(), quarters().rotate(180)]
    data = encoded(
        Image.new("RGB", (120, 80)), "PNG", save_all=True, append_images=frames, default_image=True
    )
    assert difference(quarter_colours(shown(data)), QUARTERS) < 4


def test_cmyk_keeps_its_colours():
    assert difference(quarter_colours(shown(encoded(quarters().convert("CMYK"), "JPEG"))), QUARTERS) < 4


def srgb_profile():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize(
    ("format", "mode"), [("JPEG", "RGB"), ("PNG", "RGBA"), ("PNG", "P"), ("WEBP", "RGB")]
)
def test_a_colour_profile_is_applied(format, mode):
    red_for_blue = (
        srgb_profile().replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    )
    data = encoded(quarters().convert(mode, palette=Image.Palette.ADAPTIVE), format, icc_profile=red_for_blue)
    assert difference(quarter_colours(shown(data)), QUARTERS[:, ::-1]) < 4


@pytest.mark.parametrize(
    "metadata",
    [
        {"icc_profile": srgb_profile()[:200]},
        {"icc_profile": srgb_profile().replace(b"RGB ", b"CMYK")},
        {"exif": b"Exif\0\0nonsense"},
        {"exif": b"Exif\0\0II*\0\x08\0\0\0\xff\xff"},
    ],
)
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_metadata_is_ignored(metadata):
    assert difference(quarter_colours(shown(encoded(quarters(), "JPEG", **metadata))), QUARTERS) < 4


def test_linear_light_png_is_brightened():
    data = raw_png((1, 1), b"\0\x80", extra=png_chunk(b"gAMA", struct.pack(">I", 100_000)))
    assert difference(shown(data), 188) < 2


@pytest.mark.parametrize(
    ("format", "values", "greys"),
    [
        ("PNG", np.uint16([0x1000, 0x4000, 0x8000, 0xFFFF]), [16, 64, 128, 255]),
        ("TIFF", np.uint16([300, 400, 500, 600]), [0, 85, 170, 255]),
        ("TIFF", np.float32([np.nan, 0.2, 0.4, 0.6]), [0, 85, 170, 255]),
    ],
)
def test_deep_grey_is_neither_clipped_nor_blank(format, values, greys):
    image = Image.fromarray(values.reshape(2, 2).repeat(700, 0).repeat(700, 1))
    assert difference(quarter_colours(shown(encoded(image, format)))[:, 0], greys) < 2


@pytest.mark.parametrize(
    ("depth", "colour_type", "pixel", "key"),
    [(4, 0, "50", "0005"), (16, 0, "1234", "1234"), (16, 2, "123456789abc", "123456789abc")],
)
def test_a_transparent_colour_works_at_every_depth(depth, colour_type, pixel, key):
    data = raw_png(
        (1, 1), bytes.fromhex("00" + pixel), depth, colour_type, png_chunk(b"tRNS", bytes.fromhex(key))
    )
    assert shown(data).getpixel((0, 0)) == WHITE


def logo(left, right, centre=None):
    image = Image.new("RGBA", (800, 400))
    draw = ImageDraw.Draw(image)
    draw.ellipse((40, 40, 360, 360), left)
    draw.ellipse((440, 40, 760, 360), right)
    draw.ellipse((100, 100, 300, 300), centre or left)
    return encoded(image, "PNG")


@pytest.mark.parametrize("data", [logo("black", "black"), logo(RED, BLUE), logo(BLUE, BLUE, centre="white")])
def test_the_ground_is_white_where_white_works(data):
    assert shown(data).getpixel((0, 0)) == WHITE


@pytest.mark.parametrize(("left", "right"), [("white", "white"), (RED, "white"), ("#222", "white")])
def test_every_part_of_a_pale_logo_stays_visible(left, right):
    thumbnail = shown(logo(left, right))
    ground = thumbnail.getpixel((0, 0))
    assert all(difference(thumbnail.getpixel(spot), ground) > 40 for spot in [(80, 80), (240, 80)])
    assert difference(opened(render(logo(left, right), 800)).getpixel((0, 0)), ground) < 3


def test_faults_that_browsers_overlook_are_overlooked():
    without_end_mark = encoded(quarters(), "JPEG")[:-2]
    assert difference(quarter_colours(shown(without_end_mark)), QUARTERS) < 4
    long_comment = png_chunk(b"zTXt", b"note\0\0" + zlib.compress(bytes(3_000_000)))
    assert shown(raw_png((1, 1), b"\0\x80", extra=long_comment)).getpixel((0, 0)) == (128, 128, 128)
