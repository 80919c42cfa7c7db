"""An agent's own phone and email, and invitations to their viewings."""

from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.views import View, filled
from tools.language import phones, wording
from tools.language.phrases import _
from tools.viewings import invitations
from tools.viewings import rules as viewings


class OwnProfile(Result):
    phone: str | None = None
    email: str | None = None
    invitations: bool

    def facts(self) -> dict[str, str]:
        sent = _("Emailed for each of your viewings, with its customer's name.") if self.invitations else _("Off")
        return filled({_("Phone"): wording.phone(self.phone), _("Email"): self.email, _("Invitations"): sent})

    def view(self) -> View:
        return View(facts=self.facts())


def present(ctx: ToolContext) -> OwnProfile:
    return OwnProfile(phone=ctx.user.phone, email=ctx.user.email, invitations=ctx.user.invitations)


def propose(ctx: ToolContext, given: Json) -> Proposal:
    if "phone" in given:
        given["phone"] = phones.international(given["phone"], ctx.countries)
        if not given["phone"]:
            raise Refusal(_("That phone is not a valid number. Give it with its country code."))
    before = present(ctx)
    after = before.model_copy(update=given)
    if after == before:
        raise Refusal(_("That would change nothing."))
    if after.invitations and not after.email:
        raise Refusal(_("Which email address should the invitations go to?"))
    if given.get("invitations") and not ctx.policy.can_mail:
        raise Refusal(_("Invitations go by mail, which is not set up. Whoever runs Simsar needs SIMSAR_SMTP_URL."))

    def apply() -> OwnProfile:
        is_a_new_calendar = (before.invitations and before.email) != (after.invitations and after.email)
        ahead = viewings.upcoming(ctx, agent_id=ctx.user.id) if is_a_new_calendar else []
        for viewing in ahead:
            ctx.db.change(viewing, sequence=viewing.sequence + 1)
            invitations.to_an_agent(ctx, viewing, ctx.user, is_taken_back=True)
        ctx.db.change(ctx.user, **given)
        for viewing in ahead:
            invitations.to_an_agent(ctx, viewing, ctx.user)
        return after

    return Proposal(_("My details"), after.facts(), "profile", apply)
