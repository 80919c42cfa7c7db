from string import Formatter

import pytest

from tests import catalogue
from tools.language.phrases import _, plural, say

every_catalogue = pytest.mark.parametrize("path", catalogue.CATALOGUES, ids=lambda path: path.stem)


def placeholders(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}


@every_catalogue
def test_every_message_is_translated_and_none_is_left_over(path):
    found = catalogue.read(path)
    assert {each.id for each in found} == {each.id for each in catalogue.marked()}, "run make translations"
    for message in (each for each in found if each.id):
        if message.pluralizable:
            assert len(message.string) == found.num_plurals
            wanted = placeholders(message.id[1])
            assert all(form and placeholders(form) | {("n", "")} == wanted for form in message.string), message.id
        else:
            assert message.string and placeholders(message.string) == placeholders(message.id), message.id
        assert not message.fuzzy, message.id


@pytest.mark.parametrize(
    ("count", "arabic"),
    [(1, "عقار واحد"), (2, "عقاران"), (7, "7 عقارات"), (61, "61 عقارًا"), (1100, "1,100 عقار")],
)
def test_arabic_has_its_own_plurals(count, arabic):
    assert say(plural("{n} listing", "{n} listings", count), "ar") == arabic


def test_data_is_never_translated_or_formatted():
    assert say(_("Approved by {who}.", who="May {x}"), "ar") == "وافق عليه May {x}."
    assert say("Customer", "ar") == "Customer"
