"""Every surface, with the longest, emptiest and most hostile values. The fake fails a test on any refusal."""

import csv
import html
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.surfaces.slack import text
from tests.fakes import block_kit
from tests.fakes.model import call
from tests.fakes.slack import token_of
from tests.firm import NORA, Desk

FILLERS = {
    "escapes": "&<>",
    "arabic": "شقة\u202e فاخرة ",
    "lines": "a\n",
    "live": "<!here>@channel x.com ",
    "emoji": "🏠",
}
PIECES = ["<", ">", "!channel", "@", "here", "|", "https://", "evil", ".", "com", "[", "](", ")", " ", "\n", "&", "*"]
hostile = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.exhaustive
@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("filler", [*FILLERS, "empty"])
def test_every_surface_is_within_slacks_limits(world, filler):
    def fill(length, start="x"):
        return (start + FILLERS.get(filler, "") * length)[:length]

    world.settings["slack_bot_token"] = token_of(NORA.team)
    nora, dm, sheet = Desk(world.database, NORA), world.dm(NORA), io.StringIO()
    header = [
        "ref",
        "price",
        "district",
        "address",
        "title",
        "description",
        "url",
        *(fill(300, f"c{n}") for n in range(30)),
    ]
    values = [fill(200), fill(3000), fill(3000), fill(9000), "https://f.example/" + "&" * 1400, *[fill(400)] * 30]
    rows = ([fill(200, f"R{n}"), "POA", *(values if filler in FILLERS else ["Zed"])] for n in range(20))
    csv.writer(sheet).writerows([header, *rows])
    world.press(NORA, dm.upload(f"{fill(200)}.csv", sheet.getvalue()), "Approve")

    dm.say("all", call("search_properties", limit=20), fill(30_000))
    found = next(each for each in reversed(dm.messages) if "Book" in each.labels)
    world.press(NORA, found, "Details")
    world.press(NORA, found, "Book")
    ref = json.loads(found.buttons[0]["value"])["arguments"]["ref"][0]

    name = fill(300, "Sara ").replace("@", "")
    dm.approve("add", call("create_customer", name=name, email="s@example.com", note=fill(8000)), "Added.")
    dm.approve("mail", call("send_email", customer="Sara", subject=fill(300), body=fill(8000)), "Sent.")
    nora("set_agenda", on=True)
    for hour in range(6, 23):
        assert "id" in nora("create_viewing", property=ref, customer="Sara", day="wednesday", time=f"{hour:02}:00")
    dm.say("cancel", [call("cancel_viewing", viewing=number) for number in range(1, 11)])
    assert "There are more" in world.open_home(NORA).shown
    assert any("Today's viewings" in each.shown for each in world.wait("2027-01-06 08:00"))

    live = {
        part
        for each in world.slack.messages
        for shown in block_kit.parsed_texts(each.blocks)
        for part in block_kit.live_parts(shown)
    }
    assert all(part.startswith(("https://f.example/", "https://www.google.com/maps/")) for part in live)


@given(hostile)
def test_nothing_is_live_in_safe_text(written):
    assert block_kit.live_parts(text.safe(written)) + block_kit.live_parts(text.safe_markdown(written)) == []


@given(st.text("ab &<\n", max_size=200), st.integers(10, 40))
def test_pieces_lose_nothing_and_split_no_escape(written, limit):
    pieces = list(text.pieces(text.safe(written), limit))
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(map(html.unescape, pieces)).split()) == "".join(written.split())
