import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import event

from bot.app.config import Settings
from bot.cli.doctor import PROBE
from bot.leads.polling import Poller
from store.brokerage.arrivals import Arrival
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.brokerage.lead_sources import LeadSource
from tests.fakes.lead_services import API_KEY, API_SECRET, PAGE_TOKEN, USER_TOKEN
from tests.fakes.model import call
from tests.firm import HALA, MONA
from tools.customers.erasure import Erasure
from tools.kit.invoke import Caller

on_sqlite = pytest.mark.only_on("sqlite")
KEYS = {"meta": {"token": USER_TOKEN}, "property_finder": {"token": API_KEY, "secret": API_SECRET}}
SARA = "+201223456789"


def phone(number):
    return f"+2010987{number:05}"


def connect(world, kind, **keys):
    assert "error" not in world.desk()("add_lead_source", kind=kind, name="Adverts", **KEYS[kind] | keys)
    return world.wait(seconds=0)


def phones(world):
    """Of each enquiry."""
    by_id = {each.id: each.phone for each in world.rows(Customer)}
    return sorted(by_id[each.customer_id] for each in world.rows(Enquiry))


def about_the_source(messages):
    return [each for each in messages if "Adverts" in each.shown.partition("\n")[0]]


@pytest.fixture(params=KEYS)
def service(request, meta, finder):
    made = meta if request.param == "meta" else finder
    made.kind = request.param
    return made


@on_sqlite
@pytest.mark.parametrize("token", [USER_TOKEN, PAGE_TOKEN])
def test_metas_leads_come_with_their_campaign_from_any_form_even_a_later_one(world, meta, token):
    connect(world, "meta", token=token)
    meta.add_form("502", q1="What is your budget?")
    meta.add("Laila Mansour", phone(1), form="502", q1="3_-_4_million", email="laila@example.com")
    meta.add("Hany Lotfy", phone(2), campaign=None)
    assert (world.wait(seconds=59), phones(world)) == ([], [])
    world.wait(seconds=1)
    asked = {each.campaign: each for each in world.rows(Enquiry)}
    assert (asked["Winter"].advert, asked[None].advert) == ("Sea view video", None)
    assert asked["Winter"].answers == {"What is your budget?": "3_-_4_million", "form": "Form 502", "platform": "fb"}
    laila = world.desk()("get_customer", customer="Laila")
    assert (laila["source"], laila["email"], laila["needs"]["max_price"]) == ("Adverts", "laila@example.com", 4e6)


@on_sqlite
def test_metas_token_goes_to_no_other_host(world, meta, site):
    meta.most_a_page, meta.next_origin = 1, site.origin
    meta.add_form("502")
    for number in range(3):
        meta.add("Laila", phone(number), form="502")
    connect(world, "meta")
    assert (len(phones(world)), site.requests) == (3, [])


@on_sqlite
def test_a_page_that_withholds_its_leads_blocks_no_other(world, meta):
    meta.add_form("601", page="78")
    meta.withheld_pages.add("77")
    meta.add("Laila", phone(1), form="601")
    [told] = about_the_source(connect(world, "meta"))
    assert ("Leads Access" in told.shown, phones(world)) == (True, [phone(1)])


@on_sqlite
def test_a_quiet_page_with_many_forms_is_asked_less_often(world, meta):
    for form in range(9):
        meta.add_form(f"6{form}")
    connect(world, "meta")
    assert world.rows(LeadSource)[0].due_at - world.clock() == timedelta(minutes=3)


@on_sqlite
def test_only_property_finders_own_reply_link_is_a_link(world, finder):
    connect(world, "property_finder")
    finder.add("Sara", SARA, ref="S1001")
    for link in (
        "http://www.propertyfinder.eg/a",
        "https://propertyfinder.eg.evil.example/",
        "https://evilpropertyfinder.eg/",
    ):
        finder.add("Sara", SARA, ref="X9", row={"responseLink": link})
    finder.add(None, SARA, row={"responseLink": "https://www.propertyfinder.eg@evil.example/"})
    told = world.wait(minutes=1)
    [linked] = (each for each in told if "Reply on the portal" in each.labels)
    assert (len(told), "'https://www.propertyfinder.eg/leads/lead_1001/" in str(linked.blocks)) == (5, True)
    assert not [each for each in told if "<http" in str(each.blocks)]
    assert [each.listing.ref for each in world.rows(Enquiry) if each.listing] == ["S1001"]
    assert "propertyfinder.eg" not in str(world.desk()("get_customer", customer="Sara"))


@on_sqlite
def test_property_finders_token_is_kept_until_it_lapses(world, finder):
    connect(world, "property_finder")
    world.wait(minutes=20)
    assert finder.sign_ins == 1
    world.wait(minutes=10)
    finder.fail("expiry")
    finder.add("Laila", phone(1))
    assert about_the_source(world.wait(minutes=1)) == []
    assert (finder.sign_ins, phones(world)) == (3, [phone(1)])


@on_sqlite
def test_after_months_away_it_asks_for_no_more_than_is_allowed(world, finder):
    connect(world, "property_finder")
    world.stop()
    world.clock.move(days=120)
    finder.add("Laila", phone(1), at=world.clock() - timedelta(days=80))
    world.settle()
    assert phones(world) == [phone(1)]


@pytest.mark.parametrize("newest_first", [True, False])
def test_none_is_lost_or_doubled_by_paging_repeats_and_trouble(world, service, newest_first):
    connect(world, service.kind)
    service.most_a_page, service.repeats, service.newest_first = 3, True, newest_first
    numbers = iter(range(16))

    def one_more():
        if (number := next(numbers, None)) is not None:
            service.add("Laila", phone(number))

    for _lead in range(10):
        world.clock.move(seconds=1)
        one_more()
    service.after_a_page = one_more
    service.fail(None, "rate_limit", None, "html", "html", "error", None, "expiry")
    told = [each for _poll in range(6) for each in world.wait(minutes=1)]
    assert (phones(world), about_the_source(told)) == (list(map(phone, range(16))), [])


@on_sqlite
def test_a_lead_that_is_listed_late_is_found(world, service):
    connect(world, service.kind)
    service.add("Laila", phone(1), late=timedelta(minutes=10))
    service.add("Hany", phone(2), late=timedelta(hours=5))
    for minutes, found in ((9, 0), (1, 1), (270, 1), (30, 2)):
        world.wait(minutes=minutes)
        assert len(phones(world)) == found


def test_old_leads_come_in_with_one_message_and_are_hidden_from_agents(world, service):
    world.desk()("update_settings", lead_channel="C0LEADS99")
    service.most_a_page = 5
    for number in range(12):
        service.add("Laila", phone(number), at=world.clock() - timedelta(days=7 * number, seconds=1))
    service.add("Sara", SARA, at=world.clock() - timedelta(days=3))
    service.fail(None, "rate_limit")
    [summary] = connect(world, service.kind) + world.wait(minutes=1) + world.wait(minutes=1)
    assert (summary.channel, "12 new customers" in summary.shown, len(phones(world))) == (HALA.dm, True, 13)
    assert world.desk(MONA)("list_customers", source="Adverts")["total"] == 0
    assert "12 customers" in world.press(HALA, summary, "List them")[0].shown


@on_sqlite
def test_passing_trouble_is_told_once_it_lasts_and_its_leads_are_passed_on_as_usual(world, service):
    connect(world, service.kind)
    service.is_down = True
    service.add("Sara", SARA)
    assert world.wait(minutes=1) + world.wait(minutes=29) == []
    [told] = world.wait(minutes=1) + world.wait(days=3)
    assert "web page" in told.shown
    service.is_down = False
    after = {each.channel: each.shown for each in world.wait(minutes=1)}
    assert ("working again" in after[HALA.dm], "enquired again" in after[MONA.dm]) == (True, True)


@on_sqlite
def test_a_rate_limit_that_lasts_is_waited_out_for_longer_and_longer(world, meta):
    connect(world, "meta")
    meta.fail(*["rate_limit"] * 7)
    pauses = [timedelta(minutes=1)]
    for _poll in range(8):
        world.wait(seconds=pauses[-1].total_seconds())
        pauses.append(world.rows(LeadSource)[0].due_at - world.clock())
    assert [each.seconds // 60 for each in pauses[1:]] == [1, 1, 2, 4, 8, 15, 15, 1]


def test_a_dead_key_is_told_once_and_a_new_one_is_never_in_the_clear(world, service):
    world.press(HALA, world.open_home(HALA), "Add Meta" if service.kind == "meta" else "Add Property Finder")
    assert not world.submit(HALA, name="Adverts", token="s3cret-but-wrong", secret="s3cret-too")
    world.wait(minutes=1)
    service.add("Laila", phone(1))
    world.wait(hours=1)
    [told] = world.slack.messages
    assert "No leads are coming from Adverts." in world.open_home(HALA).shown
    world.press(HALA, told, "New key")
    assert not world.submit(HALA, **KEYS[service.kind])
    world.wait(minutes=1)
    assert (sum("working again" in each.shown for each in world.slack.messages), phones(world)) == (1, [phone(1)])
    world.dm(HALA).say("and now?", "Nothing.")
    assert "s3cret" not in f"{world.everything()} {world.log} {world.model.requests} {world.slack.messages}"


@on_sqlite
def test_a_lead_that_cannot_be_read_blocks_no_other(world, service):
    connect(world, service.kind)
    junk = {"field_data": "?", "sender": [1], "created_time": 5, "createdAt": "0001-01-01T00:00:00+05:00"}
    service.add("Laila", phone(1), row=junk)
    service.add("<test lead: dummy data for full_name>", "<test lead: dummy data for phone_number>")
    service.add("Hany", phone(2))
    world.wait(minutes=1)
    world.wait(minutes=1)
    assert (phones(world), world.desk()("show_kept_leads")["total"]) == ([phone(2)], 2)


@on_sqlite
def test_an_overlap_does_not_bring_back_someone_who_was_erased(world, service):
    connect(world, service.kind)
    service.add("Laila Mansour", phone(1))
    world.wait(minutes=1)
    desk = world.desk()
    with world.database.transaction(desk.org_id) as db:
        laila = db.one(Customer, world.rows(Enquiry)[0].customer_id)
        Erasure(Caller(HALA.id, desk.policy).context(db), laila).apply()
    world.wait(minutes=1)
    assert (len(world.rows(Arrival)), "Mansour" in world.everything(), phone(1) in world.everything()) == (
        1,
        False,
        False,
    )


def poll(world, times=1):
    """With no server, and so with no lease."""
    [source] = world.rows(LeadSource)
    pollers = [Poller(Settings(_env_file=None, **world.settings), world.database) for _replica in range(times)]

    async def together():
        await asyncio.gather(*(each.poll(source.org_id, source.id) for each in pollers))

    world.background.run(together())


def test_a_poll_with_nothing_new_writes_only_its_cursor(world, service):
    service.most_a_page = 2
    for number in range(5):
        service.add("Laila", phone(number))
    connect(world, service.kind)
    world.stop()
    world.clock.move(minutes=1)
    writes = []

    @event.listens_for(world.database.engine, "after_cursor_execute")
    def note(_connection, cursor, statement, *_others):
        if not statement.startswith(("SELECT", "SET LOCAL")):
            writes.append((statement.split()[:2], cursor.rowcount))

    poll(world)
    assert writes == [(["UPDATE", "lead_sources"], 1)]


def test_two_polls_at_once_store_each_lead_once(world, service):
    world.desk()("add_lead_source", kind=service.kind, name="Adverts", **KEYS[service.kind])
    service.most_a_page = 2
    for number in range(7):
        service.add("Laila", phone(number))
    poll(world, times=2)
    world.settle()
    assert phones(world) == list(map(phone, range(7)))


@on_sqlite
def test_a_paused_source_is_not_asked_and_catches_up(world, service):
    connect(world, service.kind)
    world.desk()("update_lead_source", source="adverts", paused=True)
    service.add("Laila", phone(1))
    asked = len(service.requests)
    world.wait(days=5)
    assert len(service.requests) == asked
    world.desk()("update_lead_source", source="adverts", paused=False)
    world.settle()
    assert phones(world) == [phone(1)]


@on_sqlite
def test_doctor_tries_each_source(world, meta, finder, hook, configured):
    world.clock.now = datetime.now(UTC)
    world.desk()("add_lead_source", kind="meta", name="Facebook", token=USER_TOKEN)
    world.desk()("add_lead_source", kind="property_finder", name="Portal", token=API_KEY, secret="s3cret-but-wrong")
    world.model.on(PROBE, call("search_properties"))
    done = configured("doctor")
    assert "ok    Leads from Facebook: Meta gives its leads, from 1 form(s)." in done.out
    assert "FAIL  Leads from Portal: Property Finder refuses the key" in done.out
    assert "Set SIMSAR_PUBLIC_URL" in done.out
    assert (done.code, "s3cret" in done.out, hook.secret in done.out) == (1, False, False)
