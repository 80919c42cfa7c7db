"""From a brochure's words and photos to a PDF. The words reach the template as data, never as its source."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tools.kit import children, pictures
from tools.kit.errands import Errand, Web
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sharing.typesetting import typeset

Source = bytes | str  # A JPEG, or a photo's address.
MOST_PHOTO_BYTES = 20 * 2**20
SECONDS_A_PHOTO = 15


class Printed(NamedTuple):
    pdf: bytes
    unfetched: list[str]  # For each photo that was left out, why.


@dataclass(frozen=True)
class Printing(Errand[Printed]):
    content: str = field(repr=False)  # JSON.
    language: str
    photos: tuple[tuple[Source, ...], ...] = field(repr=False)  # Of each listing.

    async def run(self, web: Web) -> Printed:
        if not find_spec("typst"):
            raise Refusal(_('Brochures need an extra. Whoever runs Simsar can add it: pip install ".[brochures]"'))
        unfetched: list[str] = []

        async def jpeg(source: Source) -> bytes | None:
            if isinstance(source, bytes):
                return source
            try:
                page = await web.get(source, most_bytes=MOST_PHOTO_BYTES, seconds=SECONDS_A_PHOTO)
                return await pictures.as_jpeg(_("A photo"), page.content)
            except Refusal as refusal:
                unfetched.append(refusal.reason)
                return None

        fetched = await asyncio.gather(*(asyncio.gather(*map(jpeg, sources)) for sources in self.photos))
        jpegs = [list(filter(None, each)) for each in fetched]
        with TemporaryDirectory() as root:  # Made here, as a child that is ended cannot tidy up.
            pdf = await children.run(_("The brochure"), partial(typeset, self.content, self.language, jpegs, root))
        return Printed(pdf, unfetched)
