"""One damaged row or record costs only itself."""

import json

import pytest

from store.brokerage.listings import Listing

pytestmark = pytest.mark.only_on("sqlite")

RECORDS = [{"ref": f"A{n}", "price": n * 1_000_000, "description": f"شقة مشمسة {n}."} for n in (1, 2, 3)]
TAGGED = "<property><ref>{ref}</ref><price>{price}</price><desc><en>{description}</en></desc></property>\n"
WHOLE = {
    "csv": "ref,price,description\n" + "".join('{ref},{price},"{description}"\n'.format(**each) for each in RECORDS),
    "json": json.dumps({"page": {"of": [1]}, "data": RECORDS}, ensure_ascii=False),
    "xml": "<root><agent><ref>9</ref></agent>" + "".join(TAGGED.format(**each) for each in RECORDS) + "</root>",
}
DAMAGE = [
    ("csv", b'."', b"."),
    ("csv", b".", b' "sea" view'),
    ("csv", b".", b"\xd8"),
    ("csv", b".", b"\0"),
    ("json", b".", b' "sea" view'),
    ("json", b".", b"\\x"),
    ("json", b'."', b'.",'),
    ("json", b".", b"\xd8"),
    ("xml", b".", b" < 90"),
    ("xml", b".", b"<br>"),
    ("xml", b".", b"\x0b"),
    ("xml", b".", b"\xd8"),
    ("xml", b".</en></desc>", b".</en>"),
]


def on_offer(desk):
    return {each.ref: each.description for each in desk.rows(Listing) if each.status == "available"}


@pytest.mark.parametrize("at", [1, 3])
@pytest.mark.parametrize(("kind", "sound", "damaged"), DAMAGE)
def test_it_is_named_and_the_rest_are_read(nora, kind, sound, damaged, at):
    content = WHOLE[kind].encode().replace(b" %d%b" % (at, sound), b" %d%b" % (at, damaged))
    facts = nora.card("import_listings", file=nora.upload(f"stock.{kind}", content))
    assert facts["Unusable rows"].startswith(f"Row {at + (kind == 'csv')}: ")
    assert nora.load(content, f"stock.{kind}").items() >= {"rows": 3, "unusable": 1}.items()
    assert on_offer(nora) == {each["ref"]: each["description"] for each in RECORDS if each["ref"] != f"A{at}"}


@pytest.mark.parametrize("kind", WHOLE)
def test_its_listing_is_not_withdrawn(nora, kind):
    nora.load(WHOLE[kind], f"stock.{kind}")
    done = nora.load(WHOLE[kind].encode().replace(b" 2.", b" 2\xd8"), f"stock.{kind}", withdraw=True)
    assert (done["unusable"], list(on_offer(nora))) == (1, ["A1", "A2", "A3"])


def test_the_rest_of_a_broken_cell_is_no_listing(nora):
    sheet = 'ref,description,beds,price\nA1,"A "sea" view\nand a lift",3,900000\nA2,"Two\nlines",2,800000'
    nora.load(sheet)
    assert on_offer(nora) == {"A2": "Two\nlines"}


@pytest.mark.parametrize(
    ("kind", "written", "read"), [("xml", " & ", " & "), ("xml", "&nbsp;", "\xa0"), ("json", "\n", "\n")]
)
def test_what_can_mean_only_one_thing_is_read(nora, kind, written, read):
    nora.load(WHOLE[kind].replace(" 2.", f"{written}2."), f"stock.{kind}")
    assert on_offer(nora)["A2"] == f"شقة مشمسة{read}2."


def test_padding_is_no_damage(nora):
    assert nora.load(WHOLE["csv"].replace("2.", "2.\0\0"))["new"] == 3


def test_a_null_among_the_records_is_passed_over(nora):
    assert nora.load(json.dumps([None, *RECORDS, {}]), "stock.json")["new"] == 3


@pytest.mark.parametrize("kind", ["json", "xml"])
def test_a_feed_that_is_cut_off_anywhere_is_refused(nora, kind):
    for length in range(len(WHOLE[kind]) // 2, len(WHOLE[kind]), 3):
        assert "not valid" in nora.load(WHOLE[kind][:length], f"stock.{kind}")["error"]
