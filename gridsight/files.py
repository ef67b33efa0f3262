"""Reading and writing files, with errors that say what to do."""

import errno
import hashlib
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from gridsight.engine import limits
from gridsight.engine.errors import BadFile, CannotWrite

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
    | {".heic", ".heif"}
)
JPEG = {"format": "JPEG", "quality": 90, "subsampling": 0}
WRITERS: dict[str, dict[str, Any]] = {  # by suffix; PNG's higher levels take several times as long
    ".png": {"format": "PNG", "compress_level": 1},
    ".jpg": JPEG,
    ".jpeg": JPEG,
    ".webp": {"format": "WEBP", "quality": 90},
}
SOFTWARE = "Gridsight"  # in the EXIF of our pictures, so that we replace no others unasked
TOO_LARGE = f"the file is over {limits.IMAGE_BYTES >> 20} MB: send a smaller copy"
REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "free some space, or choose another place"),
    **dict.fromkeys(
        (errno.EACCES, errno.EPERM, errno.EROFS), "choose a place that you may write to"
    ),
    errno.ENAMETOOLONG: "give a shorter name",
}


def contents(path: str | os.PathLike[str]) -> bytes:
    with opening(path) as file:
        return bounded(file)


@contextmanager
def opening(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to read. Turns the system's refusal into BadFile."""
    try:
        if Path(path).is_dir():
            raise BadFile("this is a folder: give a file, or use `gridsight batch`")
        with Path(path).open("rb") as file:
            yield file
    except FileNotFoundError:
        raise BadFile("there is no such file: check its name and folder") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadFile(f"the file cannot be opened ({cause}): check its name and rights") from None


def bounded(file: BinaryIO) -> bytes:
    data = file.read(limits.IMAGE_BYTES + 1)
    if not data:
        raise BadFile("the file is empty: save or send it again")
    if len(data) > limits.IMAGE_BYTES:
        raise BadFile(TOO_LARGE)
    return data


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into CannotWrite."""
    try:
        yield
    except OSError as error:
        remedy = REMEDIES.get(error.errno or 0, "choose another place")
        raise CannotWrite(f"cannot write {path} ({error.strerror or error}): {remedy}") from None


def check_writable(path: Path) -> None:
    """A rename would replace a read-only file without a word."""
    with writing(path):
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise CannotWrite(f"{path} is read-only: choose another name, or make it writable")


def save(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write a whole file or none: what was there stays until the new one is complete."""
    partial = path.with_name(f".{os.getpid()}.partial")
    check_writable(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def printable(text: str) -> str:
    """A file's name with what a terminal would obey, or an encoding refuse, spelt out."""
    return "".join(
        c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in text
    )


def own_name(file: str, ending: str, identity: str = "") -> str:
    """The name of an output for `file`: safe anywhere, and unlike that of any other input."""
    digest = hashlib.sha256(os.fsencode(identity or os.path.realpath(file))).hexdigest()[:8]
    stem = re.sub(r"[^\w-]+", "_", Path(file).stem).strip("_-")[:40]
    return f"{stem or 'image'}-{digest}.{ending}"


def is_own(path: Path) -> bool:
    """Is this a picture that `own_name` named?"""
    return bool(re.search(r"-[0-9a-f]{8}\.(hints(-step\d+)?|grid|unread)\.(png|jpg)$", path.name))


def encoded(picture: "Image", suffix: str) -> bytes:
    from PIL import ExifTags, Image

    buffer, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Software] = SOFTWARE
    picture.save(buffer, exif=exif, **WRITERS[suffix.lower()])
    return buffer.getvalue()


def drawn_by_us(path: Path) -> bool:
    from PIL import ExifTags, Image

    try:
        with Image.open(path) as picture:
            return picture.getexif().get(ExifTags.Base.Software) == SOFTWARE
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return False


def save_picture(picture: "Image", path: Path) -> None:
    save(path, encoded(picture, path.suffix))


def same_file(path: Path, other: str) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False
