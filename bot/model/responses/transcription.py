"""What the transcription route is sent: a recording under a name that it knows, and hints of what it will hear."""

from pathlib import PurePath

from bot.agent.ports import ModelError
from store.engine.tables import Json
from tools.language.phrases import LANGUAGES

_FORMATS = (".flac", ".mp3", ".mp4", ".mpeg", ".mpga", ".m4a", ".ogg", ".wav", ".webm")
_KNOWN_AS = {".opus": ".ogg", ".oga": ".ogg", ".m4b": ".m4a", ".weba": ".webm"}
# The trade's words that a general model is apt to mishear.
KEYWORDS = (
    *("Simsar", "compound", "duplex", "penthouse", "townhouse", "twin house", "chalet", "resale", "off-plan"),
    *("سمسار", "كمبوند", "دوبلكس", "بنتهاوس", "تاون هاوس", "توين هاوس", "شاليه", "ريسيل"),
    *("معاينة", "تشطيب", "سوبر لوكس", "مقدم", "تقسيط", "عربون"),
)


def file_name(name: str) -> str:
    """The route tells a format by its name. Raises `ModelError` for one that it does not take."""
    suffix = PurePath(name).suffix.lower()
    if not any(each.isalpha() for each in suffix):
        return "voice.m4a"  # As Slack's own clips are.
    if (suffix := _KNOWN_AS.get(suffix, suffix)) not in _FORMATS:
        raise ModelError("refused", "a format that the route does not take")
    return f"voice{suffix}"


def hints(model: str) -> Json:
    """Older models have no such arguments."""
    return {"languages": LANGUAGES, "keywords": KEYWORDS} if model.startswith("gpt-transcribe") else {}
