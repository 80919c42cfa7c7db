import pytest

from store.brokerage.imports import Import
from store.brokerage.links import SheetLink
from store.brokerage.listings import Listing
from tests.fakes.model import call
from tests.firm import CASES, HALA, KARIM

EXPORT = "/spreadsheets/d/SECRETID/export?format=csv&gid=7"
SIGN_IN = "<!DOCTYPE html><html><body>Sign in</body></html>"
PRICES = {f"L{number}": 1_000_000 + 10_000 * number for number in range(1, 11)}


def sheet(prices, header="Code,Type,Bedrooms,District,Price"):
    return "\n".join([header, *(f"{ref},flat,3,Maadi,EGP {price}" for ref, price in prices.items())])


def on_the_market(world):
    linked = (each for each in world.rows(Listing) if each.ref.startswith("L") and each.status == "available")
    return {each.ref: each.price for each in linked}


def link(world, site, by=HALA):
    site.redirect(EXPORT, "/doc-00-sheets")
    site.put("/doc-00-sheets", sheet(PRICES), headers={"Content-Disposition": 'attachment; filename="Resale.csv"'})
    url = f"{site.origin}/spreadsheets/d/SECRETID/edit?gid=7#gid=7"
    return world.dm(by).approve(f"link {url}", call("link_sheet", url=url))


def test_a_sheet_is_edited_broken_emptied_and_mended(world, site):
    def after(content, content_type="text/csv", status=200):
        site.put("/doc-00-sheets", content, content_type, status)
        return world.wait(hours=1)

    card = link(world, site)
    assert "10 new" in card.shown and "every 1 hour" in card.shown and "SECRETID" not in card.shown
    assert on_the_market(world) == PRICES
    assert not after(sheet(PRICES)) and len(world.rows(Import)) == 6

    edited = {ref: price for ref, price in PRICES.items() if ref != "L2"} | {"L1": 990_000, "L11": 2_000_000}
    [summary] = after(sheet(edited))
    assert summary.channel == HALA.dm and "Resale was updated\n1 new, 1 changed" in summary.shown
    assert "Taken off the market:* L2" in summary.shown
    assert on_the_market(world) == edited

    for content, cause in (
        ((sheet(edited, "Code,Type,Bedrooms,District,Net"),), "Gone: Price. New: Net."),
        ((SIGN_IN, "text/html"), "a web page, such as a sign-in"),
        (("", "text/csv", 500), "HTTP 500"),
        ((sheet({}),), "no rows under it"),
        (("",), "an empty file"),
        ((sheet({"L1": 990_000, "L3": 1}),), "8 available listings would leave the market"),
        ((sheet({ref: price * 10 for ref, price in edited.items()}),), "jumps by over 20% for 10 listings"),
    ):
        [question] = after(*content)
        assert cause in question.shown and question.labels == ["Review", "Unlink"]
        assert not after(*content), "the same cause is told once"
        assert on_the_market(world) == edited

    mended = edited | {"L2": PRICES["L2"], "L3": 1_000_000}
    [summary] = after(sheet(mended))
    assert on_the_market(world) == mended

    [card] = world.press(HALA, summary, "Undo")
    world.press(HALA, card, "Approve")
    assert not after(sheet(mended)), "what was undone stays so while the sheet is as it was"
    assert on_the_market(world) == edited
    assert "SECRETID" not in str(world.log)


def test_a_manager_can_review_what_was_held_and_approve_it(world, site):
    link(world, site)
    raised = {ref: 2 * price for ref, price in PRICES.items()}
    site.put("/doc-00-sheets", sheet(raised, "Code,Type,Bedrooms,District,Asking Price"))
    [question] = world.wait(hours=1)
    [card] = world.press(HALA, question, "Review")
    assert on_the_market(world) == PRICES
    world.press(HALA, card, "Approve")
    assert on_the_market(world) == raised and not world.wait(hours=1)

    [card] = world.press(HALA, question, "Unlink")
    world.press(HALA, card, "Approve")
    fetches = len(site.requests)
    world.wait(hours=1)
    assert (len(site.requests), on_the_market(world)) == (fetches, raised)


@pytest.mark.only_on("postgresql")
def test_one_replica_fetches(world, site):
    link(world, site)
    world.add_replica()
    site.requests.clear()
    site.put("/doc-00-sheets", sheet(PRICES | {"L1": 990_000}))
    world.clock.move(hours=1)
    for bot in world.bots:
        bot.hurry()
    world.settle()
    assert site.requests == [EXPORT, "/doc-00-sheets", EXPORT.replace("csv", "xlsx")]  # The last has its exact numbers.
    assert sum("was updated" in each.shown for each in world.slack.messages) == 1


def test_an_approval_ends_with_its_managers_role(world, site):
    world.desk()("set_role", member=KARIM.id, role="manager")
    link(world, site, by=KARIM)
    world.desk()("set_role", member=KARIM.id, role="agent")
    site.put("/doc-00-sheets", sheet(PRICES | {"L1": 990_000}))
    [question] = world.wait(hours=1)
    assert question.channel == HALA.dm and "no longer a manager" in question.shown
    assert on_the_market(world) == PRICES


def test_a_feed_that_only_restamps_itself_or_answers_304_changes_nothing(world, site):
    feed = (CASES / "feed_property_finder.xml").read_text(encoding="utf-8")
    url = site.put("/feed", feed, "text/xml", with_etag=True)
    assert world.desk()("link_sheet", url=url, every="1d")["new"]
    imports = len(world.rows(Import))
    assert not world.wait(days=1)
    site.put("/feed", feed.replace("<list ", '<list stamp="later" '), "text/xml", with_etag=True)
    assert not world.wait(days=1)
    assert (len(world.rows(Import)), len(site.requests)) == (imports, 3)


@pytest.mark.only_on("sqlite")
def test_the_model_cannot_make_up_an_address_to_fetch(world, site):
    made_up = site.put("/stock.csv?phones=01223456789", sheet(PRICES))
    world.dm(HALA).say("link our sheet", call("link_sheet", url=made_up), "I cannot.")
    assert "somebody has written" in world.model.results[-1]["error"]
    assert not site.requests and not world.rows(SheetLink)
