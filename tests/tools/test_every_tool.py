"""Every tool in the registry, in two orgs and every role. A new tool is picked up by itself.

Arguments are chosen by their names, so a tool with a new kind of argument fails here until it is given a value.
"""

import re
from itertools import product

import pytest
from sqlalchemy import select

from bot.surfaces.slack.drawing import draw
from store.brokerage.customers import Customer
from store.brokerage.imports import Import
from store.brokerage.offers import Offer
from store.brokerage.viewings import Viewing
from store.engine.database import to_json
from store.engine.tables import Base
from store.firm.audit import AuditEntry
from tests.fakes.block_kit import problem_with_message
from tests.fakes.slack_objects import Person
from tests.firm import DINA, HALA, KARIM, MONA, NADIA, RAMY, RITA, RIVAL, Desk, picture
from tests.lead_sources.setting_up import LEAD_SOURCE_TOOLS, sample_arguments
from tools.kit.context import Policy
from tools.kit.registry import ONLY_FOR, discover
from tools.kit.vault import Vault
from tools.kit.views import View
from tools.language.text import is_arabic

FOR_MANAGERS = {"add_document", "remove_document", "restrict_document", "delete_property", "get_activity", "set_role"}
FOR_MANAGERS |= {
    "update_settings",
    "set_column_privacy",
    "set_target",
    "set_fee",
    "remove_fee",
    "set_terms",
    "set_team",
}
FOR_ADMINS = {"import_listings", "list_imports", "undo_import", "link_sheet", "review_sheet", "unlink_sheet"}
FOR_ADMINS |= {"record_payment", "reverse_payment", "record_reservation", "release_reservation"}
FOR_ADMINS |= {"add_place", "update_properties"}
FOR_ADMINS |= LEAD_SOURCE_TOOLS | {"record_spend", "update_spend", "remove_spend", "list_spend"}
FOR_MANAGERS |= {"erase_customer"}
FOR_ADMINS |= {"set_routing", "list_routing", "remove_routing", "set_working_hours"}
FOR_LEADERS = {"hand_over", "set_weekly_report", "assign_customers"}
NOT_FOR_AGENTS = FOR_MANAGERS | FOR_ADMINS | FOR_LEADERS
OWN_SITE = Policy(can_mail=True, own_hosts=("127.0.0.1",), vault=Vault("a key"))
CALENDAR = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"
TENANCY = "T1,Tina Tenant,2026-12-01,2027-11-30,EGP 9000,4"
SHEET = "ref,price,bedrooms\nN1,EGP 900000,3"
PLAIN = {"property": "S1002", "ref": "S1001", "to": "S1001", "day": "friday", "time": "12:00", "amount": 500_000}
PLAIN |= {"subject": "Hi", "body": "Hello", "text": "Call", "on": True, "outcome": "liked", "query": "commission"}
PLAIN |= {"type": "flat", "role": "manager", "column": "Floor", "private": True, "status": "fell_through"}
PLAIN |= {"same_home_as": "S1001", "token": "a key", "secret": "a secret"}
PLAIN |= {"note": "Called", "phone": "01001112223", "commission": "2.5%", "price": 650_000}
PLAIN |= dict.fromkeys(("against", "against_until"), "2026-12-01")
PLAIN |= {"properties": ["S1001", "S1002"], "email": "a@example.com"}
PLAIN |= {"plan": "1", "instalments_paid": 2, "charge": "2%"}
PLAIN |= {"campaign": "Coast", "spend": "Coast", "developer": "Ora"}
CLIENTS = "client,phone\nNew Example,01000000999"
# Optional arguments without which a call would change nothing.
EXTRA = {
    "create_property": {"type": "flat", "city": "Cairo"},
    "update_property": {"price": 123_000},
    "update_properties": {"district": "Smouha", "price": "+5%"},
    "calculate_payments": {"property": "S1002", "down_payment": "10%", "years": 5},
    "add_plan": {"down_payment": "10%", "years": 5},
    "update_plan": {"years": 6},
    "set_fee": {"purpose": "sale"},
    "update_customer": {"note": "Called"},
    "update_profile": {"phone": "01001112223"},
    "update_settings": {"viewing_minutes": 45},
    "close_deal": {"price": 650_000, "commission": "2.5%"},
    "update_deal": {"status": "fell_through"},
    "record_payment": {"amount": 1000},
    "set_terms": {"share": 50},
    "update_spend": {"amount": 700},
    "register_customer": {"days": 30},
    "update_tenancy": {"deposit": 5000},
    "set_working_hours": {"opens": "10:00"},
    "assign_customers": {"stage": "open"},
    "update_cheque": {"status": "cleared"},
    "calculate_rent_rise": {"rent": 100_000},
}
OPTIONAL = dict.fromkeys(
    ("price", "min_price", "max_price", "size", "min_size", "max_size", "latitude", "longitude"), 30
)
OPTIONAL |= dict.fromkeys(
    ("bedrooms", "min_bedrooms", "max_bedrooms", "bathrooms", "min_bathrooms", "page", "limit"), 2
)
OPTIONAL |= dict.fromkeys(("city", "district", "within", "place", "address", "sheet"), "Cairo")
OPTIONAL |= dict.fromkeys(("note", "description", "words", "action", "for_customer", "agent"), "Sara")
OPTIONAL |= {"row": 1, "call": 1, "aliases": ["Palms"], "map": ["price=price"], "needs": {"city": "Cairo"}}
OPTIONAL |= {"phone": "01001112223", "email": "a@example.com", "currency": "EGP", "until": "tuesday"}
OPTIONAL |= {"timezone": "Asia/Dubai", "viewing_minutes": 45, "travel_minutes": 0, "reminders": "2h"}
OPTIONAL |= {"exclude": "Agami, villa, ground floor"}
OPTIONAL |= dict.fromkeys(("max_down_payment", "max_monthly", "min_years", "years", "min_floor", "max_floor"), 5)
OPTIONAL |= dict.fromkeys(("compound", "developer", "source", "phase", "owner"), "Juniper Park")
OPTIONAL |= {"delivery_by": 2028, "down_payment": "10%", "owner_phone": "01001112223", "refs": ["S1001"]}
OPTIONAL |= dict.fromkeys(("withdraw", "for_managers", "invitations"), True) | {"every": "2h", "firm_name": "Nile"}
OPTIONAL |= {"other_phone": "01001112224", "hot": True, "clear": ["email"], "silent_days": 14, "for_property": "S1001"}
OPTIONAL |= dict.fromkeys(("lead_minutes", "vat", "agent_share", "holder_share"), 14) | {"lead_channel": "C0LEADS99"}
OPTIONAL |= dict.fromkeys(("min_days_listed", "max_days_listed", "untouched_days", "min_budget", "max_budget"), 30)
OPTIONAL |= {"area": "Cairo", "drop_needs": ["budget"], "card": "S1001"}
OPTIONAL |= {"lump_sums": ["5% on delivery"], "discount": "5%", "premium": 1000, "cheques": 4, "deposit": "5%"}
OPTIONAL |= dict.fromkeys(("partner_share", "with_agent_share", "seller_commission", "share", "override"), "25%")
OPTIONAL |= dict.fromkeys(("includes_vat", "stays_listed", "is_another"), True) | {"parts": ["100% on delivery"]}
OPTIONAL |= dict.fromkeys(("payer", "partner", "with_agent", "unit"), "Karim") | {
    "minimum_fee": 500,
    "per_million": 500,
}
OPTIONAL |= dict.fromkeys(
    ("withheld", "months", "cheques", "ending_within", "yearly_rise", "cheque_days", "notice_days"), 4
)
OPTIONAL |= dict.fromkeys(("deposit", "rent", "fee", "index", "registration", "number"), "5000") | {
    "renewal_days": "90"
}
OPTIONAL |= dict.fromkeys(("starts", "ends", "vacant_by"), "2027-03-01") | {"staying": True, "bank": "CIB"}
OPTIONAL |= {"min_cheques": 4, "max_cheques": 4, "building": "Ibis Tower", "permit": "7112345678"}
OPTIONAL |= dict.fromkeys(("permit_expiry", "permit_expiry_by"), "friday")
OPTIONAL |= {"paused": True, "new_address": True, "all": True}
OPTIONAL |= {"advert": "Villas", "lost_reason": "price", "project": "Badya", "reference": "A-1", "days": 30}
OPTIONAL |= {"minutes": 15, "opens": "10:00", "closes": "19:00", "imported": "last", "cover": "me"}
OPTIONAL |= {"lapsed": True, "correction": True}
every_tool = pytest.mark.parametrize("tool", list(discover()), ids=lambda tool: tool.name)


class Firm:
    def __init__(self, database, manager, agent, document, site):
        self.manager, self.agent = (Desk(database, each, OWN_SITE) for each in (manager, agent))
        self.agent("create_viewing", property="S1001", customer="Sara", day="today", time="10:00")
        self.agent("create_offer", property="S1001", customer="Sara", amount=700_000)
        self.manager("update_settings", currency="EGP")
        for desk in (self.manager, self.agent):
            desk("set_reminder", text=f"Ring {desk.person.name}", day="friday", time="10:00")
        twin = self.agent("create_customer", name="Twin Example")
        lead = self.manager("create_customer", name="Lead Example", agent="nobody")
        sold = self.agent("create_property", type="flat", price="EGP 500000", city="Giza")
        deal = self.agent("close_deal", property=sold["ref"], customer="Twin", price=500_000, commission="2%")
        self._for_one_tool = {"claim_lead": {"customer": lead["id"]}, "hand_over": {"to": manager.id}}
        self.own = {
            "other": twin["id"],
            "deal": deal["id"],
            "reminder": "Ring",
            "customer": next(each.id for each in self.agent.rows(Customer) if "Sara" in each.name),
            "viewing": self.agent.rows(Viewing)[0].id,
            "offer": self.agent.rows(Offer)[0].id,
            "member": agent.id,
            "id": self.agent.rows(Import)[-1].id,
            "name": document,
        }
        contacts = self.agent.upload("mine.csv", "client,phone\nOwn Example,01000000998")
        self._for_one_tool["undo_own_import"] = {"id": self.agent("import_customers", file=contacts)["id"]}
        self._for_one_tool |= {
            "link_sheet": {"url": site.put("/new.csv", SHEET)},
            "set_calendar": {"url": site.put("/diary.ics", CALENDAR)},
            "write_owner_update": {"property": sold["ref"]},
            "save_lead": {"text": "I am Laila Mansour, 01098765432"},
            "note_enquiry": {"phone": "+201223456789"},
            "log_call": {"outcome": "no_answer"},
            "set_away": {"until": "friday"},
            "set_routing": {"to": agent.id, "source": "Bayut", "minutes": 15},
            "set_working_hours": {"days": "sun-thu", "opens": "10:00", "closes": "19:00"},
            "assign_customers": {"to": manager.id},
            "remove_photos": {"property": "S1001"},
            "set_terms": {"agent": agent.id},
            "export_sheet": {"kind": "deals", "filters": ["status=due"]},
            "set_team": {"leader": manager.id, "members": [agent.id]},
        }
        self._site = site

    def prepare_for(self, tool):
        """What only a few need, and takes a while."""
        if tool.name in ("review_sheet", "unlink_sheet"):
            self.manager("link_sheet", url=self._site.put("/linked.csv", SHEET))
        if tool.name == "take_from_sheet" and tool.name not in self._for_one_tool:
            self.agent("update_customer", customer="Own Example", email="own@example.com")
            again = self.agent.upload("mine.csv", "client,phone,email\nOwn Example,01000000998,other@example.com")
            self._for_one_tool[tool.name] = {"id": self.agent("import_customers", file=again)["id"]}
        if tool.name in ("update_plan", "remove_plan", "resell_property"):
            self.manager("add_plan", property="S1002", down_payment="10%", years=5, every="quarter")
        self._prepare_the_leads_for(tool)
        if tool.name == "remove_fee":
            self.manager("set_fee", name=self.own["name"], charge="2%", purpose="sale")
        if tool.name == "reverse_payment" and tool.name not in self._for_one_tool:
            *_earlier, receipt = self.manager("record_payment", deal=self.own["deal"], amount=500)["payments"]
            self._for_one_tool[tool.name] = {"payment": receipt["payment"]}
        if tool.name == "release_reservation" and tool.name not in self._for_one_tool:
            self.manager("record_reservation", customer=self.own["customer"], amount=900_000)
            self._for_one_tool[tool.name] = {"reservation": "Sara", "outcome": "refunded"}
        if {"tenancy", "cheque"} & tool.parameters.model_fields.keys() and tool.name not in self._for_one_tool:
            if not self.manager("list_tenancies")["total"]:
                self.manager.load(
                    f"Ref,Tenant,Start,End,Monthly rent,Cheques,Agent\n{TENANCY},{self.agent.person.name}"
                )
            [tenancy] = self.manager("list_tenancies")["results"]
            ids = {"tenancy": str(tenancy["id"]), "cheque": str(tenancy["cheques"][-1]["id"])}
            self._for_one_tool[tool.name] = ids | {
                "index": 130_000,
                "rent": 9500,
                "months": 12,
                "cheques": 2,
                "fee": 500,
            }
        if tool.name == "remove_photos":
            self.manager("add_photos", property="S1001", files=[self.manager.upload("a.jpg", picture())])
        if tool.name == "add_photos":
            self._for_one_tool[tool.name] = {"files": [self.manager.upload("a.jpg", picture())]}

    def _prepare_the_leads_for(self, tool):
        if tool.name in LEAD_SOURCE_TOOLS and tool.name not in self._for_one_tool:
            self._for_one_tool[tool.name] = sample_arguments(self.manager, tool.name)
        if tool.name in ("update_spend", "remove_spend", "list_spend"):
            self.manager("record_spend", campaign="Coast", amount=900)
        if "registration" in tool.name:
            self.agent("register_customer", customer=self.own["customer"], developer="Ora", days=30)
        if tool.name in ("list_routing", "remove_routing"):
            self.manager("set_routing", to=self.agent.person.id)
        if tool.name == "end_away":
            for desk in (self.manager, self.agent):
                desk("set_away", until="friday")
        if tool.name == "set_working_hours":
            self._for_one_tool[tool.name] = {"days": "sun-thu", "opens": "10:00", "closes": "19:00"}

    def known(self, tool):
        self.prepare_for(tool)
        sheet = CLIENTS if tool.name == "import_customers" else SHEET
        file = self.manager.upload("notes.txt" if "document" in tool.name else "stock.csv", sheet)
        given = {"file": file, "set": ["city=Giza" if "import" in tool.name else "floor=2"]}
        return PLAIN | self.own | given | self._for_one_tool.get(tool.name, {})

    def arguments(self, tool):
        known = self.known(tool)
        needed = (name for name, field in tool.parameters.model_fields.items() if field.is_required())
        usual = {"record_payment": ["deal"], "reverse_payment": ["payment"]}.get(tool.name, [])  # Another may stand in.
        usual = self._for_one_tool[tool.name] if tool.name in LEAD_SOURCE_TOOLS else usual
        return {name: known[name] for name in (*needed, *usual)} | EXTRA.get(tool.name, {})

    def rows(self):
        with self.agent.database.across_orgs() as across:
            owned = (table for table in Base.metadata.sorted_tables if "org_id" in table.c or table.name == "orgs")
            queries = (select(each).where(each.c.get("org_id", each.c.id) == self.agent.org_id) for each in owned)
            return [sorted(across.execute(query), key=lambda row: row.id) for query in queries]


@pytest.fixture
def firm(database, site):
    made = Firm(database, HALA, MONA, "handbook.md", site)
    database.clock.move(hours=1, minutes=10)
    return made


@pytest.fixture
def firms(database, site):
    made = Firm(database, HALA, MONA, "handbook.md", site), Firm(database, RITA, RAMY, f"{RIVAL}.md", site)
    database.clock.move(hours=1, minutes=10)
    return made


@pytest.mark.exhaustive
@every_tool
def test_it_works_in_each_org_and_neither_sees_nor_touches_the_other(firms, tool):
    roles = ["manager", "agent"]
    for (ours, theirs, foreign), role in zip(((*firms, RIVAL), (*firms[::-1], "Nabil")), roles, strict=True):
        own, others = ours.arguments(tool), theirs.arguments(tool)
        before = theirs.rows()
        for each_role, arguments in product(roles, (own, others)):
            seen = getattr(ours, each_role).card(tool.name, **arguments)
            assert foreign not in to_json(seen).replace(str(arguments.get("name")), "")
            if arguments is own:
                assert ("error" in seen) == (each_role == "agent" and tool.name in NOT_FOR_AGENTS), seen
            elif arguments.keys() & {"customer", "viewing", "offer", "member", "file", "files", "id"}:
                assert "error" in seen
        done = getattr(ours, "manager" if tool.name in NOT_FOR_AGENTS else role)(tool.name, **own)
        assert ("error" in done, foreign in to_json(done), theirs.rows() == before) == (False, False, True)


@pytest.mark.only_on("sqlite")
@every_tool
def test_nothing_changes_before_approval_and_every_write_is_on_record(firm, tool):
    arguments = firm.arguments(tool)
    before = firm.rows()
    facts = firm.manager.card(tool.name, **arguments)
    assert firm.rows() == before
    if tool.is_a_write:
        firm.manager(tool.name, **arguments)
        entry = firm.manager.rows(AuditEntry)[-1]
        assert (entry.tool, entry.facts, entry.asked_by, bool(entry.changes)) == (tool.name, facts, HALA.id, True)


def test_no_tool_gives_an_agent_a_leader_or_an_admin_more_than_their_role_does(firm, database):
    """Karim leads the agent, and Nadia leads Dina, who is the admin. The agent's share of her deal is 4,321."""
    karim, nadia, dina = (Desk(database, each, OWN_SITE) for each in (KARIM, NADIA, DINA))
    outsider = Desk(database, Person("UOMAR", "Oz Outsider"), OWN_SITE)
    firm.manager("set_role", member=DINA.id, role="admin")
    firm.manager("set_team", leader=KARIM.id, members=[MONA.id])
    firm.manager("set_team", leader=NADIA.id, members=[DINA.id])
    firm.manager("update_deal", deal=firm.own["deal"], commission="8642")
    details, pay = ("Nabil", "1223456789", "sara.nabil"), ("3456.8", "3,456.8", "864.2", "4321", "4,321")
    roles = {
        outsider: (NOT_FOR_AGENTS, details + pay),
        nadia: (FOR_MANAGERS | FOR_ADMINS, details + pay),
        karim: (FOR_MANAGERS | FOR_ADMINS, pay),
        dina: (FOR_MANAGERS, pay),
    }
    for tool in discover():
        arguments = firm.arguments(tool)
        for desk, (refused, hidden) in roles.items():
            seen = desk.card(tool.name, **arguments)
            assert (seen.get("error") in ONLY_FOR.values()) == (tool.name in refused), (tool.name, desk.person)
            assert not [each for each in hidden if each in to_json(seen)], (tool.name, desk.person)


@pytest.mark.exhaustive
@pytest.mark.only_on("sqlite")
@every_tool
def test_every_argument_takes_a_value_and_a_null_if_it_is_optional(firm, tool):
    schema = tool.schema["parameters"]
    needed, known = firm.arguments(tool), OPTIONAL | firm.known(tool)

    def sample(name, within):
        return within["properties"][name].get("enum", [None])[0] or known[name]

    for name in schema["properties"]:
        outcome = firm.manager.card(tool.name, **nulls(schema) | {name: sample(name, schema)} | needed)
        assert "Invalid arguments" not in outcome.get("error", ""), outcome
    for name, nested in schema["properties"].items():
        for inner in nested.get("properties", ()):
            given = needed | {name: nulls(nested) | {inner: sample(inner, nested)}}
            assert "Invalid arguments" not in firm.manager.card(tool.name, **given).get("error", ""), inner


@pytest.mark.exhaustive
@pytest.mark.only_on("sqlite")
@every_tool
def test_its_card_and_its_result_are_drawn_in_both_languages_and_their_buttons_work(firm, tool):
    manager, arguments = firm.manager, firm.arguments(tool)
    views = [manager.view(tool.name, **arguments), manager.view(tool.name, approved=True, **arguments)]
    for view in views:
        english, arabic = (View.load(view.stored(language)) for language in ("en", "ar"))
        assert problem_with_message(draw(english)) is problem_with_message(draw(arabic)) is None
        assert draw(english) and any(map(is_arabic, re.findall(r"\w+", to_json(draw(arabic)))))
        for action in [*view.actions, *(action for item in view.items for action in item.actions)]:
            entered = {name: firm.known(discover().find(action.tool))[name] for name in action.asks}
            refusal = manager.card(action.tool, **action.arguments | entered).get("error", "")
            assert not refusal.startswith(("Invalid arguments", "There is no tool")), action


def nulls(schema):
    return {name: None for name in schema["properties"] if name not in schema.get("required", ())}
