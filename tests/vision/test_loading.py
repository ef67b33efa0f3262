"""Files as people send them."""

import io
import struct
import sys
import warnings
import zlib
from contextlib import suppress

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from gridsight.engine.errors import BadFile
from gridsight.vision import loading
from gridsight.vision.loading import load

COLOURS = np.array([[[200, 40, 40], [40, 160, 60]], [[48, 74, 139], [240, 220, 90]]], np.uint8)
PIXELS = COLOURS.repeat(32, 0).repeat(48, 1)
IMAGE = Image.fromarray(PIXELS)


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def heic(image):
    buffer = io.BytesIO()
    pillow_heif.from_pillow(image).save(buffer, quality=95)
    return buffer.getvalue()


def assert_shows(source, colours=COLOURS, within=6):
    pixels = load(source).pixels
    assert (pixels.shape, pixels.dtype) == (PIXELS.shape, np.uint8)
    assert np.abs(pixels[16::32, 24::48].astype(int) - colours).max() <= within


@pytest.mark.parametrize("kind", loading.FORMATS)
def test_each_format(kind):
    assert_shows(saved(IMAGE, kind))


@pytest.mark.parametrize(("mode", "kind"), [("P", "PNG"), ("RGBA", "PNG"), ("CMYK", "JPEG")])
def test_each_mode(mode, kind):
    assert_shows(saved(IMAGE.quantize() if mode == "P" else IMAGE.convert(mode), kind))


def test_heic():
    assert_shows(heic(IMAGE))


def test_heic_without_the_extra_says_how_to_install_it(monkeypatch):
    data = heic(IMAGE)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    loading.register_heic.cache_clear()
    with pytest.raises(BadFile, match="pip install pillow-heif"):
        load(data)


def test_sixteen_bits_are_scaled_and_not_clipped():
    deep = PIXELS.astype(np.uint16) * 257
    assert_shows(cv2.imencode(".png", deep[..., ::-1])[1].tobytes())
    assert_shows(cv2.imencode(".png", deep[..., 0])[1].tobytes(), COLOURS[..., :1])


@pytest.mark.parametrize("array", [PIXELS, PIXELS / 255, PIXELS.astype(int), IMAGE])
def test_arrays_and_pillow_images(array):
    assert_shows(array, within=0)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize(("tag", "turn"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")])
def test_exif_rotation(kind, tag, turn):
    exif = Image.Exif()
    exif[0x0112] = tag
    assert_shows(
        saved(
            IMAGE.convert("RGBA" if kind == "PNG" else "RGB").transpose(Image.Transpose[turn]),
            kind,
            exif=exif,
        )
    )


def test_a_mistyped_exif_tag_does_not_spoil_the_orientation():
    turned = struct.pack(">HHIHH", 0x0112, 3, 1, 6, 0)
    resolution_as_text = struct.pack(">HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + turned + resolution_as_text + bytes(4)
    assert_shows(saved(IMAGE.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif))


def test_megabytes_of_text_in_a_png():
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", "history " * 2**19, zip=True)
    assert_shows(saved(IMAGE, "PNG", pnginfo=text))


def test_an_alpha_of_0_everywhere_hides_nothing():
    assert_shows(saved(Image.fromarray(np.dstack([PIXELS, 0 * PIXELS[..., 0]])), "PNG"))


def test_loading_leaves_the_warnings_of_other_threads_alone(monkeypatch):
    during, opened = [], loading.opened
    monkeypatch.setattr(
        loading, "opened", lambda data: during.append(list(warnings.filters)) or opened(data)
    )
    load(saved(IMAGE, "PNG"))
    assert during == [warnings.filters]


def with_cicp(image):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([12, 13, 0, 1]))
    return saved(image, "PNG", pnginfo=chunks)


@pytest.mark.parametrize(
    "encode",
    [
        lambda image: saved(image, "PNG", icc_profile=loading.display_p3()),
        with_cicp,
        lambda image: saved(image, "AVIF", quality=100).replace(b"nclx\0\x01", b"nclx\0\x0c"),
    ],
    ids=["ICC", "cICP", "nclx"],
)
def test_display_p3_becomes_srgb(encode):
    to_p3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
    linear = ((PIXELS / 255 + 0.055) / 1.055) ** 2.4 @ to_p3.T
    wide = np.round((1.055 * linear ** (1 / 2.4) - 0.055) * 255).astype(np.uint8)
    assert np.abs(wide.astype(int) - PIXELS).max() > 20
    assert_shows(encode(Image.fromarray(wide)))


def test_a_broken_profile_is_ignored():
    assert_shows(saved(IMAGE, "PNG", icc_profile=b"nonsense"))


@pytest.mark.parametrize("side", [8_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    png = bytearray(saved(IMAGE, "PNG"))
    struct.pack_into(">II", png, 16, side, side)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    with pytest.raises(BadFile, match="over 64 megapixels"):
        load(bytes(png))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "empty"),
        (b"some words", "not an image"),
        (saved(IMAGE, "JPEG")[:-60], "cut off"),
        (saved(IMAGE, "JPEG")[:40], "cut off"),
        (saved(IMAGE, "PNG")[:90], "cut off"),
        (np.zeros((4, 4, 7)), "no image"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(source, message):
    with pytest.raises(BadFile, match=message):
        load(source)


@given(st.sampled_from(["PNG", "JPEG", "GIF", "WEBP"]), st.integers(0, 400), st.binary(max_size=4))
def test_damaged_bytes_raise_only_bad_file(kind, at, noise):
    data = saved(IMAGE, kind)
    with suppress(BadFile):
        assert load(data[:at] + noise + data[at + len(noise) :]).pixels.shape[2] == 3
