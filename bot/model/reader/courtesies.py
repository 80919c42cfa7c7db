"""The answers to what asks for no tool: a greeting, thanks, a call for help, or something that Simsar cannot do."""

from collections.abc import Iterable

from bot.model.reader.draft import Draft
from bot.model.reader.ranking import Ranking
from tools.kit.registry import Registry, Tool
from tools.language import moods, speech, vocabulary
from tools.language.message import Message
from tools.language.phrases import _, say
from tools.language.text import is_arabic

# The tools whose examples make a first tour.
_TOUR = ("search_properties", "create_viewing", "create_customer", "list_viewings", "create_offer", "get_report")
_MOST_EXAMPLES = 3  # Of one tool.
_CIVIL = ("hello", "thanks", "bye", "please", "yes", "me", "is", "the", "and")
_DOING = ("change", "send", "show", "import", "link", "give", "share", "enable", "disable", "note", "email", "connect")


def reply(ranking: Ranking, registry: Registry, language: str) -> str | None:
    """None if the message is a request for a tool."""
    message, best = ranking.values.message, ranking.best
    is_a_question_of_rules = bool(best and best.takes_anything and not best.tool.is_a_write and best.asking)
    is_a_search = bool(best and not best.tool.is_a_write and len(best.stated) > 1)  # "Where do I get a cheap flat?"
    if _asks_how(message) and not is_a_question_of_rules and not is_a_search:
        likeliest = max(ranking.tried, key=lambda each: (each.has_its_verb and each.tool.is_a_write, each.chance))
        return _how_to(likeliest.tool, ranking, registry, language)
    if best and best.tool.reads and any(slot.finder.question is None for slot in best.missing):
        return _how_to(best.tool, ranking, registry, language)
    if best and not _is_only_civil(best) and not _is_an_errand(best):
        return None
    if "help" in message.terms:
        return _tour(
            _("I find listings, book viewings, and keep your clients, offers and deals. Try:"), registry, language
        )
    if "bye" in message.terms:
        return say(_("Goodbye. I'm here when you need me."), language)
    if "thanks" in message.terms:
        return say(_("You're welcome."), language)
    if _is_a_greeting(ranking):
        return _tour(_("Hello! You can say things like:"), registry, language)
    if not any(word.is_telling for word in message.words):
        return _tour(_("I'm here. You can say things like:"), registry, language)
    return _tour(_("I didn't understand that, or it is not something I can do. These work:"), registry, language)


def _is_an_errand(best: Draft) -> bool:
    """As "book me a flight" and "will it rain on Sunday?" are, which only share a verb or a day with a tool."""
    message = best.message
    if best.values.subjects or best.earlier or len(best.stated) > 2:
        return False
    is_of_a_viewing = "viewing" in message.terms and bool(best.stated)
    if best.tool.is_a_write and (best.is_complete or is_of_a_viewing):
        return False
    return any(word.key in speech.ERRANDS for at, word in enumerate(message.words) if at not in best.in_free_text)


def _is_only_civil(best: Draft) -> bool:
    """As "thanks, that is all for today" is, though it has a day in it."""
    message = best.message
    if not best.stated and all(word.term in _CIVIL or not word.key[0].isalnum() for word in message.words):
        return True
    if best.is_ordered and (best.asking or best.earlier or best.tool.is_a_write):
        return False
    has_only_a_day = all(vocabulary.WEEKDAYS.exactly(message.key(each.words[0])) for each in best.values.firm)
    is_leaving = not message.terms.isdisjoint(("thanks", "bye")) and not moods.questions(message)
    return has_only_a_day and ("help" in message.terms or (is_leaving and message.terms.isdisjoint(("show", "my"))))


def _is_a_greeting(ranking: Ranking) -> bool:
    """With a name or a pleasantry, but with no request that we failed to read."""
    message = ranking.values.message
    is_greeted = "hello" in message.terms or message.term(0) in ("morning", "evening")
    return is_greeted and len(ranking.values.unknown_words) <= 1


def _asks_how(message: Message) -> bool:
    """As in "how do I add a client" and "ازاي احجز", and unlike "how did I do?"."""
    if "way to" in message.terms:
        return True
    for at in message.places_of("how", "help"):
        verb = at + 1
        while message.term(verb) in ("is", "me", "to", "please") and message.key(verb) not in (
            "did",
            "is",
            "are",
            "was",
        ):
            verb += 1
        is_done = verb < len(message.words) and (message.words[verb].kind == "actions" or message.term(verb) in _DOING)
        is_in_the_first_person = message.key(at + 2) == "i" and message.key(at + 1) in ("do", "can", "should", "would")
        if message.term(at) == "how" and (is_in_the_first_person or message.key(at + 1) == "to" or is_done):
            return True
    ends_with_how = (
        message.key(len(message.words) - 1 - message.words[-1].is_break) == "ازاي" if message.words else False
    )
    return ends_with_how and any(word.kind == "actions" for word in message.words)


def _how_to(tool: Tool, ranking: Ranking, registry: Registry, language: str) -> str:
    if tool.reads:
        dropping = _(
            "Drop the file into this chat, with the listing's ref if it is a photo. I show a card to approve first."
        )
        return say(dropping, language)
    if not ranking.values.actions_and_topics and not ranking.best:
        return _tour(
            _("I find listings, book viewings, and keep your clients, offers and deals. Try:"), registry, language
        )
    return _listed(_("Just say it, as in:"), examples_in(language, tool)[:_MOST_EXAMPLES], language)


def examples_in(language: str, tool: Tool) -> list[str]:
    """Or in the other language, if it has none."""
    return [each for each in tool.examples if is_arabic(each) == (language == "ar")] or list(tool.examples)


def _tour(opening: str, registry: Registry, language: str) -> str:
    tools = filter(None, map(registry.get, _TOUR))
    return _listed(opening, [examples_in(language, tool)[0] for tool in tools], language)


def _listed(opening: str, examples: Iterable[str], language: str) -> str:
    return "\n".join([say(opening, language), *(f"• {example}" for example in examples)])
