"""Turning one image file into an upright, square color image."""

import re
import sys
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

MAX_MEGAPIXELS = 120
# Not all that Pillow knows: some of its formats are decoded by running another program.
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF", "AVIF", "HEIF", "PPM")
# For each value of the rotation tag, what makes the photo upright.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Image.init()
pillow_heif.register_heif_opener()


class Unreadable(Exception):
    """A file gives no image. The message says why, and what to do."""


def is_photo(path: Path) -> bool:
    """Whether a file is meant as a photo, by its name or by its content."""
    if path.suffix.lower() in Image.registered_extensions():
        return True
    try:
        read(path, 1)
    except Unreadable:
        return False
    return True


def read(path: Path, size: int) -> np.ndarray:
    """The central square of a photo, as size × size × 3 bytes."""
    if path.suffix == ".icloud":
        raise Unreadable("still in iCloud; download it")
    if not path.is_file():
        raise Unreadable("not a file, or a link that leads nowhere")
    if path.stat().st_size == 0:
        raise Unreadable("the file is empty")
    try:
        # Given a path, Pillow maps an uncompressed TIFF into memory, and scrambles it if it lies on its side.
        with path.open("rb") as file:
            photo = upright_rgb(file, size)
    except Exception as error:  # Pillow's decoders raise errors of many types on a damaged file.
        raise Unreadable(explain(error, path)) from error
    return np.array(ImageOps.fit(photo, (size, size), Image.Resampling.LANCZOS))


def explain(error: Exception, path: Path) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return f"larger than the limit of {MAX_MEGAPIXELS} megapixels; scale it down"
    if isinstance(error, UnidentifiedImageError):
        return "damaged, or not in a supported format; export it as JPEG or PNG"
    if isinstance(error, PermissionError):
        return "no permission to read it"
    if re.search("truncated|unexpected end of file", str(error), re.IGNORECASE):
        return "the file is cut short"
    return f"cannot be decoded: {error}".strip()


def upright_rgb(file: BinaryIO, size: int) -> Image.Image:
    """The whole photo in 8-bit color, turned as its rotation tag says."""
    image = Image.open(file, formats=[name for name in FORMATS if name in Image.OPEN])
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        raise Image.DecompressionBombError
    enough = max(256, 2 * size)
    image.draft(None, (enough, enough))  # A JPEG can be decoded faster at down to an eighth of its size.
    has_16_bit_color = any(re.search("RGBA?;16", str(tile[3])) for tile in image.tile)
    upright = turned_upright(image)
    if has_16_bit_color:
        high_bytes = np.asarray(upright)[..., :3]
        if high_bytes.max() < 16:  # The camera filled at most 12 bits, so the high bytes are nearly black.
            return in_8_bits(256 * high_bytes.astype(np.uint16) + low_bytes(file))
    return as_rgb(upright)


def turned_upright(image: Image.Image) -> Image.Image:
    """ImageOps.exif_transpose would also write every tag again, and so fail on an odd GPS tag."""
    image.load()  # Loading a TIFF turns it and removes its tag, so read the tag afterward.
    turn = TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return image if turn is None else image.transpose(turn)


def low_bytes(file: BinaryIO) -> np.ndarray:
    """The low bytes of a photo in 16-bit color.

    Pillow keeps only the high bytes. If we tell it that the file has the other byte order, it keeps the low
    ones. The order is the last letter of a mode such as "RGB;16B": big-endian, little-endian or native.
    """
    other_order = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
    image = Image.open(file)
    for n, (decoder, box, offset, options) in enumerate(image.tile):
        mode, *rest = options if isinstance(options, tuple) else [str(options)]
        swapped = mode[:-1] + other_order[mode[-1]]
        image.tile[n] = ImageFile._Tile(decoder, box, offset, (swapped, *rest))
    return np.asarray(turned_upright(image))[..., :3]


def in_8_bits(levels: np.ndarray) -> Image.Image:
    """Reduce 16-bit levels. A file does not say how many bits the camera filled, so its maximum decides."""
    brightest = levels.max()
    if brightest >= 2**12:
        levels = levels // 256
    elif brightest >= 2**8:
        levels = levels // 16
    return Image.fromarray(levels.astype(np.uint8))


def as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255, and so turn them white.
        levels = np.asarray(image)
        if image.mode == "F" or levels.min() < 0 or levels.max() >= 2**16:
            raise ValueError("its pixels are not 8-bit or 16-bit levels")
        image = in_8_bits(levels)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
