"""What a listing's owner is told of the interest in it. It counts every agent's clients, and quotes nobody."""

from collections import Counter
from datetime import date, datetime, timedelta

from store.brokerage import interest, viewings
from store.brokerage.listings import Listing
from store.brokerage.viewings import ViewingState
from tools.kit.context import ToolContext
from tools.kit.results import Refusal, Result
from tools.kit.views import Link, View, Words
from tools.language import phones, wording
from tools.language.phrases import Phrase, _, joined, plural, say
from tools.language.text import is_arabic
from tools.listings import privacy
from tools.listings.wording import kind_of, whereabouts
from tools.sharing import feedback
from tools.sharing.messages import LONGEST_LINK, letter, note_beside

USUAL_SPAN = timedelta(days=30)


class OwnerUpdate(Result):
    property: str
    first_day: date
    last_day: date
    enquiries_count: int  # Clients who booked a viewing, made an offer, or have a note that names it.
    viewings_count: int
    upcoming_viewings_count: int
    offers_count: int
    liked_count: int
    not_interested_count: int
    feedback: dict[str, int]  # In how many viewings each subject came up.
    text: str = ""
    whatsapp: str = ""
    note: Words = ""

    def view(self) -> View:
        button = Link(_("Open in WhatsApp"), self.whatsapp, is_button=True)
        return View(_("To send the owner"), text=self.text, notes=[self.note], links=[button])


def write(ctx: ToolContext, listing: Listing, since: datetime, before: datetime, language: str | None) -> OwnerUpdate:
    if not privacy.is_trusted_with(ctx, listing):
        about = {"ref": listing.ref, "whom": privacy.whom_to_ask(listing)}
        raise Refusal(_("The owner's update on {ref} is for its holder and managers. Ask {whom}.", **about))
    ctx.db.has_shown_secrets = True
    update = _counted(ctx, listing, since, before)
    name, phone = (listing.owner_name, listing.owner_phone) if privacy.reveal(ctx, listing) else (None, None)
    language = language or ("ar" if is_arabic(name or "") else ctx.address.language)
    update.text = say(letter(ctx, name, _in_words(listing, update)), language)
    update.whatsapp = phones.whatsapp_link(phone and phone.split(", ")[0], update.text, LONGEST_LINK)
    update.note = note_beside(update.whatsapp)
    return update


def _counted(ctx: ToolContext, listing: Listing, since: datetime, before: datetime) -> OwnerUpdate:
    db = ctx.db
    booked = viewings.between(db, since, before, listing_id=listing.id)
    past = (each for each in booked if each.starts_at <= db.now and each.status != ViewingState.CANCELLED)
    held = [each for each in past if each.outcome != "no_show"]
    upcoming = viewings.between(db, db.now + timedelta(seconds=1), listing_id=listing.id, status=ViewingState.BOOKED)
    upcoming = upcoming if before > db.now else []
    offers = interest.offers_made(db, listing.id, since, before)
    enquirers = {each.customer_id for each in (*booked, *upcoming)} | {each.customer_id for each in offers}
    outcomes = Counter(each.outcome for each in held)
    return OwnerUpdate(
        property=listing.ref,
        first_day=since.astimezone(ctx.zone).date(),
        last_day=min(before - timedelta(seconds=1), max(since, db.now)).astimezone(ctx.zone).date(),
        enquiries_count=len(enquirers | interest.noted_as_asking(db, listing, since, before)),
        viewings_count=len(held),
        upcoming_viewings_count=len(upcoming),
        offers_count=len(offers),
        liked_count=outcomes["liked"],
        not_interested_count=outcomes["not_interested"],
        feedback=feedback.subjects_in(each.notes or "" for each in held),
    )


def _in_words(listing: Listing, update: OwnerUpdate) -> str:
    opening = _(
        "Here is the news of your {kind} in {place}, from {first} to {last}.",
        kind=kind_of(listing),
        place=whereabouts(listing),
        first=wording.day(update.first_day),
        last=wording.day(update.last_day),
    )
    counts = {_("Enquiries"): update.enquiries_count, _("Viewings"): update.viewings_count}
    if update.upcoming_viewings_count:
        counts[_("Viewings still booked")] = update.upcoming_viewings_count
    counts[_("Offers")] = update.offers_count
    verdicts = {_("Liked it"): update.liked_count, _("Not interested"): update.not_interested_count}
    said = _lines({label: count for label, count in verdicts.items() if count})
    for subject, count in update.feedback.items():
        how_often = plural("came up in {n} viewing", "came up in {n} viewings", count)
        said.append(joined(": ", [feedback.NAMES[subject], how_often]))
    paragraphs: list[list[str]] = [
        [opening],
        _lines(counts),
        [_("What viewers said:"), *said] if said else [],
    ]
    return joined("\n\n", [joined("\n", lines) for lines in paragraphs])


def _lines(counts: dict[Phrase, int]) -> list[str]:
    return [joined(": ", [label, f"{count:,}"]) for label, count in counts.items()]
