"""Decoding a picture and making a small JPEG of it. It runs in a child process, so it imports nothing of Simsar's."""

import io

from PIL import Image, ImageOps

MOST_PIXELS = 120_000_000  # A phone's largest is 108 million.
LONGEST_SIDE = 1600


def shrink(content: bytes) -> bytes:
    with Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "WEBP", "GIF")) as opened:
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE), reducing_gap=1)
        upright = ImageOps.exif_transpose(opened)
        flat = Image.new("RGB", upright.size, "white")
        flat.paste(upright, mask=upright.convert("RGBA") if upright.has_transparency_data else None)
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=82)
    return jpeg.getvalue()
