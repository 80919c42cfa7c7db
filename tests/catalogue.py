"""`make translations`: bring each catalogue into line with the messages that the code marks."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted((ROOT / "tools" / "language" / "catalogues").glob("*.po"))


def marked():
    template = Catalog()
    for package in ("bot", "tools"):
        for file, _line, message, *_ in extract_from_dir(ROOT / package, keywords={"_": None, "plural": (1, 2)}):
            template.add(message, locations=[(f"{package}/{file}", None)])
    return template


def read(path):
    with path.open("rb") as file:
        return read_po(file)


if __name__ == "__main__":
    for path in CATALOGUES:
        catalogue = read(path)
        catalogue.update(marked(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)
