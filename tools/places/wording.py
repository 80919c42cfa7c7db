"""A place's name in the reader's script."""

from tools.language.phrases import Phrase
from tools.language.text import is_arabic
from tools.language.wording import OWN_PLACES
from tools.places import atlas


def place_name(name: str) -> Phrase:
    """In Arabic it is the name that the firm has taught, or the one on the shipped list, or else as it is stored."""
    taught = OWN_PLACES.get({}).get(name, ())

    def render(language: str) -> str:
        if language != "ar" or is_arabic(name):
            return name
        listed = atlas.of_countries(*atlas.CURRENCY_OF).find(name) or atlas.landmarks().find(name)
        return next(filter(is_arabic, [*taught, *(listed.aliases if listed else ())]), name)

    return Phrase(render)
