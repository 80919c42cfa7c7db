"""A sale that is shared with another agency, from its closing to its first payouts, with a model and with none."""

import pytest

from store.brokerage.deals import Deal
from tests.fakes.model import call
from tests.firm import HALA, MONA

pytestmark = pytest.mark.only_on("sqlite")

SAID = {
    "en": (
        "Mona gets 40%",
        "sold S1001 to Sara for EGP 8,000,000 at 3.5%, paid by the developer, Delta Realty takes 25%, "
        "60% on 1 February and 40% on 1 June",
        "we received 191,520 on Sara's deal",
        "pay Mona her share",
    ),
    "ar": (
        "خلي نسبة منى ٤٠٪",
        "بعنا S1001 لسارة بـ ٨ مليون، عمولة ٣٫٥٪ من المطور، الشريك دلتا ياخد ٢٥٪، ٦٠٪ يوم ١ فبراير و٤٠٪ يوم ١ يونيو",
        "استلمنا ١٩١٥٢٠ جنيه على صفقة سارة",
        "ادفع لمنى نصيبها",
    ),
}
APPROVE = {"en": "Approve", "ar": "موافقة"}
SALE = {"property": "S1001", "customer": "Sara", "price": 8_000_000, "commission": "3.5%", "payer": "developer"}
SALE |= {"partner": "Delta Realty", "partner_share": "25%", "parts": ["60% on 2027-02-01", "40% on 2027-06-01"]}
CALLS = (
    call("set_terms", agent="Mona", share=40),
    call("close_deal", **SALE),
    call("record_payment", deal="Sara", amount=191_520),
    call("record_payment", kind="paid_out", agent="Mona"),
)
ON_THE_CARDS = (
    ("40%",),
    ("280,000", "39,200", "70,000", "84,000", "126,000", "168,000", "112,000"),
    ("191,520", "23,520", "42,000", "50,400", "75,600", "112,000"),
    ("50,400",),
)


@pytest.mark.parametrize("has_a_model", [True, False], ids=["model", "reader"])
@pytest.mark.parametrize("language", SAID)
def test_the_first_part_releases_each_share_to_the_last_coin(world, language, has_a_model):
    world.desk()("update_settings", vat=14, agent_share=30)
    if not has_a_model:
        del world.settings["openai_api_key"], world.settings["openai_base_url"]
    for text, its_call, figures in zip(SAID[language], CALLS, ON_THE_CARDS, strict=True):
        card = world.dm(HALA).say(text, its_call, "✓")
        assert [each for each in figures if each not in card.shown] == [], card.shown
        world.press(HALA, card, APPROVE[language])

    [deal] = world.desk()("list_deals")["results"]
    assert [deal[name] for name in ("commission", "vat", "collected", "outstanding")] == [
        280_000,
        39_200,
        168_000,
        112_000,
    ]
    assert [(each["amount"], each["released"], each["paid"]) for each in deal["shares"]] == [
        (70_000, 42_000, 0),
        (84_000, 50_400, 50_400),
        (126_000, 75_600, 0),
    ]


def test_an_overdue_part_reminds_its_agent_once_and_a_settled_one_does_not(world):
    world.desk(MONA)("close_deal", **SALE)
    world.desk()("record_payment", deal="Sara", amount=68_000)
    assert world.wait("2027-02-01 23:00") == []
    [reminder] = world.wait("2027-02-02 09:00")
    assert (reminder.channel, "overdue" in reminder.shown, "100,000" in reminder.shown) == (MONA.dm, True, True)
    world.desk()("update_deal", deal="Sara", price=8_100_000)
    world.stop()
    assert world.wait(days=7) == []
    world.desk()("update_deal", deal="Sara", status="collected")
    assert (world.wait("2027-06-03 09:00"), world.rows(Deal)[0].status) == ([], "collected")
