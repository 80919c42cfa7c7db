"""How the reader finds a routing rule, working hours, and which customers are to go to whom."""

import re
from collections.abc import Iterator
from datetime import timedelta

from tools.customers.campaigns import named_campaigns
from tools.customers.detail_finders import COLD_AFTER_DAYS, lead_sources, never_called, nobody, own_sources, silences
from tools.customers.finders import stored_customers
from tools.imports.finders import named_files
from tools.kit import finders, pointers
from tools.kit.finding import Found, Reading
from tools.kit.members import colleagues, colleagues_apart
from tools.language import moments
from tools.language.lead_talk import said
from tools.language.text import fold
from tools.language.vocabulary import LEAD_SOURCES, WEEKDAYS

_HALF_OF_THE_DAY = r"[ap]\.?m\b|الصبح|صباح\S*|ص\b|بالليل|مساء\S*|المغرب|العصر|م\b"
_HOURS = re.compile(rf"(?<![\d:])(\d\d?)(?:[:.](\d\d))? ?({_HALF_OF_THE_DAY})?|midnight", re.IGNORECASE)
_MORNING = ("a", "الصبح", "ص")
_NOON = 12
_EARLIEST_OPENING = 6


def _is_about_leads(reading: Reading) -> bool:
    message = reading.message
    is_of_many = "customers" in message.terms or bool(said(message, "leads", "from_now_on", "in_turn"))
    staff = finders.words_taken(reading, colleagues_apart)
    names_a_client = any(staff.isdisjoint(each.words) for each in reading.found(stored_customers))
    return is_of_many and not names_a_client and not reading.found(finders.phones)


def _picks_out_some(reading: Reading) -> bool:
    """Whether it speaks of customers whom the firm has already."""
    found = (reading.found(find) for find in (_holders, _stale_days, never_called, _imports))
    return any(found) or bool(reading.message.places_of_words("existing", "old", "current"))


def _is_a_rule(reading: Reading) -> bool:
    """A rule is for leads that are still to come: "Bayut leads go to Mona", unlike "give Mona the Bayut leads"."""
    message = reading.message
    if not _is_about_leads(reading) or _picks_out_some(reading):
        return False
    if said(message, "from_now_on", "holder", "new_ones") or any(_minutes(reading)):
        return True
    return bool(said(message, "in_turn") or (said(message, "going_to", "claim") and not said(message, "sharing_out")))


def _takers(reading: Reading, *cues: str) -> Iterator[Found]:
    message = reading.message
    holders = finders.words_taken(reading, _holders)
    takers = [Found(way, words) for way in ("holder", "claim") if (words := said(message, way))]
    takers += [each for each in reading.found(colleagues_apart) if holders.isdisjoint(each.words)]
    if takers and not any(message.is_negated(each.words[0]) for each in takers):
        used = {*(at for each in takers for at in each.words), *said(message, "leads", "in_turn", *cues)}
        yield Found(", ".join(dict.fromkeys(each.value for each in takers)), sorted(used), is_shared=True)


def changes_of_turns(reading: Reading) -> Iterator[Found]:
    """As in "add Karim to the rotation" and "take Youssef out of the Facebook rotation"."""
    message, people = reading.message, reading.found(colleagues_apart)
    rotation = said(message, "the_rotation")
    if not people or not rotation or rotation[0] < people[-1].words[-1] or reading.quantities:
        return
    is_in_turn = message.key(rotation[0] - 1) in ("in", "ب") or message.typed(rotation[:1]).startswith("بال")
    joining, dropping = said(message, "joining"), said(message, "dropping_out")
    if not is_in_turn and bool(joining) != bool(dropping):
        words = {*rotation, *joining, *dropping, *said(message, "taking", "leads")}
        yield Found("add" if joining else "remove", sorted(words), is_shared=True)


def takers_of_a_rule(reading: Reading) -> Iterator[Found]:
    if change := reading.found(changes_of_turns):
        people = reading.found(colleagues_apart)
        words = {*change[0].words, *(at for each in people for at in each.words)}
        yield Found(", ".join(each.value for each in people), sorted(words), is_shared=True)
    elif _is_a_rule(reading):
        yield from _takers(reading, "from_now_on", "new_ones", "going_to", "sharing_out")


def takers_of_customers(reading: Reading) -> Iterator[Found]:
    """All of one agent's clients for one other is a hand-over."""
    message = reading.message
    if _is_asked_to_whom(reading) and not _is_about_leads(reading):
        yield from _takers(reading, "sharing_out")
    if not _is_about_leads(reading) or _is_a_rule(reading) or reading.found(changes_of_turns):
        return
    if not said(message, "sharing_out", "taking_back"):
        return
    filters = (_stale_days, _imports, _sources, named_campaigns, stages_meant)
    is_filtered = said(message, "leads") or "unassigned" in message.terms or any(map(reading.found, filters))
    takers = list(_takers(reading, "sharing_out", "taking_back"))
    yield from (each for each in takers if is_filtered or each.value == "claim" or "," in each.value)
    if not takers and _is_taking_back(reading) and reading.ctx.org.lead_channel:
        yield Found("claim", said(message, "taking_back", "leads"), is_shared=True)


def _is_taking_back(reading: Reading) -> bool:
    """Whether leads are taken from their agent. With no taker named, they are for anyone to claim."""
    holders = finders.words_taken(reading, _holders)
    names_only_them = all(holders.issuperset(each.words) for each in reading.found(colleagues_apart))
    names_a_taker = reading.message.has_any("give", "assign", "to")
    is_said = said(reading.message, "taking_back") and _is_about_leads(reading)
    return bool(is_said and holders) and names_only_them and not names_a_taker


def _is_asked_to_whom(reading: Reading) -> bool:
    latest = reading.thread[0] if reading.thread else None
    return bool(latest and latest.tool == "assign_customers" and "to" not in latest.arguments)


def _gives_out_customers(reading: Reading) -> bool:
    return bool(reading.found(takers_of_customers)) or _is_taking_back(reading)


def _holders(reading: Reading) -> Iterator[Found]:
    """As in "Karim's leads", "from Karim" and "عملاء كريم"."""
    message = reading.message
    yield from reading.found(nobody)
    for each in reading.found(colleagues_apart):
        before, typed = each.words[0] - 1, message.typed(each.words)
        is_of_leads = message.term(before) == "customers" and not message.key(before).isascii()
        is_for = typed.startswith("ل") and not each.value.startswith(("L", "ل"))
        if message.is_possessive(each.words) or message.term(before) in ("from", "of") or (is_of_leads and not is_for):
            yield each


def present_agents(reading: Reading) -> Iterator[Found]:
    yield from reading.found(_holders) if _gives_out_customers(reading) else ()


def _stale_days(reading: Reading) -> Iterator[Found]:
    message = reading.message
    yield from reading.found(silences)
    if not reading.found(silences) and not reading.found(never_called) and (cues := said(message, "stale")):
        lengths = [each for each in moments.lengths_of_time(message, reading.quantities) if each.time.days]
        yield Found(lengths[0].time.days, [*cues, *lengths[0].words]) if lengths else Found(COLD_AFTER_DAYS, cues)


def days_of_silence(reading: Reading) -> Iterator[Found]:
    yield from reading.found(_stale_days) if _gives_out_customers(reading) else ()


def stages_meant(reading: Reading) -> Iterator[Found]:
    if _is_about_leads(reading) and said(reading.message, "sharing_out", "taking_back") and not _is_a_rule(reading):
        yield from reading.found(never_called)
        yield from reading.found(finders.choices(("new", "contacted", "negotiating", "lost", "hot", "open")))


def _imports(reading: Reading) -> Iterator[Found]:
    cues = said(reading.message, "an_import")
    # A sheet is often named after an agent. Without its suffix, the name is the agent's.
    people = [set(each.words) for each in reading.found(colleagues)]
    files = [each for each in reading.found(named_files) if not any(set(each.words) <= name for name in people)]
    named = [*pointers.numbered(reading, "import"), *files] if _is_about_leads(reading) else []
    if named:
        yield Found(str(named[0].value), [*named[0].words, *cues])
    elif cues:
        yield Found("last", [*cues, *reading.message.places_of("last")])


def imports_meant(reading: Reading) -> Iterator[Found]:
    yield from reading.found(_imports) if _gives_out_customers(reading) else ()


def _sources(reading: Reading) -> Iterator[Found]:
    """A usual one, or one of the firm's own."""
    yield from reading.found(own_sources) or reading.found(lead_sources) or finders.in_lexicon(LEAD_SOURCES, reading)


def sources_named(reading: Reading) -> Iterator[Found]:
    if said(reading.message, "from_now_on") or reading.found(takers_of_a_rule) or _gives_out_customers(reading):
        yield from (Found(each.value, each.words) for each in reading.found(_sources))


def campaigns_meant(reading: Reading) -> Iterator[Found]:
    yield from reading.found(named_campaigns) if _gives_out_customers(reading) else ()


def _minutes(reading: Reading) -> Iterator[moments.Length]:
    lengths = moments.lengths_of_time(reading.message, reading.quantities)
    return (each for each in lengths if timedelta(minutes=1) <= each.time < timedelta(days=1))


def minutes_allowed(reading: Reading) -> Iterator[Found]:
    for each in _minutes(reading) if _is_a_rule(reading) else ():
        words = [*each.words, *said(reading.message, "passing_on")]
        yield Found(each.time // timedelta(minutes=1), words, is_shared=True)


def working_days(reading: Reading) -> Iterator[Found]:
    message = reading.message
    if not (cues := said(message, "working")):
        return
    days = [(words, day) for words, day in message.phrases(WEEKDAYS.exactly) if day in WEEKDAYS.names[:7]]
    if any(message.is_negated(words[0]) for words, _day in days):
        return
    written, end = "", 0
    for words, day in days:
        between = range(end, words[0])
        is_a_run = any(message.term(at) in ("to", "under") or message.key(at) in "-–" for at in between)
        is_a_run |= message.typed(words).startswith("لل")
        written += f"{'-' if is_a_run else ', '}{day}" if written else day
        end = words.stop
    if always := said(message, "every_day"):
        yield Found("all", [*always, *cues], is_shared=True)
    elif days:
        yield Found(written, [*range(days[0][0].start, end), *cues], is_shared=True)


def working_times(reading: Reading) -> Iterator[Found]:
    """In "10 to 7", an office opens in the morning and closes in the evening."""
    message = reading.message
    if not (cues := said(message, "working")):
        return
    always = set(said(message, "every_day"))
    hours = [(words, match) for words, match in message.matches(_HOURS) if always.isdisjoint(words)]
    roles = ("min", "max") if len(hours) == 2 else ("max",) if said(message, "closing") else ("min",)
    for (words, match), role in zip(hours, roles, strict=True) if len(hours) == len(roles) else ():
        yield Found(_on_the_clock(match, is_closing=role == "max"), [*words, *cues], role=role, is_shared=True)


def _on_the_clock(match: re.Match[str], *, is_closing: bool) -> str:
    written, minute, half = (fold(each or "") for each in match.groups())
    hour = int(written or 0)
    if 0 < hour <= _NOON and (half or not written.startswith("0")):
        if half == "بالليل":
            is_after_noon = _EARLIEST_OPENING <= hour < _NOON  # One at night is in the small hours.
        elif half:
            is_after_noon = not half.startswith(_MORNING)
        elif is_closing:
            is_after_noon = hour != _NOON  # To close at 12 is to close at midnight.
        else:
            is_after_noon = not _EARLIEST_OPENING <= hour < _NOON
        hour = hour % _NOON + (_NOON if is_after_noon else 0)
    return f"{0 if hour == 24 else hour:02}:{minute or '00'}"
