"""What a listing's owner is told of the interest in it. It counts every agent's clients, and names none."""

import re
from collections import Counter
from datetime import date, datetime, timedelta

from store.brokerage import interest, viewings
from store.brokerage.listings import Listing
from store.brokerage.viewings import Viewing, ViewingState
from tools.kit.context import ToolContext
from tools.kit.results import Refusal, Result
from tools.kit.views import Link, View, Words
from tools.language import names, phones, speech, wording
from tools.language.phrases import Phrase, _, joined, say
from tools.language.text import fold, is_arabic, one_line, shorten
from tools.listings import privacy
from tools.listings.wording import kind_of, whereabouts
from tools.sharing.messages import LONGEST_LINK, letter

USUAL_SPAN = timedelta(days=30)
MOST_REMARKS = 8
_AMOUNT = re.compile(r"\d[\d,.٬٫]*(?: ?(?:k|m|million|thousand|الف|ألف|مليون)\b|\d{3})", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:['’]s)?")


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
    feedback: list[str]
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
    if "?text=" in update.whatsapp:
        update.note = _("Nothing is sent until you send it in WhatsApp.")
    else:
        update.note = _("It is too long for the button, so copy it from here.")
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
        feedback=list(dict.fromkeys(filter(None, map(_remark, held))))[-MOST_REMARKS:],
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
    feedback = _lines({label: count for label, count in verdicts.items() if count})
    feedback += [joined(" ", ["•", each]) for each in update.feedback]
    paragraphs: list[list[str]] = [
        [opening],
        _lines(counts),
        [_("What viewers said:"), *feedback] if feedback else [],
    ]
    return joined("\n\n", [joined("\n", lines) for lines in paragraphs])


def _lines(counts: dict[Phrase, int]) -> list[str]:
    return [joined(": ", [label, f"{count:,}"]) for label, count in counts.items()]


def _remark(viewing: Viewing) -> str:
    """Without contacts, anything that may be a name, or amounts, which may be what the client can pay."""
    text = one_line(viewing.notes or "")
    text = _AMOUNT.sub("…", hidden[0] if (hidden := phones.hidden_in(text)) else text)
    text = _WORD.sub(lambda word: "…" if _may_be_a_name(word, viewing.customer.name) else word[0], text)
    text = re.sub(r"…(?: ?…)+", "…", text).lstrip("… ")
    return shorten(text, 200) if _WORD.search(text) else ""


def _may_be_a_name(word: re.Match[str], client: str) -> bool:
    folded = re.sub(r"['’]s$", "", fold(word[0]))
    starts_a_sentence = word.string[: word.start()].rstrip()[-1:] in ("", ".", "!", "?")
    if word[0][0].isupper() and len(folded) > 1 and not starts_a_sentence and not speech.has_a_meaning(folded):
        return True
    forms = list(speech.without_prefixes(folded))
    sounds_like_theirs = not speech.is_known(folded) and any(names.is_heard_in(each, client) for each in forms)
    return sounds_like_theirs or any(speech.is_name(each) or each in fold(client).split() for each in forms)
