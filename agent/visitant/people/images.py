"""Decodes photos as phones, cameras and editors save them."""

import math
import warnings
from contextlib import suppress
from typing import BinaryIO, NamedTuple

import cv2
import numpy as np
import PIL.Image
from PIL import ExifTags, ImageOps

from visitant.people.files import Unusable, check_pixels, too_many_pixels
from visitant.vision.frame import Image

with suppress(ImportError):
    import pillow_heif

    pillow_heif.register_heif_opener()

# Pillow reads more, some of them by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "JPEG2000", "PPM")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*")

# `check_pixels` has the last word, and its limit lies between Pillow's warning and Pillow's error.
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)


class NotAPhoto(Unusable):
    """It may still be a video."""


class Decoded(NamedTuple):
    pixels: Image
    """Upright BGR."""
    size: tuple[int, int]
    """The upright photo's own width and height, which may be more than the pixels'."""


def decode_photo(stream: BinaryIO, side: float) -> Decoded:
    """A JPEG is decoded only as finely as it takes for its longer side to have `side` pixels."""
    try:
        photo = _open(stream)
        width, height = photo.size
        check_pixels(width, height)
        scale = side / max(width, height)
        photo.draft("RGB", (math.ceil(width * scale), math.ceil(height * scale)))
        photo.load()
        sideways = photo.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        if photo.format != "JPEG" and photo.format != "MPO":
            width, height = photo.size  # some formats turn the picture as they load it
        ImageOps.exif_transpose(photo, in_place=True)
        return Decoded(_bgr(photo), (height, width) if sideways else (width, height))
    except PIL.UnidentifiedImageError:
        raise _unidentified(stream) from None
    except PIL.Image.DecompressionBombError:
        raise too_many_pixels() from None
    except Unusable:
        raise
    except Exception as error:  # each decoder has errors of its own for a damaged file
        raise Unusable(f"a damaged photo ({str(error).strip()})") from None


def megapixels(stream: BinaryIO) -> float:
    """From the header alone. 0 where that cannot be read, which decoding will then explain."""
    try:
        return math.prod(_open(stream).size) / 1e6
    except PIL.Image.DecompressionBombError:
        return math.inf
    except Exception:
        return 0


def _open(stream: BinaryIO) -> PIL.Image.Image:
    PIL.Image.init()
    stream.seek(0)
    return PIL.Image.open(stream, formats=[name for name in _FORMATS if name in PIL.Image.OPEN])


def _unidentified(stream: BinaryIO) -> Unusable:
    stream.seek(0)
    head = stream.read(12)
    if head[4:] in _HEIC_BRANDS and "HEIF" not in PIL.Image.OPEN:
        return Unusable("a HEIC photo; install `visitant[heic]` to read it, or save it as JPEG")
    if head.startswith(_SIGNATURES) or head[4:] in _HEIC_BRANDS:
        return Unusable("a damaged photo")
    return NotAPhoto("not a photo in a format that Visitant reads")


def _bgr(photo: PIL.Image.Image) -> Image:
    if photo.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        photo = PIL.Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = PIL.Image.alpha_composite(PIL.Image.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    return cv2.cvtColor(np.asarray(photo if photo.mode == "RGB" else photo.convert("RGB")), cv2.COLOR_RGB2BGR)
