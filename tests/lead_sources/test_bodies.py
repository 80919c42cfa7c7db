"""Each sender's shape of body is read as the same lead."""

import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.kit.invoke import Caller
from tools.lead_sources import bodies, people

pytestmark = pytest.mark.only_on("sqlite")

NAME, PHONE, LOCAL, EMAIL = "Laila Mansour", "+201098765432", "01098765432", "laila@example.com"
GOOGLE = {
    "lead_id": "TeSter-123",
    "api_version": "1.0",
    "form_id": 1012345678,
    "campaign_id": 20000000000,
    "google_key": "s3cret",
    "gcl_id": "abc",
    "creative_id": 30000000000,
    "user_column_data": [
        {"column_id": "FIRST_NAME", "string_value": "Laila"},
        {"column_id": "LAST_NAME", "string_value": "Mansour", "column_name": "Last Name"},
        {"column_id": "PHONE_NUMBER", "string_value": PHONE, "column_name": "User Phone"},
        {"column_id": "EMAIL", "string_value": EMAIL, "column_name": "User Email"},
    ],
}
TYPEFORM = {
    "event_id": "01F",
    "event_type": "form_response",
    "form_response": {
        "token": "a3a12",
        "hidden": {"utm_campaign": "Winter"},
        "definition": {"fields": [{"id": "a", "title": "What's your name?"}, {"id": "d", "title": "Your budget?"}]},
        "answers": [
            {"type": "text", "text": NAME, "field": {"id": "a"}},
            {"type": "phone_number", "phone_number": PHONE, "field": {"id": "b"}},
            {"type": "email", "email": EMAIL, "field": {"id": "c"}},
            {"type": "choice", "choice": {"label": "3-4M"}, "field": {"id": "d"}},
        ],
    },
}
ELEMENTOR = {"form[id]": "4f", "form[name]": "Contact us", "meta[remote_ip][title]": "Remote IP"}
ELEMENTOR["meta[remote_ip][value]"] = "203.0.113.9"
for field_id, title, value in (("name", "كيف نناديك", NAME), ("field_9a", "", LOCAL), ("email", "Email", EMAIL)):
    parts = {"id": field_id, "type": "text", "title": title, "value": value, "raw_value": value, "required": "1"}
    ELEMENTOR |= {f"fields[{field_id}][{part}]": each for part, each in parts.items()}
FLAT = {"name": NAME, "phone": LOCAL, "email": EMAIL}
SHAPES = {
    "flat": FLAT,
    "in a list": [FLAT],
    "nested": {"data": {"contact": FLAT, "campaign": {"name": "Winter"}}},
    "parts of a name": {"name": {"first": "Laila", "last": "Mansour"}, "phone": {"number": LOCAL}, "email": EMAIL},
    "camel case": {"firstName": "Laila", "lastName": "Mansour", "mobileNumber": 1098765432, "emailAddress": EMAIL},
    "pairs": [{"name": label, "value": value} for label, value in FLAT.items()],
    "beside an agent": {"agent": {"name": "Mona Adel", "phone": "01001112223", "email": "m@example.com"}}
    | {"enquirer": {"name": NAME, "phone_number": PHONE, "email": EMAIL}},
    "google": GOOGLE,
    "typeform": TYPEFORM,
    "contact form 7": {"your-name": NAME, "your-email": EMAIL, "your-tel": LOCAL, "your-message": "Sara sent me here."},
    "elementor": urlencode({"Name": NAME, "Email": EMAIL, "Phone": LOCAL, "form_id": "4f", "form_name": "Contact us"}),
    "elementor, advanced": urlencode(ELEMENTOR),
    "arabic": urlencode({"الاسم": NAME, "رقم الموبايل": "٠١٠٩٨٧٦٥٤٣٢", "البريد الإلكتروني": EMAIL}),
    "arabic questions": {"ما اسمك؟": NAME, "رقم هاتفك": "۰۱۰ ۹۸۷۶ ۵۴۳۲", "بريدك الإلكتروني": EMAIL},
}


def read(body, content_type=""):
    return bodies.deliveries((body if isinstance(body, str) else json.dumps(body)).encode(), content_type)


@pytest.fixture
def who(hala):
    def enquirer(body, content_type=""):
        [delivery] = read(body, content_type)
        with hala.database.transaction(hala.org_id) as db:
            return people.enquirer(Caller(hala.person.id, hala.policy).context(db), delivery.lead.answers)

    return enquirer


def test_every_shape_gives_the_same_person(who):
    found = {shape: who(body).person for shape, body in SHAPES.items()}
    assert {shape: (each.name, each.phones, each.email) for shape, each in found.items()} == dict.fromkeys(
        SHAPES, (NAME, [PHONE], EMAIL)
    )


def test_a_form_in_parts_is_read_and_its_file_is_only_named(who):
    parts = [('name="الاسم"', "ليلى منصور"), ('name="phone"', LOCAL), ('name="cv"; filename="cv.pdf"', "%PDF")]
    body = "".join(f"--cut\r\nContent-Disposition: form-data; {about}\r\n\r\n{value}\r\n" for about, value in parts)
    found = who(f"{body}--cut--\r\n", "multipart/form-data; boundary=cut")
    assert (found.person.name, found.person.phones, found.answers) == ("ليلى منصور", [PHONE], [("cv", "cv.pdf")])


@pytest.mark.parametrize(
    ("body", "origin"),
    [
        (GOOGLE, ("20000000000", "30000000000", None)),
        (TYPEFORM, ("Winter", None, None)),
        (SHAPES["nested"], ("Winter", None, None)),
        (
            FLAT | {"utm_campaign": "Winter", "utm_content": "Reel", "listing": {"reference": "S1"}},
            ("Winter", "Reel", "S1"),
        ),
        (
            FLAT | {"Page URL": "https://nile.example/?utm_campaign=New+Year", "كود الوحدة": "S2"},
            ("New Year", None, "S2"),
        ),
    ],
)
def test_where_it_came_from_is_taken_out(body, origin):
    [(lead, _identity, _has_an_id)] = read(body)
    assert (lead.campaign, lead.advert, lead.listing_ref) == origin


def test_googles_key_is_dropped_even_from_a_body_that_is_cut_short():
    for body in (json.dumps(GOOGLE), json.dumps(GOOGLE)[:-9], urlencode({"google_key": "s3cret", **FLAT})):
        [delivery] = read(body)
        assert "Laila" in str(delivery) and "s3cret" not in str(delivery)


def test_needs_are_taken_only_where_they_are_sure(who):
    sure = who(FLAT | {"What is your budget?": "3-4 million", "المنطقة": "سموحة", "bedrooms": "3"})
    assert sure.needs == {"min_price": 3_000_000, "max_price": 4_000_000, "district": "Smouha", "min_bedrooms": 3}
    assert len(sure.answers) == 3
    doubtful = who(FLAT | {"budget": "5", "area": "somewhere quiet", "bedrooms": "a few"})
    assert (doubtful.needs, len(doubtful.answers)) == ({}, 3)


def test_a_stranger_chooses_neither_agent_nor_stage(who):
    found = who(FLAT | {"agent": "Karim", "status": "won", "source": "Referral", "hot": "yes"})
    assert (found.person.agent, found.person.details, len(found.answers)) == (None, {"email": EMAIL}, 4)


def test_what_is_not_a_name_or_a_phone_stays_an_answer(who):
    said = {"email": EMAIL, "phone": "12345", "message": "Ahmed told me to ask about the flat"}
    found = who(said)
    assert (found.person.name, found.person.phones, list(dict(found.answers))) == ("No name", [], ["phone", "message"])
    assert who({"name": NAME, "phone": "12345", "customer_id": LOCAL}) is None


def test_several_people_in_one_body_are_several_leads():
    other = {"name": "Hany Lotfy", "phone": "01098765433"}
    for body in ([FLAT, other], {"lead_id": "7", "campaign": "Winter", "result": {"items": [FLAT, other]}}):
        first, second = read(body)
        assert ("Hany" in str(first.lead), "Laila" in str(second.lead)) == (False, False)
        assert first.identity != second.identity
    assert second.lead.campaign == "Winter"


KEYS = st.sampled_from(["name", "value", "phone", "leads", "form_response", "answers", "type", "id", "", "a[b]"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.just(LOCAL),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@given(JSON.map(json.dumps).map(str.encode) | st.binary(), st.sampled_from(["", "multipart/form-data; boundary=a"]))
def test_any_body_gives_a_lead_that_can_be_stored(content, content_type):
    found = bodies.deliveries(content, content_type)
    assert found and all("\0" not in value for each in found for _label, value in each.lead.answers)
