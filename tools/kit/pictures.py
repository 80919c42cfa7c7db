"""Any photo, as a modest JPEG that is the right way up and says nothing of where it was taken."""

import io

from PIL import Image, ImageOps

from tools.kit.results import Refusal
from tools.language.phrases import _

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".heic")
MOST_PIXELS = 120_000_000  # A phone's largest is 108 million.
LONGEST_SIDE = 1600


def as_jpeg(name: str, content: bytes) -> bytes:
    try:
        with Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "WEBP", "GIF")) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE), reducing_gap=1)
            upright = ImageOps.exif_transpose(opened)
            flat = Image.new("RGB", upright.size, "white")
            flat.paste(upright, mask=upright.convert("RGBA") if upright.has_transparency_data else None)
    except Image.DecompressionBombError:
        limit = MOST_PIXELS // 10**6
        raise Refusal(_("{file} is over the limit of {limit} million pixels.", file=name, limit=limit)) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal(_("{file} is damaged, or is not a JPEG, PNG or WebP picture.", file=name)) from None
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=82)
    return jpeg.getvalue()
