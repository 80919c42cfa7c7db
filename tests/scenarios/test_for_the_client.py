import io
from urllib.parse import parse_qs, urlsplit

import pytest
from pypdf import PdfReader

from tests.fakes import slack_events
from tests.fakes.model import call
from tests.firm import HALA, MONA, picture

PRIVATE = ("Tarek Sample", "1100000102", "7,250,000", "C1-02")  # Of R202.
on_sqlite = pytest.mark.only_on("sqlite")


def read(pdf):
    pages = PdfReader(io.BytesIO(pdf)).pages
    return len(pages), sum(len(page.images) for page in pages), " ".join(page.extract_text() for page in pages)


def test_a_message_for_whatsapp_is_in_the_clients_language_and_on_her_timeline(world):
    mona = world.desk(MONA)
    mona("update_customer", customer="Sara", language="ar")
    before = mona("get_customer", customer="Sara")
    answer = world.dm().say(
        "send Sara these", call("share_listings", properties=["S1001", "R202"], customer="Sara"), "Ready."
    )

    text, [button] = world.model.results[-1]["text"], [each for each in answer.buttons if "url" in each]
    where = urlsplit(button["url"])
    assert (where.netloc, where.path, parse_qs(where.query)["text"]) == ("wa.me", "/201223456789", [text])
    assert all(each in text for each in ("أهلًا Sara Nabil", "الشيخ زايد", "7,400,000", "Firm T1"))
    assert not [each for each in PRIVATE if each in text]
    assert not world.send(slack_events.press(MONA, answer, button))

    after = mona("get_customer", customer="Sara")
    assert "Prepared for WhatsApp: S1001, R202" in [each["what"] for each in after["timeline"]]
    assert after["stage"] == before["stage"]


@on_sqlite
def test_a_long_message_is_shortened_to_fit_its_button_and_a_sold_listing_is_refused(hala):
    refs = [f"JP{101 + number}" for number in range(10)]
    shared = hala("share_listings", properties=refs[:5], language="ar")
    assert len(shared["whatsapp"]) <= 3000 and parse_qs(urlsplit(shared["whatsapp"]).query)["text"] == [shared["text"]]
    assert "copy it" in hala("share_listings", properties=refs, language="ar")["note"]
    hala("update_property", property="JP101", status="sold")
    assert "no longer available" in hala("share_listings", properties=refs)["error"]


def test_a_brochure_is_uploaded_once_with_all_that_a_client_needs_and_nothing_private(world, site):
    hala = world.desk()
    hala("update_profile", phone="01001112223")
    hala("update_property", property="R202", description='#panic("x") $5 *bold* ☀️ Call 01100000102')
    hala("update_property", property="R202", set=[f"photo={site.put('/front.webp', picture(kind='WEBP'))}"])
    hala("add_photos", property="R202", files=[hala.upload("hall.jpg", picture("red"))])
    world.slack.fail("files.completeUploadExternal", "drop_after")
    dm = world.dm(HALA)
    dm.say("a brochure", call("make_brochure", properties=["R202"]), "Here.")
    world.wait(minutes=1)

    [file] = world.slack.shared_files
    pages, photos, text = read(file.content)
    assert (file.channel, file.name, pages, photos) == (HALA.dm, "R202-en.pdf", 2, 2)
    expected = ("Firm T1", "Hala Samir", "+20 10 01112223", "EGP 7,400,000", "EGP 235,000", '#panic("x") $5 *bold*')
    assert not [each for each in expected if each not in text]
    assert not [each for each in PRIVATE if each in text]


@on_sqlite
@pytest.mark.parametrize("language", ["en", "ar"])
@pytest.mark.parametrize("count", [2, 5])
def test_several_are_compared_and_a_photo_that_cannot_be_had_is_named(world, site, language, count):
    hala = world.desk()
    hala("update_property", property="JP101", set=[f"photo={site.origin}/gone.jpg"])
    rows = hala("search_properties", compound="Juniper Park", limit=20)["results"]
    compared = sorted((each for each in rows if each["ref"].startswith("JP")), key=lambda each: each["ref"])[:count]
    brochure = hala.result("make_brochure", properties=[each["ref"] for each in compared], language=language)
    pages, _photos, text = read(brochure.pdf)
    assert pages == 1 and all(f"{each['price']:,}" in text for each in compared)
    assert "It lacks 1 photo. 127.0.0.1 has nothing at that address" in brochure.notes[0]


@on_sqlite
def test_an_app_with_the_released_scopes_works_and_is_told_what_a_brochure_needs(world):
    world.slack.scopes = [each for each in world.slack.scopes if each not in ("files:write", "commands")]
    (dm := world.dm()).say("a brochure", call("make_brochure", properties=["S1001"]), "Here.")
    assert dm.answers[0] == "Here." and "lacks the files:write scope" in dm.answers[1]
