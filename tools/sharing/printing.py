"""From a brochure's words and photos to a PDF. The words reach the template as data, never as its source."""

import asyncio
import json
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from tools.kit import pictures
from tools.kit.errands import Errand, Web
from tools.kit.results import Refusal
from tools.language.phrases import _

if TYPE_CHECKING:
    import typst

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
                return await asyncio.to_thread(pictures.as_jpeg, _("A photo"), page.content)
            except Refusal as refusal:
                unfetched.append(refusal.reason)
                return None

        fetched = await asyncio.gather(*(asyncio.gather(*map(jpeg, sources)) for sources in self.photos))
        pdf = await asyncio.to_thread(self._typeset, [list(filter(None, each)) for each in fetched])
        return Printed(pdf, unfetched)

    def _typeset(self, jpegs: list[list[bytes]]) -> bytes:
        import typst

        with TemporaryDirectory() as root:  # All that the template may read.
            paths = [[f"/{listing}-{at}.jpg" for at in range(len(each))] for listing, each in enumerate(jpegs)]
            for names, contents in zip(paths, jpegs, strict=True):
                for name, content in zip(names, contents, strict=True):
                    Path(root + name).write_bytes(content)
            inputs = {"content": self.content, "language": self.language, "photos": json.dumps(paths)}
            template = (files(__package__) / "brochure.typ").read_bytes()
            pdf = typst.compile(template, root=root, font_paths=_fonts(), sys_inputs=inputs, timestamp=0)  # type: ignore[type-var]
        return bytes(pdf)


@cache
def _fonts() -> "typst.Fonts":
    import fontpkg_ibm_plex_sans_arabic as plex
    import typst

    return typst.Fonts(include_system_fonts=False, font_paths=[str(plex.ROOT / "files")])
