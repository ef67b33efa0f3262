"""Any ordinary image → an upright Picture in sRGB. The bytes decide its kind, not its name."""

import io
import re
import struct
import warnings
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, PngImagePlugin, UnidentifiedImageError

from gridsight.engine import limits
from gridsight.engine.decoding import is_text
from gridsight.engine.errors import BadFile
from gridsight.vision.picture import Picture, Pixels

FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
TOO_LARGE = f"the image has over {limits.IMAGE_PIXELS // 10**6} megapixels: send a smaller copy"
BAND = 64  # rows
TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Colour primaries 12 of H.273, in PNG's cICP chunk or in the colr box of AVIF and HEIC.
NAMES_DISPLAY_P3 = re.compile(rb"\0\0\0\x04cICP\x0c|\0\0\0\x13colrnclx\0\x0c")
P3_PRIMARIES = {  # as an ICC profile gives them: XYZ under D50
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.2920, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}

# Pillow's remarks on sizes and metadata. A filter that came and went would not be thread-safe.
warnings.filterwarnings("ignore", module=r"PIL\.(Image|\w+ImagePlugin)$")
# Editors leave megabytes of XMP in one chunk. Pillow's limit on all text together still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


class TooLarge(BadFile):
    """Past one of the limits."""


class NotAnImage(BadFile):
    """Of no format that we read."""


def load(source: bytes | bytearray | memoryview | Image.Image | NDArray[np.generic]) -> Picture:
    """Take a file's bytes, a Pillow image, or a grey, RGB or RGBA array."""
    if isinstance(source, np.ndarray):
        array = checked_array(source)
        if array.shape[2:] == (3,):  # a video's frames come so, and need no more
            return Picture(array.copy())
        source = Image.fromarray(array)
    elif isinstance(source, bytearray | memoryview):
        source = bytes(source)
    elif not isinstance(source, bytes | Image.Image):
        raise TypeError("an image is a path, bytes, a Pillow image or an array")
    try:
        image = source if isinstance(source, Image.Image) else opened(source)
        if image.width * image.height > limits.IMAGE_PIXELS:
            raise TooLarge(TOO_LARGE)
        if not image.width * image.height:
            raise BadFile("the image has no pixels: take the screenshot again")
        image.load()
        profile = image.info.get("icc_profile")
        if not profile and isinstance(source, bytes) and NAMES_DISPLAY_P3.search(source, 0, 2**16):
            profile = display_p3()
        return Picture(in_srgb(upright(plain(image), image), profile))
    except BadFile:
        raise
    except Image.DecompressionBombError:
        raise TooLarge(TOO_LARGE) from None
    except MemoryError:
        raise BadFile("the image does not fit in memory: send a smaller copy") from None
    except Exception as error:  # decoders raise all kinds on damaged data
        raise BadFile("the image is cut off or damaged: save or send it again") from error


def opened(data: bytes) -> Image.Image:
    """The image with only its header read."""
    if not data:
        raise BadFile("the file is empty: save or send the screenshot again")
    if len(data) > limits.IMAGE_BYTES:
        raise TooLarge(f"the file is over {limits.IMAGE_BYTES >> 20} MB: send a smaller copy")
    if heic := is_heic(data):
        register_heic()
    try:
        return Image.open(io.BytesIO(data), formats=("HEIF",) if heic else FORMATS)
    except UnidentifiedImageError:
        if looks_like_image(data):
            raise
        raise NotAnImage("this is not an image: give a screenshot as PNG, JPEG or WebP") from None


def is_heic(data: bytes) -> bool:
    return data[4:8] == b"ftyp" and data[8:12] in HEIC_BRANDS and b"avif" not in data[:40]


def looks_like_image(data: bytes) -> bool:
    """By its first bytes, as Pillow's plugins judge them."""
    Image.init()
    tests = (Image.OPEN[name][1] for name in FORMATS)
    return is_heic(data) or (not is_text(data) and any(test and test(data[:16]) for test in tests))


@cache
def register_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        raise BadFile(
            "HEIC needs an extra: run `pip install pillow-heif` where Gridsight is installed "
            "(`pipx inject gridsight pillow-heif`), or send the screenshot as PNG or JPEG"
        ) from None
    pillow_heif.register_heif_opener()


def checked_array(array: NDArray[np.generic]) -> NDArray[np.uint8]:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if not shaped or not array.size or array.dtype.kind not in "uif":
        raise BadFile(
            f"an array of {array.dtype} and shape {array.shape} is no image: "
            "give numbers as height × width × RGB"
        )
    if array.shape[0] * array.shape[1] > limits.IMAGE_PIXELS:
        raise TooLarge(TOO_LARGE)
    return eight_bit(array)


def eight_bit(array: NDArray[np.generic]) -> NDArray[np.uint8]:
    if array.dtype == np.uint8:
        return np.asarray(array, np.uint8)
    values = np.nan_to_num(array.astype(np.float32), copy=False)
    peak = values.max()
    values *= 255 if array.dtype.kind == "f" and peak <= 1 else 1 / 257 if peak > 255 else 1
    return np.asarray(values.clip(0, 255, out=values).round(out=values), np.uint8)


@cache
def display_p3() -> bytes:
    """sRGB's profile, whose tone curve Display P3 shares, with P3's primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in P3_PRIMARIES.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(x * 65536) for x in xyz))
    return bytes(profile).replace("sRGB".encode("utf-16-be"), "P3  ".encode("utf-16-be"))


def plain(image: Image.Image) -> Image.Image:
    """In RGB, RGBA or CMYK."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16-bit grey
        image = Image.fromarray(eight_bit(np.asarray(image)))
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        if image.getbbox():  # some emulators leave the alpha at 0
            return image
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def in_srgb(image: Image.Image, profile: bytes | None) -> Pixels:
    """On white. It works band by band, as each step would hold another copy of the whole."""
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, BAND):
        band = image.crop((0, top, image.width, min(top + BAND, image.height)))
        if band.mode == "RGBA":
            layer, band = band, Image.new("RGB", band.size, "white")
            band.paste(layer, mask=layer)
        if profile and (transform := to_srgb(profile, band.mode)):
            band = transform.apply(band)
        pixels[top : top + BAND] = np.asarray(band if band.mode == "RGB" else band.convert("RGB"))
    return pixels


@lru_cache(maxsize=8)
def to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where the profile is sRGB already, or is of no use."""
    try:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "sRGB" in (own.profile.profile_description or ""):
            return None
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(own, srgb, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except (OSError, ImageCms.PyCMSError):
        return None


def upright(image: Image.Image, original: Image.Image) -> Image.Image:
    """Turn `image` as the original's EXIF says. Damaged EXIF says nothing."""
    try:
        turn = TURNS.get(original.getexif().get(ExifTags.Base.Orientation, 1))
    except (OSError, SyntaxError, ValueError, struct.error):
        return image
    return image if turn is None else image.transpose(turn)
