"""The classifier and the sounding of Latin letters, neither of which needs a firm."""

import pytest

from bot.model.reader.classifier import classifier_for
from bot.model.reader.examples import further_examples
from tools.kit.registry import discover
from tools.language.message import Message


@pytest.mark.parametrize(
    ("text", "tool"),
    [
        ("scrap Dina's appointment", "cancel_viewing"),
        ("اسحب عرض دينا", "cancel_offer"),
        ("fakarny bokra akalem el malek", "set_reminder"),
    ],
)
def test_it_tells_the_tool_from_words_alone_in_any_script(text, tool):
    chances = classifier_for(discover()).chances(Message(text))
    assert (max(chances, key=chances.get), sum(chances.values())) == (tool, pytest.approx(1))


def test_every_further_example_is_of_a_tool_that_the_reader_may_call():
    assert further_examples().keys() <= {each.name for each in discover() if each.examples}


@pytest.mark.parametrize(
    ("spellings", "arabic"),
    [
        ("e7gez e7giz i7jiz a7gez ehgez", "احجز"),
        ("ar5as arkhas ar5s", "ارخص"),
        ("asanser asanseer 2asansir", "اسانسير"),
        ("me7tag m7tag me7taag mi7taj", "محتاج"),
    ],
)
def test_a_word_is_known_by_its_sound_however_it_is_spelled(spellings, arabic):
    assert {Message(f"3ayez {each}").key(1) for each in spellings.split()} == {arabic}


@pytest.mark.parametrize("text", ["we'll do 3br 2ba, 150m2, on the 2nd at 5pm", "I wish Lisa had 3 mn", "Ras El Hekma"])
def test_english_is_not_taken_for_arabic(text):
    assert [word.key for word in Message(text).words if word.is_sounded] == []
