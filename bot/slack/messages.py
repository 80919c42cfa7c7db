"""What each post looks like. Pure: rows in, blocks out."""

from bot import wording
from bot.phrases import say
from bot.slack import blocks
from bot.slack.blocks import DIVIDER, Message, actions, button, context, sections
from bot.slack.text import link, pieces, safe, safe_markdown
from store.posts import Notice, Reply
from store.tables import Approval, Json
from tools.language.text import shorten

OUTCOMES = {"liked": "Liked it", "not_interested": "Not interested", "no_show": "No-show"}
_SIGNS = {"applied": ":white_check_mark:", "rejected": ":no_entry_sign:", "refused": ":warning:"}
# What a listing's summary shows of it.
_IN_SUMMARY = {"ref", "price", "currency", "period", "purpose", "status", "warning", "url", "title"}
_IN_SUMMARY |= {"city", "district", "type", "bedrooms", "bathrooms", "size"}


def reply(post: Reply, language: str) -> list[Message]:
    prose = pieces(safe_markdown(post.text, post.links), blocks.FALLBACK)
    drawn: list[Json] = [{"type": "markdown", "text": piece} for piece in prose]
    drawn += _search(post.search, language) if post.search else []
    drawn += _result(post.result, language) if post.result else []
    return blocks.packed([*drawn, *([_thumbs(post.rated_event, language)] if post.rated_event else [])])


def card(approval: Approval, language: str) -> list[Message]:
    """All the facts, over several messages if need be. Only the last one changes when the card is decided."""
    *earlier, last = blocks.packed(
        [blocks.header(say(language, approval.title)), *blocks.facts(approval.facts, language)]
    )
    if approval.status == "pending":
        asked = say(language, "Asked by {who}. Nothing changes until this is approved.", who=approval.requester.name)
        footer = [*decision_buttons(approval), *context(safe(asked))]
    else:
        standing = safe(shorten(wording.standing(approval, language), 600))
        footer = sections(f"{_SIGNS.get(approval.status, ':heavy_minus_sign:')} {standing}")
    return [*earlier, blocks.message([*last.blocks, *footer])]


def decision_buttons(approval: Approval) -> list[Json]:
    return actions(
        button("Approve", "approve", approval.id, "primary"), button("Reject", "reject", approval.id, "danger")
    )


def change_buttons(viewing_id: int, language: str) -> list[Json]:
    return actions(
        button(say(language, "Move"), "move", viewing_id), button(say(language, "Cancel viewing"), "cancel", viewing_id)
    )


def notice(post: Notice, language: str) -> list[Message]:
    drawn = [blocks.header(say(language, post.title)), *blocks.facts(post.facts, language)]
    drawn += _links({"map": post.map}, language)
    if post.viewing_id and post.buttons == "change":
        drawn += change_buttons(post.viewing_id, language)
    elif post.viewing_id:
        answers = (button(say(language, label), f"outcome:{name}", post.viewing_id) for name, label in OUTCOMES.items())
        drawn += actions(*answers)
    return blocks.packed(drawn)


def _search(search: Json, language: str) -> list[Json]:
    heading, filters = wording.search_heading(search, language)
    drawn = sections(f"*{safe(heading)}*\n{safe(filters)}") + context(safe(search.get("note", "")))
    for row in search["results"]:
        details = button(say(language, "Details"), "details", row["ref"])
        drawn += [DIVIDER, _listing(row, language), *actions(details, *_book_button(row, language))]
    if "next_page" in search:
        more = button(say(language, "More"), "more", search["arguments"] | {"page": search["next_page"]})
        drawn += [DIVIDER, *actions(more)]
    return drawn


def _listing(row: Json, language: str) -> Json:
    place, details = wording.listing_place(row), wording.listing_details(row, language)
    lines = [
        f"*{safe(wording.listing_price(row, language))}*{f'  ·  {safe(shorten(place, 80))}' if place else ''}",
        safe(shorten(details, 160)),
        safe(row.get("title", "")),
        f":warning: {safe(shorten(row['warning'], 130))}" if "warning" in row else "",
    ]
    page = link(row["url"], say(language, "Listing")) if row.get("url") else ""
    text = next(pieces("\n".join(filter(None, lines)), blocks.SECTION // 3))
    section = sections(f"{text}\n{page}" if 0 < len(page) < blocks.SECTION // 2 else text)[0]
    photo = {"type": "image", "image_url": row.get("photo"), "alt_text": safe(row["ref"])}
    return section | {"accessory": photo} if row.get("photo") else section


def _book_button(row: Json, language: str) -> list[Json]:
    return [button(say(language, "Book"), "book", row["ref"])] if row.get("status", "available") == "available" else []


def _result(result: Json, language: str) -> list[Json]:
    drawn: list[Json] = []
    for row in result.get("results") or [result]:
        is_listing = "ref" in row and "price" in row
        shown = _IN_SUMMARY if is_listing else ("error", "free_times")
        rest = {name: value for name, value in row.items() if name not in shown}
        drawn += [_listing(row, language)] if is_listing else sections(safe(row.get("error", "")))
        drawn += blocks.facts(wording.facts_of(rest), language) + _links(rest, language)
        drawn += actions(*_book_button(row, language)) if is_listing else []
    return drawn


def _links(row: Json, language: str) -> list[Json]:
    live = (link(row[name], say(language, label)) for name, label in wording.LINK_LABELS.items() if row.get(name))
    return context("  ·  ".join(each for each in live if len(each) < blocks.SECTION // 2 + 200))


def _thumbs(event_id: int, language: str) -> Json:
    def thumb(label: str, verdict: str) -> Json:
        return {"text": blocks.plain(say(language, label)), "value": f"{verdict}:{event_id}"}

    buttons = {"positive_button": thumb("Good answer", "good"), "negative_button": thumb("Bad answer", "bad")}
    return {"type": "context_actions", "elements": [{"type": "feedback_buttons", "action_id": "feedback", **buttons}]}
