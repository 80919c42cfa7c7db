"""A deal is shared by the terms and the teams of its own day. It is 4 January."""

from store.brokerage.deals import Role, Share


def overrides_on(desk, customer, day):
    ref = desk("search_properties", purpose="sale", city="Alexandria")["results"][0]["ref"]
    deal = desk("close_deal", property=ref, customer=customer, price="3m", commission="2%", day=day)
    shares = (each for each in desk.rows(Share) if (each.deal_id, each.role) == (deal["id"], Role.LEADER))
    return [each.amount_mills // 1000 for each in shares]


def test_a_backdated_deal_pays_whoever_led_its_agent_then(hala, mona, karim, database):
    karim("create_customer", name="Hany Lotfy", phone="01002003004")
    hala("set_terms", agent="Hala", override=10, day="2026-12-01")
    hala("set_team", leader="Hala", members=["Karim"])
    hala("set_team", leader="Hala", members=["Mona"])  # The first was a slip.
    database.clock.move(days=10)
    hala("set_team", leader="Hala", members=["Karim"])
    for day, paid in (("2026-12-20", ([6000], [])), ("2027-01-13", ([6000], [])), ("today", ([], [6000]))):
        assert (overrides_on(mona, "Sara", day), overrides_on(karim, "Hany", day)) == paid


def test_the_card_of_terms_names_later_ones_that_will_hold_instead(hala, mona, database):
    hala("set_terms", agent="Mona", share=60)
    database.clock.move(days=2)
    warning = hala.card("set_terms", agent="Mona", share=50, day="2027-01-01")["Warning"]
    assert "From 4 January 2027, other terms hold: 60% of the commission" in warning
    assert "other terms" not in str(hala.card("set_terms", agent="Mona", override=5, day="2027-01-01"))
