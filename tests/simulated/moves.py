"""What people ask of each tool that writes, and how they edit their sheets. Not all of it makes sense."""

from datetime import timedelta

from tests.firm import CAIRO, picture
from tests.simulated.counting import CountingMoves
from tests.simulated.firm import AGENTS, CALENDAR, IN_A_DOCUMENT, LINK, RANIA
from tests.simulated.lead_sources import LeadSourceMoves
from tests.simulated.rights import Viewer
from tests.simulated.routing import RoutingMoves
from tests.simulated.tenancies import TenancyMoves

DISTRICTS = ("Smouha", "Glim", "Stanley")
STATUSES = ("available", "available", "available", "sold", "rented", "off_market", "under_offer")
STAGES = ("new", "contacted", "viewing", "negotiating", "won", "lost", "lost")
SOURCES = ("Facebook", "Referral")


class Moves(TenancyMoves, LeadSourceMoves, CountingMoves, RoutingMoves):
    """A method for each tool gives its arguments."""

    def __init__(self, firm, person, chance):
        self._firm, self._person, self._chance = firm, person, chance
        self._me = firm.member(person)["id"]
        self._viewer = Viewer(firm.rows, firm.member(person))
        self.typed = ""  # In a file, beside the arguments.

    def _row(self, table, *preferences):
        """Mostly one that meets the preferences, so that the firm gets somewhere."""
        rows = self._firm.rows[table]
        for is_preferred in preferences:
            if self._chance.random() < 0.9:
                rows = [row for row in rows if is_preferred(row)] or rows
        return self._chance.choice(rows) if rows else {"id": 999, "ref": "X1", "phone": None, "listing_id": 0}

    def _is_mine(self, row):
        agent_id = row.get("agent_id", row.get("member_id"))
        return not agent_id or self._viewer.looks_after(agent_id)

    def _one_of(self, *choices):
        return self._chance.choice(choices)

    def _client(self):
        return str(self._row("customers", self._is_mine)["id"])

    def _ref(self, status="available"):
        return self._row("properties", lambda row: row["status"] == status)["ref"]

    def _offer(self, *states):
        return self._row("offers", self._is_mine, lambda row: row["status"] in states)["id"]

    def _viewing(self):
        return self._row("viewings", self._is_mine, lambda row: row["status"] == "booked")["id"]

    def _colleague(self):
        return self._one_of(*AGENTS).name

    def _colleague_or_team(self):
        return self._colleague() + self._one_of("", "'s team")

    def _day(self, least=0):
        today = self._firm.database.clock().astimezone(CAIRO).date()
        return (today + timedelta(self._chance.randint(least, 4))).isoformat()

    def _when(self):
        return {"day": self._day(), "time": f"{self._chance.randint(9, 20)}:00"}

    def _price(self):
        return self._chance.randrange(1_000_000, 3_000_000, 100_000)

    def _some(self, **makers):
        names = self._chance.sample(sorted(makers), self._one_of(1, 1, 2))
        return {name: makers[name]() for name in names}

    def _known_phone(self, *preferences):
        return self._row("customers", *preferences)["phone"] or self._firm.phone()

    def create_customer(self):
        firm, is_again = self._firm, self._chance.random() < 0.15
        phone = self._known_phone(lambda row: row["stage"] == "lost") if is_again else firm.phone()
        more = self._some(
            email=firm.email,
            other_phone=firm.phone,
            note=firm.secret,
            source=lambda: self._one_of(*SOURCES),
            campaign=self.a_campaign,
            agent=lambda: self._one_of("nobody", self._colleague()),
            needs=lambda: {"district": self._one_of(*DISTRICTS)},
        )
        return {"name": firm.name(), "phone": phone, **more}

    def update_customer(self):
        firm = self._firm
        changes = (
            {"stage": self._one_of(*STAGES)},
            {"agent": self._colleague()},
            self._some(name=firm.name, phone=firm.phone, other_phone=firm.phone, email=firm.email, note=firm.secret),
            {"clear": [self._one_of("email", "other_phone")]},
            self.how_they_came_or_went(),
        )
        return {"customer": self._client(), **self._chance.choices(changes, (3, 2, 3, 1, 2))[0]}

    def merge_customers(self):
        return {"customer": self._client(), "other": self._client()}

    def save_lead(self):
        return {"text": f"Name: {self._firm.name()}, {self._firm.phone()}"}

    def claim_lead(self):
        return {"customer": self._row("customers", lambda row: row["offered_at"])["id"]}

    def note_enquiry(self):
        return {"phone": self._known_phone()}

    def send_email(self):
        return {"customer": self._client(), "subject": "Keys", "body": "They are ready."}

    def hand_over(self):
        return {"member": self._colleague(), "to": self._colleague()}

    def create_viewing(self):
        return {"property": self._ref(), "customer": self._client(), **self._when()}

    def reschedule_viewing(self):
        return {"viewing": self._viewing(), **self._when()}

    def cancel_viewing(self):
        return {"viewing": self._viewing()}

    def record_outcome(self):
        return {"viewing": self._viewing(), "outcome": self._one_of("liked", "no_show")}

    def create_offer(self):
        return {"property": self._ref(), "customer": self._client(), "amount": self._price()}

    def counter_offer(self):
        return {"offer": self._offer("open"), "amount": self._price(), "by": self._one_of("seller", "buyer")}

    def accept_offer(self):
        return {"offer": self._offer("open")}

    def cancel_offer(self):
        return {"offer": self._offer("open", "accepted")}

    def close_deal(self):
        parties = {"property": self._ref(), "customer": self._client()}
        offer = self._row("offers", self._is_mine, lambda row: row["status"] in ("open", "accepted"))
        if "customer_id" in offer and self._chance.random() < 0.6:
            listing = next(row for row in self._firm.rows["properties"] if row["id"] == offer["listing_id"])
            parties = {"property": listing["ref"], "customer": str(offer["customer_id"])}
        money = {"price": self._price(), "commission": self._firm.commission()}
        return parties | money | self._terms_of_a_deal() | self.of_a_letting(parties)

    def _terms_of_a_deal(self):
        terms = (
            {"payer": self._one_of("seller", "both", "developer", "Ora")},
            {"seller_commission": "1%"},
            {"minimum_fee": 60_000},
            {"includes_vat": True},
            {"vat": 5},
            {"partner": "Delta Realty", "partner_share": self._one_of("25%", "33.33%", "70000", "90000")},
            {"with_agent": self._one_of("nobody", self._colleague()), "with_agent_share": self._one_of(None, 30)},
            {"parts": [f"{self._one_of(33.3, 60)}% on {self._day()}", self._one_of("the rest", "40% on delivery")]},
        )
        chosen = self._chance.sample(terms, self._one_of(0, 0, 1, 2))
        return {name: value for each in chosen for name, value in each.items()}

    def update_deal(self):
        changes = (
            {"status": self._one_of("collected", "collected", "fell_through", "fell_through", "due")},
            {"price": self._price(), **self._terms_of_a_deal()},
            {"commission": self._firm.commission(), "status": self._one_of(None, "fell_through")},
        )
        return {"deal": self._row("deals", self._is_mine)["id"], **self._chance.choices(changes, (3, 2, 1))[0]}

    def record_payment(self):
        kind = self._one_of("received", "received", "received", "withheld", "refunded", "paid_out", "paid_out")
        is_coming_in = kind in ("received", "withheld")
        deal = self._row("deals", lambda row: row["status"] == "due" if is_coming_in else row["collected_mills"])
        payment = {"deal": deal["id"], "kind": kind, "amount": self._one_of(None, 1000, 3333.33, 20_000, 90_000)}
        if kind == "paid_out" or (kind == "refunded" and self._chance.random() < 0.3):
            payee = self._one_of(self._colleague(), self._colleague(), "Delta Realty")
            amount = self._one_of(None, 1001.07, 20_003.07)
            return payment | {"deal": self._one_of(None, deal["id"]), "agent": payee, "amount": amount}
        payment |= self._one_of({}, {}, {}, {"amount": "50%"}, {"withheld": 500})
        return payment | {"payer": self._one_of(None, None, None, "buyer", "seller")}

    def reverse_payment(self):
        return {"payment": self._row("ledger", lambda row: row["moved_mills"])["id"]}

    def record_reservation(self):
        return {"customer": self._client(), "amount": 50_000, "property": self._one_of("Badya", self._ref())}

    def release_reservation(self):
        held = self._row("reservations", lambda row: row["held_mills"])["id"]
        return {
            "reservation": held,
            "outcome": self._one_of("refunded", "passed_on"),
            "amount": self._one_of(None, 20_000),
        }

    def set_terms(self):
        terms = self._some(
            share=lambda: self._one_of(31.7, 45.3, 51.1),
            per_million=lambda: 5000,
            override=lambda: self._one_of(0, 4.7),
        )
        return {"agent": self._colleague(), "day": self._day(-4), **terms}

    def set_team(self):
        return {"leader": self._colleague(), "members": [self._one_of("none", self._colleague()), self._colleague()]}

    def create_property(self):
        purpose = self._one_of({}, {}, {"purpose": "rent", "period": self._one_of("month", "year")})
        place = {"district": self._one_of(*DISTRICTS), "bedrooms": self._one_of(2, 3)}
        return {"type": "flat", "price": self._price(), "owner": self._firm.secret(), **place, **purpose}

    def update_property(self):
        changes = self._some(
            price=self._price,
            status=lambda: self._one_of(*STATUSES),
            address=lambda: f"{self._firm.fresh()} Sea Road",
            agent=self._colleague,
            set=lambda: [f"private_notes={self._firm.secret()}"],
        )
        return {"property": self._row("properties")["ref"], **changes}

    def update_properties(self):
        change = self._one_of({"price": "+5%"}, {"status": "off_market"}, {"status": "available"})
        return {"district": self._one_of(*DISTRICTS), **change}

    def _of_a_plan(self):
        return self._one_of(
            {"down_payment": self._one_of("10%", "20%"), "years": self._chance.randint(1, 8), "every": "quarter"},
            {"price": self._price(), "down_payment": "5%", "years": 7, "lump_sums": ["10% on delivery"]},
            {"down_payment": "20%", "lump_sums": [self._one_of("60/40", "90% on delivery")]},
        )

    def _with_a_plan(self):
        return self._row("properties", lambda row: row["down_payment"])["ref"]

    def add_plan(self):
        return {"property": self._one_of(self._ref(), self._with_a_plan()), **self._of_a_plan()}

    def update_plan(self):
        return {"property": self._with_a_plan(), "plan": self._one_of("1", "1", "2"), **self._of_a_plan()}

    def remove_plan(self):
        return {"property": self._with_a_plan(), "plan": self._one_of("1", "1", "2")}

    def resell_property(self):
        return {"property": self._with_a_plan(), "instalments_paid": 2, "premium": 100_000, "plan": "1"}

    def set_fee(self):
        return {
            "name": "Contract fee",
            "charge": self._one_of("1%", "2%", "500"),
            "purpose": self._one_of("sale", "rent"),
        }

    def remove_fee(self):
        return {"name": "Contract fee", "purpose": self._one_of("sale", "rent")}

    def delete_property(self):
        return {"property": self._ref()}

    def add_photos(self):
        return {"property": self._ref(), "files": [self._firm.upload("a.jpg", picture(size=(8, 8)))]}

    def remove_photos(self):
        return {"property": self._ref()}

    def set_column_privacy(self):
        return {"column": "View", "private": self._one_of(True, False)}

    def import_listings(self):
        firm = self._firm
        sheet = self._one_of(firm.stock, firm.stock, firm.clients, firm.clients, firm.diary)
        name = sheet.name if sheet is firm.stock else self._one_of(sheet.name, sheet.name, f"copy of {sheet.name}")
        return {"file": firm.upload(name, sheet.content), "withdraw": sheet is firm.stock and self._one_of(True, False)}

    def import_customers(self):
        own = f"Client,Phone\n{self._firm.name()},{self._one_of(self._firm.phone(), self._known_phone())}"
        self.typed = own
        return {"file": self._firm.upload("mine.csv", own.encode())}

    def undo_import(self):
        return {"id": self._row("imports", lambda row: not row["undone_at"])["id"]}

    def undo_own_import(self):
        return {"id": self._row("imports", self._is_mine, lambda row: not row["undone_at"])["id"]}

    def take_from_sheet(self):
        difference = self._row("imported_rows", lambda row: row["held"])
        return {"id": difference.get("import_id", 1), "row": self._one_of(difference["id"], None)}

    def link_sheet(self):
        return {"url": LINK}

    def review_sheet(self):
        return {}

    def unlink_sheet(self):
        return {}

    def set_reminder(self):
        client = self._row("customers", self._is_mine)
        return {"text": f"Ring {client.get('name') if self._is_mine(client) else 'the bank'}", **self._when()}

    def _reminder(self):
        return self._row("reminders", lambda row: (row["member_id"], row["kind"]) == (self._me, "follow_up"))["id"]

    def move_reminder(self):
        return {"reminder": self._reminder(), **self._when()}

    def cancel_reminder(self):
        return {"reminder": self._reminder()}

    def set_agenda(self):
        return {"on": self._one_of(True, False)}

    set_weekly_report = set_agenda

    def set_calendar(self):
        return {"url": self._one_of(CALENDAR, *["none"] * 9)}

    def update_profile(self):
        return {"email": "desk@example.com", "invitations": self._one_of(True, False)}

    def set_role(self):
        return {
            "member": self._one_of(AGENTS[-1], RANIA).name,
            "role": self._one_of("manager", "admin", "admin", "agent"),
        }

    def set_target(self):
        return {"amount": self._price(), "agent": self._colleague_or_team()}

    def update_settings(self):
        return self._one_of({"vat": 14}, {"holder_share": 5.3}, {"lead_channel": self._one_of("none", "C0LEADS99")})

    def add_place(self):
        return {"name": f"Gardens {self._firm.fresh()}", "within": "Alexandria"}

    def add_document(self):
        return {"file": self._firm.upload("rules.md", f"Keys go back by six. {IN_A_DOCUMENT}".encode())}

    def restrict_document(self):
        return {"name": "rules.md", "for_managers": self._one_of(True, False)}

    def remove_document(self):
        return {"name": "rules.md"}

    def a_read(self):
        """Of anything, and not only of what is theirs."""
        client, ref = self._row("customers"), self._row("properties")["ref"]
        return self._one_of(
            ("get_customer", {"customer": str(client["id"])}),
            ("get_customer", {"customer": client["phone"] or "Dina"}),
            ("get_customer", {"customer": "Dina"}),
            ("list_customers", self._one_of({}, {"for_property": ref})),
            ("get_property", {"ref": [ref]}),
            ("list_viewings", {"status": "any"}),
            ("calculate_costs", {"property": ref}),
            ("get_offer", {}),
            ("list_deals", self._one_of({}, {"property": ref})),
            ("list_reservations", {}),
            ("search_documents", {"query": "keys"}),
            ("share_listings", {"properties": [ref], "customer": str(client["id"])}),
        )

    def a_look_at_money(self):
        whose = {"agent": self._one_of(None, None, "me", self._colleague_or_team())}
        return self._one_of(
            (
                "get_report",
                {"about": self._one_of("deals", "owed", "payouts", "campaigns", "lost", "response"), **whose},
            ),
            (self._one_of("list_deals", "list_payments"), whose),
        )

    def edit_a_sheet(self):
        firm = self._firm
        sheet = self._one_of(firm.stock, firm.linked, firm.clients, firm.diary)
        new = {firm.clients.name: self._new_client, firm.diary.name: self._new_visit}.get(sheet.name, self._new_home)(
            sheet
        )
        what = "add" if len(sheet.rows) < 3 else self._one_of("add", "edit", "edit", "edit", "drop", "sort")
        if what == "add":
            sheet.rows.append(new)
        elif what == "edit":
            column = self._chance.choice([each for each in sheet.headers if each not in ("Code", "Purpose", "Client")])
            self._chance.choice(sheet.rows)[column] = new[column]
        elif what == "drop":
            sheet.rows.remove(self._chance.choice(sheet.rows))
        else:
            self._chance.shuffle(sheet.rows)

    def _new_home(self, sheet):
        number = self._firm.fresh()
        where = (f"{sheet.name[0].upper()}{number}", "Flat", self._one_of(*DISTRICTS), f"{number} Sea Road", 3)
        terms = (self._price(), self._one_of("Sale", "Sale", "Rent"), self._one_of(*STATUSES).replace("_", " "))
        people = (self._one_of("", self._colleague()), self._firm.secret())
        return dict(zip(sheet.headers, (*where, *terms, *people), strict=True))

    def _new_client(self, sheet):
        firm = self._firm
        standing = (self._one_of("", *STAGES), self._one_of(*SOURCES), self._one_of("", self._colleague()))
        cells = (firm.name(), firm.phone(), firm.email(), *standing, firm.secret(), *self.cells_of_their_history())
        return dict(zip(sheet.headers, cells, strict=True))

    def _new_visit(self, sheet):
        cells = (
            self._day(-4),
            self._when()["time"],
            self._known_phone(),
            self._ref(),
            self._one_of("", "", "Cancelled"),
        )
        return dict(zip(sheet.headers, cells, strict=True))
