"""What a change to a customer means for the sheets that go on listing them as they were."""

from store.brokerage.by_hand import including
from store.brokerage.customers import Customer
from store.brokerage.exclusions import Exclusions
from tools.customers import erasure, rules
from tools.customers.events import Erased, Merged
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on
from tools.sheets.memory import Memory


@on(Erased)
def keep_them_out_of_sheets(ctx: ToolContext, event: Erased) -> Consequence:
    def apply() -> None:
        db, customer = ctx.db, event.customer
        contacts = {each.lower() for kind in ("phone", "email") for each in erasure.contacts(db, customer, kind)}
        keys = {saying.key for _row_id, saying in Memory(db, Customer, customer.id) if saying.key}
        Exclusions(db).add(contacts | keys)

    return Consequence(apply=apply)


@on(Merged)
def let_the_kept_record_stand(ctx: ToolContext, event: Merged) -> Consequence:
    """A person has chosen it, so the other's row in a sheet overwrites none of it."""

    def apply() -> None:
        chosen = (name for name in rules.BY_HAND if getattr(event.kept, name))
        ctx.db.change(event.kept, set_by_hand=including(event.kept.set_by_hand, chosen))

    return Consequence(apply=apply)
