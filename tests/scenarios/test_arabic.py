"""Someone who writes Arabic reads Arabic: everywhere but in the firm's own data, and in ids."""

import re

import pytest

from store.firm.members import Member
from tests.fakes.model import call
from tests.firm import HALA, MONA, stock
from tests.world import booking
from tools.language import wording
from tools.language.phrases import say

pytestmark = pytest.mark.only_on("sqlite")

PEOPLE = "Mona Adel Hala Samir Sara Nabil sara nabil example com"


def english_in(text):
    data = " ".join([PEOPLE, *(f"{row['district']} {row['city']}" for row in stock())])
    bare = re.sub(r"<https?:[^|>]*\||:[a-z_]+:|https?://\S+", " ", text)  # Links and emoji show no letters.
    return sorted(set(re.findall(r"[A-Za-z]{2,}", bare)) - set(data.split()))


def test_a_booking_from_search_to_outcome_shows_no_english(world):
    thread = world.thread()
    found = thread.say("شقق في سموحة", call("search_properties", district="سموحة", max_price=4e6), "وجدت هذه.")
    world.press(MONA, found, "المزيد")
    world.press(MONA, found, "احجز")
    clash = world.submit(MONA, customer="سارة", day="2027-01-01", time="17:00")
    world.submit(MONA, customer="سارة", day="2027-01-05", time="17:00")
    card = thread.messages[-1]
    assert all(each in card.shown for each in ("حجز معاينة", "الثلاثاء 5 يناير 2027، 17:00 (توقيت مصر)"))
    world.press(MONA, card, "موافقة")
    home = world.open_home(MONA)
    [reminder] = world.wait("2027-01-05 16:00")
    [question] = world.wait("2027-01-05 18:00")

    assert ("تذكير بمعاينة" in reminder.shown, question.labels) == (True, ["أعجبه", "غير مهتم", "لم يحضر"])
    [mail] = world.mailbox.received
    form = [each["label"]["text"] for each in world.slack.forms[-1]["blocks"]]
    steps = [title for message in world.slack.messages for title, _ in message.steps]
    shown = [each.shown for each in (*world.slack.messages, home)]
    letter = [mail["Subject"], mail.get_body(("plain",)).get_content()]
    assert english_in(" ".join([*shown, *form, *steps, *clash.values(), *letter])) == []


def test_a_managers_home_tab_too(world):
    world.dm(HALA).say("صباح الخير يا سمسار", "صباح النور.")
    assert english_in(world.open_home(HALA).shown) == []


def test_a_customer_called_may_is_no_month(world):
    card = world.thread().say("احجز معاينة بكرة", booking(customer="May"))
    assert ("May" in card.shown, "مايو" in card.shown) == (True, False)


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("hello there", "book it for عبد الرحمن الشناوي tomorrow", "en"),
        ("hello there", "سارة", "en"),
        ("عايز شقة", "احجز S1001 ل Sara Nabil بكرة", "ar"),
        ("عايز شقة", "S1001", "ar"),
        ("عايز شقة", "show me the cheapest", "en"),
    ],
)
def test_a_name_in_the_other_script_does_not_change_the_language(world, before, text, after):
    thread = world.thread()
    thread.say(before, "…")
    thread.say(text, "…")
    assert [each.language for each in world.rows(Member) if each.user_id == MONA.id] == [after]


def test_a_currency_with_a_latin_sign_is_written_by_its_code():
    written = [say(wording.money(100, code), "ar") for code in ("USD", "GBP", "EUR", "EGP")]
    assert written == ["100 USD", "100 GBP", "100 €", "100 ج.م"]
