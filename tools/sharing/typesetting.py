"""Running typst on the brochure's template. It runs in a child process, so it imports nothing of Simsar's."""

import json
from importlib.resources import files
from pathlib import Path


def typeset(content: str, language: str, jpegs: list[list[bytes]], root: str) -> bytes:
    """Make the PDF. `root` is an empty folder, and all that the template may read."""
    import fontpkg_ibm_plex_sans_arabic as plex
    import typst

    paths = [[f"/{listing}-{at}.jpg" for at in range(len(each))] for listing, each in enumerate(jpegs)]
    for names, pictures in zip(paths, jpegs, strict=True):
        for name, picture in zip(names, pictures, strict=True):
            Path(root + name).write_bytes(picture)
    inputs = {"content": content, "language": language, "photos": json.dumps(paths)}
    template = (files(__package__) / "brochure.typ").read_bytes()
    fonts = typst.Fonts(include_system_fonts=False, font_paths=[str(plex.ROOT / "files")])
    pdf = typst.compile(template, root=root, font_paths=fonts, sys_inputs=inputs, timestamp=0)  # type: ignore[type-var]
    return bytes(pdf)
