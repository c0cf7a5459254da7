"""Cutting the white sides off a slider's pictures, so that a slide or a phone can show them larger."""

import io

from PIL import Image, ImageChops

PADDING = 8  # pixels of white that stay


def blank_margin(png: bytes) -> int:
    """How many columns of pixels can go on the left, and as many on the right."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    drawn = ImageChops.invert(picture).getbbox()
    if drawn is None:
        return 0
    left, _, right, _ = drawn
    return max(0, min(left, picture.width - right) - PADDING)


def without_margin(png: bytes, margin: int) -> Image.Image:
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return picture.crop((margin, 0, picture.width - margin, picture.height))
