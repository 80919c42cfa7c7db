import asyncio
import json
import re

import pytest

from bot.leads import webhook
from store.brokerage.arrivals import Arrival
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from tests.fakes import slack as fake_slack
from tests.fakes import slack_events
from tests.firm import HALA, MONA
from tests.lead_sources.test_bodies import FLAT, GOOGLE, NAME, PHONE
from tools.lead_sources import intake, people

on_sqlite = pytest.mark.only_on("sqlite")


def new_customers(world):
    asked = {each.customer_id for each in world.rows(Enquiry)}
    return [each for each in world.rows(Customer) if each.id in asked]


def test_a_lead_is_a_customer_with_an_enquiry_and_its_body_is_not_kept(world, hook):
    hook.send(FLAT | {"utm_campaign": "Winter", "ref": "s1001", "budget": "3M", "When can we call?": "After 5"})
    [customer], [enquiry], [arrival] = new_customers(world), world.rows(Enquiry), world.rows(Arrival)
    assert (customer.name, customer.phone, customer.source, customer.notes) == (NAME, PHONE, "Website", None)
    assert (customer.needs, enquiry.campaign, enquiry.listing.ref) == ({"max_price": 3_000_000}, "Winter", "S1001")
    assert (enquiry.answers, arrival.lead) == ({"budget": "3M", "When can we call?": "After 5"}, {})

    record = world.desk()("get_customer", customer=PHONE)
    assert "Enquired: Website" in [each["what"] for each in record["timeline"]]
    assert record["enquiries"][0]["answers"] == ["budget: 3M", "When can we call?: After 5"]


@on_sqlite
def test_it_is_served_in_socket_mode(world, hook):
    world.settings["slack_app_token"] = fake_slack.APP_TOKEN
    hook.send(FLAT)
    assert len(new_customers(world)) == 1


def test_a_retry_is_one_enquiry_and_asking_again_next_week_is_another(world, hook):
    hook.send(FLAT, FLAT | {"timestamp": "later"}, GOOGLE, GOOGLE | {"adgroup_id": 5})
    assert len(world.rows(Enquiry)) == 2
    world.clock.move(weeks=1)
    hook.send(FLAT, GOOGLE)
    assert (len(world.rows(Enquiry)), len(new_customers(world))) == (3, 1)


@on_sqlite
def test_a_sender_that_gives_every_lead_one_id_loses_none(world, hook):
    hook.send(*({name: "7", "phone": f"0109876543{at}"} for at, name in enumerate(["id", "id", "lead_id", "lead_id"])))
    assert len(new_customers(world)) == 4


@on_sqlite
def test_what_is_past_a_limit_is_refused_and_nothing_of_it_is_stored(world, hook, monkeypatch):
    assert hook.post(FLAT, secret="x" * 32)[0] == 404
    assert hook.post(FLAT | {"message": "a" * webhook.MOST_BYTES})[0] == 413
    assert hook.post(FLAT | {"message": "a" * webhook.MOST_BYTES}, compress=True)[0] == 413
    for deep in ("[" * 13 + "]" * 13, "[" * 100_000, "a" + "[b]" * 5000 + "=1"):
        assert hook.post(deep) == (413, "A body may be nested 12 levels deep.")
    assert hook.post([FLAT] * 201) == (413, "A body may hold 200 leads.")
    assert hook.post({str(at): "a" for at in range(301)}) == (413, "A lead may have 300 fields.")
    assert world.rows(Arrival) == []

    monkeypatch.setattr(webhook, "LEADS_AT_ONCE", 3)
    monkeypatch.setattr(webhook, "LEADS_A_SECOND", 0)
    assert [hook.post(FLAT)[0] for _try in range(4)] == [200, 200, 200, 429]


@on_sqlite
def test_a_lead_that_was_stored_before_a_crash_is_taken_in_after_it(world, hook, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("bot.app.service.take_in_leads", lambda *_: asyncio.sleep(0))
        assert hook.post(FLAT) == (200, "{}")
        world.stop()
    assert new_customers(world) == []
    world.settle()
    assert len(new_customers(world)) == 1


@pytest.mark.only_on("postgresql")
def test_two_replicas_make_one_customer_of_one_person(world, hook):
    bots = [world.add_replica(), world.add_replica()]
    sent = [{"phone": f"010987654{at // 4:02}", "message": f"Message {at // 2}"} for at in range(40)]

    async def together():
        return await asyncio.gather(*(hook.request(each, bots[at % 2]) for at, each in enumerate(sent)))

    assert set(world.background.run(together())) == {(200, "{}")}
    world.settle()
    assert (len(new_customers(world)), len(world.rows(Enquiry))) == (10, 20)


def test_a_lead_with_no_phone_is_shown_to_a_manager_who_saves_it(world, hook):
    [card] = hook.send({"name": NAME, "campaign": "Winter", "message": "Ring me on 01098765432 or 01098765433"})
    assert (card.channel, "Ring me on" in card.shown, new_customers(world)) == (HALA.dm, True, [])
    world.press(HALA, card, "Save as lead")
    assert "not a valid phone" in world.submit(HALA, phone="123").popitem()[1]
    assert not world.submit(HALA)
    [customer], [enquiry] = new_customers(world), world.rows(Enquiry)
    assert (customer.name, customer.phone, enquiry.campaign) == (NAME, PHONE, "Winter")
    assert list(enquiry.answers) == ["message"]
    assert "already" in world.press(HALA, card, "Dismiss")[-1].shown


@on_sqlite
def test_many_that_cannot_be_read_are_all_kept_and_flood_nobody(world, hook):
    shown = hook.send(b"\xff\x00 not json", '{"cut": "sho', b"", *({"message": f"Spam {at}"} for at in range(17)))
    assert (len(shown), "not json" in shown[0].shown) == (5, True)
    [summary] = world.wait(hours=1)
    assert "20 leads could not be read" in summary.shown
    [listed] = world.press(HALA, summary, "List them")
    world.press(HALA, world.press(HALA, listed, "Dismiss all")[-1], "Approve")
    assert [each.lead for each in world.rows(Arrival)] == [{}] * 20


@on_sqlite
def test_a_lead_that_fails_is_kept_and_blocks_no_other(world, hook, monkeypatch):
    enquirer = people.enquirer
    monkeypatch.setattr(intake.people, "enquirer", lambda ctx, said: enquirer(ctx, said) if len(said) > 1 else 1 / 0)
    hook.send([{"phone": "01098765433"}, FLAT])
    assert ([each.name for each in new_customers(world)], world.desk()("show_kept_leads")["total"]) == ([NAME], 1)


@on_sqlite
def test_googles_test_lead_tells_the_manager_and_adds_nobody(world, hook):
    [card] = hook.send(GOOGLE | {"is_test": True})
    assert ("The connection works" in card.shown, new_customers(world)) == (True, [])
    assert "s3cret" not in world.everything()


@on_sqlite
def test_a_paused_webhook_holds_its_leads_and_a_removed_one_is_gone(world, hook):
    world.press(HALA, world.open_home(HALA), "Pause")
    assert (hook.send(FLAT), new_customers(world)) == ([], [])
    world.press(HALA, world.open_home(HALA), "Resume")
    assert len(new_customers(world)) == 1
    world.press(HALA, world.press(HALA, world.open_home(HALA), "Remove")[-1], "Approve")
    assert hook.post(FLAT)[0] == 404


@on_sqlite
def test_its_address_is_on_a_managers_home_tab_and_nowhere_else(world, hook):
    world.settings["simsar_public_url"] = "https://simsar.example/"
    world.press(HALA, world.press(HALA, world.open_home(HALA), "New address")[-1], "Approve")
    [secret] = re.findall(r"<https://simsar\.example/leads/([\w-]{32})\|", json.dumps(world.open_home(HALA).blocks))
    assert hook.post(FLAT)[0] == 404
    assert hook.post(FLAT | {"sent to": f"/leads/{secret}"}, secret=secret)[0] == 200
    assert "/leads/" not in json.dumps(world.open_home(MONA).blocks)

    stored = []
    admit = world.bot.service.receiver.store
    world.bot.service.receiver.store = lambda *given: stored.append(str(given)) or admit(*given)
    opened = {"type": "app_home_opened", "user": HALA.id, "tab": "home", "view": {"blocks": [secret]}}
    world.send(slack_events.event(opened, HALA.team))
    world.dm(HALA).say("and now?", "Nothing.")
    assert secret not in f"{world.everything()} {world.log} {world.model.requests} {world.slack.messages} {stored}"


@on_sqlite
def test_the_command_line_gives_the_address_and_a_backup_restores_it(world, configured):
    added = json.loads(configured("tool", "add_lead_source", "kind=webhook", "name=Site", "--org", "T1", "--yes").out)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/leads/[\w-]{32}", added["url"])
    assert configured("backup", "firm.backup").code == 0
    configured("tool", "remove_lead_source", "source=site", "--org", "T1", "--yes")
    assert configured("restore", "firm.backup", "--yes").code == 0
    assert json.loads(configured("tool", "show_lead_sources", "--org", "T1").out)["results"] == [added]
