"""Any photo, as a modest JPEG that is the right way up and says nothing of where it was taken."""

from functools import partial

from PIL.Image import DecompressionBombError

from tools.kit import children
from tools.kit.results import Refusal
from tools.kit.shrinking import MOST_PIXELS, shrink
from tools.language.phrases import _

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".heic")


async def as_jpeg(name: str, content: bytes) -> bytes:
    try:
        return await children.run(name, partial(shrink, content))
    except DecompressionBombError:
        limit = MOST_PIXELS // 10**6
        raise Refusal(_("{file} is over the limit of {limit} million pixels.", file=name, limit=limit)) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal(_("{file} is damaged, or is not a JPEG, PNG or WebP picture.", file=name)) from None
