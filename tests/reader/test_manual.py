"""Every sentence that the README, the pages for users and the Slack manifest show works on the sample firm."""

import asyncio
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from bot.agent.loop import Agent
from bot.app import wiring
from bot.app.config import Settings
from bot.cli.chat import fill_with_sample
from store.chat import conversations, inbox
from store.chat.events import Message
from store.engine.database import Database
from tests.fakes.unwatched import Unwatched
from tests.firm import HALA, Clock, Desk

ROOT = Path(__file__).parents[2]
PAGES = ("agent", "manager", "money", "rules")
FLATS = "apartments in Alexandria under 3 million"
BOOKING = "book S1001 for Sara tomorrow at 5"
# Each sentence, its tool, and what is said before it in its thread.
SENTENCES = {
    f"{FLATS} EGP": ("search_properties",),
    FLATS: ("search_properties",),
    "only 3 bedrooms": ("search_properties", FLATS),
    "anything but Agami": ("search_properties", FLATS),
    "which one is the cheapest?": ("search_properties", FLATS),
    "book it for Sara tomorrow at 5": ("create_viewing", FLATS, "which one is the cheapest?"),
    "book the cheapest for Sara tomorrow at 5": ("create_viewing", FLATS),
    "3 bedrooms with up to 1 million down": ("search_properties",),
    "3 bedrooms with up to 1 million down, delivered by 2028": ("search_properties",),
    "Apartments under 3 million with 3 bedrooms": ("search_properties",),
    "Which viewings do I have today?": ("list_viewings",),
    "How many listings do we have, by district?": ("get_inventory",),
    "عايز شقة ٣ أوض لحد ٥ مليون": ("search_properties",),
    "عايز شقة ٣ أوض في سموحة لحد ٥ مليون": ("search_properties",),
    "this month's target is 500k": ("set_target",),
    "new client Laila Mansour, 01098765432, wants 3 bedrooms in Maadi up to 5 million": ("create_customer",),
    "never mind": ("withdraw_card", BOOKING),
    "Sara's budget is now 6 million": ("update_customer",),
    "remove Sara's budget": ("update_customer",),
    "which of my clients want Glim?": ("list_customers",),
    "clients with a budget above 4m": ("list_customers",),
    "listings owned by Nadia Fahmy": ("search_properties",),
    "villas listed more than 3 months ago": ("search_properties",),
    "listings untouched for 30 days": ("search_properties",),
    "who didn't turn up?": ("list_viewings",),
    "open offers": ("get_offer",),
    "undo the import of Juniper Park.csv": ("undo_import",),
    "my hot clients": ("list_customers",),
    "who haven't I called for two weeks?": ("list_customers",),
    "who would want S1001?": ("list_customers",),
    "مين صاحب الرقم ٠١٠٠١٢٣٤٥٦٧؟": ("get_customer",),
    "what do we have for Laila?": ("search_properties",),
    "what would she pay each quarter?": ("calculate_payments", "JP101"),
    "show plan 2 of LB101": ("calculate_payments",),
    "8 million, 10% down, 5% on delivery, 7 years, quarterly": ("calculate_payments",),
    "a 60/40 plan on 2 million with 20% down": ("calculate_payments",),
    "LB101 with a 30% cash discount": ("calculate_payments",),
    "how much cash does the buyer need for R202?": ("calculate_costs",),
    "what does it cost to move in to L401?": ("calculate_costs",),
    "send Sara the move-in cost for L401": ("calculate_costs",),
    "chiller free": ("search_properties",),
    "no pets": ("search_properties",),
    "change the deposit on L401 to 10%": ("update_property",),
    "L402 is also for sale at 2.6 million": ("create_property",),
    "4 or more cheques": ("search_properties",),
    "chiller free in Zamalek, 4 cheques": ("search_properties",),
    "and pets allowed": ("search_properties", "chiller free in Zamalek, 4 cheques"),
    "what do we have in Ibis Tower?": ("search_properties",),
    "which permits expire this month?": ("search_properties",),
    "L402 is now 12 cheques": ("update_property",),
    "pets are not allowed in L403": ("update_property",),
    "the permit of L401 was renewed until 30 June": ("update_property",),
    "write an update for the owner of R201": ("write_owner_update",),
    "for last month, in Arabic": ("write_owner_update", "write an update for the owner of R201"),
    "add a plan to LB102: price 9 million, 15% down, 5 years, quarterly": ("add_plan",),
    "change plan 2 of LB101 to 15% down": ("update_plan",),
    "remove the 9 year plan from LB101": ("remove_plan",),
    "JP101 is resold after 8 payments with 1 million over": ("resell_property",),
    "add a registration fee of 3000 for sales": ("set_fee",),
    "set the transfer fee to 2%": ("set_fee",),
    "set the deposit for lettings to 1 month": ("set_fee",),
    "remove the transfer fee": ("remove_fee",),
    "list the fees": ("list_fees",),
    "compare the first two": ("get_property", FLATS),
    "is it near the airport?": ("calculate_distance", "S1001"),
    "median price per m² by district": ("get_inventory",),
    "move it to 6": ("reschedule_viewing", "when is Sara's viewing?"),
    "cancel it": ("cancel_viewing", "when is Sara's viewing?"),
    "what do I have on Thursday?": ("list_viewings",),
    "Ahmed liked it but wants a lift": ("record_outcome",),
    "remind me Sunday at 11 to call him": ("set_reminder",),
    "email Sara the cheapest three": ("share_listings", FLATS),
    "Sara offers 2 million for S1001": ("create_offer",),
    "the owner counters at 2.2 million": ("counter_offer",),
    "accept her offer": ("accept_offer", "any offers on S1001?"),
    "S1001 is sold": ("update_property",),
    "raise S1002 by 5%": ("update_property",),
    "add a villa in New Cairo for 18 million": ("create_property",),
    "what is our resale commission?": ("search_documents",),
    "my deals": ("list_deals",),
    "deal 7 fell through": ("update_deal",),
    "this month's report": ("get_report",),
    "show the pipeline": ("get_report",),
    "conversion by source": ("get_report",),
    "each agent's week": ("get_report",),
    "this month vs last": ("get_report",),
    "Q3 vs Q4": ("get_report",),
    "sales and rents last quarter": ("get_report",),
    "who owes us?": ("get_report",),
    "what came in this month?": ("get_report",),
    "VAT last quarter": ("get_report",),
    "what do I pay each agent?": ("get_report",),
    "what do I pay Mona?": ("get_report",),
    "my statement": ("get_report",),
    "send me the deals as Excel": ("export_sheet",),
    "December's payments in Excel": ("export_sheet",),
    "as Excel": ("export_sheet", FLATS),
    "Karim's sales target is 12m": ("set_target",),
    "send these to Sara on WhatsApp": ("share_listings", FLATS),
    "make a brochure for S1001": ("make_brochure",),
    "when am I free on Thursday?": ("get_free_times",),
    f"{BOOKING}, with Karim": ("create_viewing",),
    "give Sara to Karim": ("update_customer",),
    "hand over everything of Mona's to Karim": ("hand_over",),
    "the commission on deal 13 was collected": ("update_deal",),
    "increase all Juniper Park prices by 7%": ("update_properties",),
    "undo the last import": ("undo_import",),
    "the salary scale is for managers only": ("restrict_document",),
    "remove the old handbook": ("remove_document",),
    "make Karim a manager": ("set_role",),
    "who cancelled Sara's viewing?": ("get_activity",),
    "delete S1001": ("delete_property",),
    "close the deal on S1001 with Sara at 2.5%": ("close_deal",),
    "sold S1002 to Omar for 2m, 2% from the buyer and 1% from the seller": ("close_deal",),
    "sold S1002 to Omar for 2m at 1%, minimum 30,000 including VAT": ("close_deal",),
    "sold S1002 to Omar for 2m, Delta Realty takes 25%": ("close_deal",),
    "sold S1002 to Omar for 2m, split with Karim": ("close_deal",),
    "sold unit B12 in Badya to Omar for 8m, Ora pays 3.5%, 60% after 2 months and the rest on delivery": (
        "close_deal",
    ),
    "the price on deal 14 was 7.5m": ("update_deal",),
    "deals closed last month": ("list_deals",),
    "show deal 3": ("list_deals",),
    "what are my terms?": ("list_terms",),
    "which reservations do we hold?": ("list_reservations",),
    "the VAT on deal 14 is 5%": ("update_deal",),
    "we received half of the commission on deal 14": ("record_payment",),
    "we received 20,000 on deal 14 and they withheld 600 tax": ("record_payment",),
    "we received 57,000 on deal 14": ("record_payment",),
    "they withheld 2,500 tax on deal 14": ("record_payment",),
    "we refunded 10,000 on deal 7": ("record_payment",),
    "pay Ghada her share": ("record_payment",),
    "paid Delta Sample 10,000": ("record_payment",),
    "reverse payment 2": ("reverse_payment",),
    "Karim gets 50% from March": ("set_terms",),
    "Karim gets 5,000 per million": ("set_terms",),
    "make Karim an admin": ("set_role",),
    "add Karim to Mona's team": ("set_team",),
    "Mona's override is 5%": ("set_terms",),
    "Omar paid a 50k EOI for Badya": ("record_reservation",),
    "refund Omar's EOI": ("release_reservation",),
    "let S1022 to Sara at 12,000 a month from 1 March, 4 cheques, deposit 24,000, commission 1 month": ("close_deal",),
    "which cheques are due next week?": ("list_cheques",),
    "Nancy's cheque bounced": ("update_cheque",),
    "which tenancies end in the next 120 days?": ("list_tenancies",),
    "renew Rania's tenancy at 48k, fee 1000": ("renew_tenancy",),
    "Hisham is not renewing": ("end_tenancy",),
    "what is vacant by June?": ("search_properties",),
    "the deposit on Nancy's tenancy is 80,000": ("update_tenancy",),
    "Hisham is staying after all": ("update_tenancy",),
    "called Omar, no answer": ("log_call",),
    "reached Sara": ("log_call",),
    "Sara asked me to call back tomorrow at 5": ("log_call",),
    "register Sara with Palm Hills for Badya, 60 days, ref PH-77": ("register_customer",),
    "which registrations expire soon?": ("list_registrations",),
    "we lost Omar, too expensive": ("update_customer",),
    "Sara came from the Winter campaign": ("update_customer",),
    "I'm away until Thursday, Karim covers": ("set_away",),
    "Karim is on vacation till Monday, Mona is covering": ("set_away",),
    "route Facebook leads to Mona and Karim in turn, 15 minutes each": ("set_routing",),
    "Property Finder leads go to the listing's holder": ("set_routing",),
    "from now on website leads are up for claim": ("set_routing",),
    "take Mona out of the Facebook rotation": ("set_routing",),
    "which leads has nobody called?": ("list_customers",),
    "which registrations have expired?": ("list_registrations",),
    "who is in Karim's team?": ("list_teams",),
    "remove the Facebook routing rule": ("remove_routing",),
    "we work Saturday to Thursday, 10 to 7": ("set_working_hours",),
    "share out the unassigned leads between Mona and Karim": ("assign_customers",),
    "split the Facebook leads between Mona and Karim": ("assign_customers",),
    "put the stale leads up for claim": ("assign_customers",),
    "response times": ("get_report",),
    "we spent 20k on the Winter campaign in December": ("record_spend",),
    "list the ad spend": ("list_spend",),
    "campaigns report for December": ("get_report",),
    "leads from the Winter campaign": ("list_customers",),
    "why did we lose clients last month?": ("get_report",),
    "why did we lose clients, by agent?": ("get_report",),
    "send me the weekly report": ("set_weekly_report",),
    "erase Sara": ("erase_customer",),
    "I'm back": ("end_away",),
}
# What the manual has had approved by the time that a sentence is said.
DONE_BEFORE = {
    "what do we have for Laila?": (
        "create_customer",
        {"name": "Laila Mansour", "needs": {"district": "Maadi", "min_bedrooms": 3}},
    ),
    "move it to 6": ("create_viewing", {"property": "S1183", "customer": "Sara", "day": "thursday", "time": "17:00"}),
    "the owner counters at 2.2 million": ("create_offer", {"property": "S1001", "customer": "Sara", "amount": 2e6}),
    "close the deal on S1001 with Sara at 2.5%": ("accept_offer", {"offer": "Sara"}),
    "refund Omar's EOI": ("record_reservation", {"customer": "Omar", "amount": 50_000}),
    "Hisham is staying after all": ("end_tenancy", {"tenancy": "Hisham"}),
    "from now on website leads are up for claim": ("update_settings", {"lead_channel": "C0123456789"}),
    "take Mona out of the Facebook rotation": ("set_routing", {"source": "Facebook", "to": "Mona, Karim"}),
    "share out the unassigned leads between Mona and Karim": ("create_customer", {"name": "Hany", "agent": "nobody"}),
    "leads from the Winter campaign": ("update_customer", {"customer": "Sara", "campaign": "Winter"}),
    "I'm back": ("set_away", {"until": "thursday"}),
}
# These go with a file or an address, or are Simsar's own words.
NOT_FOR_THE_READER = {"link", "these are S1001", "I didn't use", "How did the viewing go?"}
NOT_FOR_THE_READER |= {"secret address in iCal format", "Publish a calendar"}


def shown_in_the_manual():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    guide = "\n".join((ROOT / f"docs/{page}.md").read_text(encoding="utf-8") for page in PAGES)
    manifest = yaml.safe_load((ROOT / "manifest.yml").read_text(encoding="utf-8"))
    found = {each["message"] for each in manifest["features"]["agent_view"]["suggested_prompts"]}
    found |= set(re.findall(r"^> (..+)$", readme, re.MULTILINE))
    found |= set(re.findall(r'"([^"\n]+)"', readme + guide))
    for table in re.findall(r"^\| To \| Say \|\n\|[-|]+\n((?:\|.*\n)+)", guide, re.MULTILINE):
        found |= {each for row in table.splitlines() for each in row.split("|")[2].strip().split(" · ")}
    return found - NOT_FOR_THE_READER


def test_each_sentence_of_the_manual_is_tried_here():
    assert shown_in_the_manual() == SENTENCES.keys()


@pytest.mark.exhaustive
def test_each_sentence_gets_its_tool_on_the_sample_firm(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/sample.db", Clock())) as database:
        desk, settings = Desk(database, HALA), Settings(_env_file=None)
        fill_with_sample(database, desk.org_id, HALA.id)
        rules = replace(wiring.rules(settings), messages_per_minute=10**6)
        agent = Agent(database, wiring.model(settings), {"slack": Unwatched()}, rules)
        answered = {}
        for sentence, (_tool, *before) in SENTENCES.items():
            if sentence in DONE_BEFORE:
                name, arguments = DONE_BEFORE[sentence]
                assert "error" not in desk(name, **arguments)
            answered[sentence] = asyncio.run(last_answer(agent, desk, [*before, sentence]))
    wrong = [f"{each}: {answer}" for each, answer in answered.items() if answer != SENTENCES[each][0]]
    assert not wrong, "\n".join(wrong)


async def last_answer(agent, desk, texts):
    """The tool that was called, or else what went wrong."""
    conversation = await agent.database.run(desk.org_id, conversations.start, "slack")
    for text in texts:
        await agent.database.run(desk.org_id, inbox.put, conversation, Message(text=text), author=HALA.id)
        [turn] = await agent.advance(desk.org_id, conversation)
    if turn.text or len(turn.steps) != 1:
        return turn.text or turn.steps
    return (turn.steps[0].result or {}).get("error") or turn.steps[0].call["name"]
