"""The subjects that viewers' remarks mention. Only their names leave here, never a word that somebody wrote."""

from collections import Counter
from collections.abc import Iterable

from tools.language import prose
from tools.language.phrases import _
from tools.language.text import fold

# Each one's name, and the words that speak of it. A word that as often means something else is left out.
_SUBJECTS = {
    "price": (_("Price"), "price|prices|priced|pricey|overpriced|expensive|cheap|cheaper|سعر|غالي|غالية|رخيص|رخيصة"),
    "size": (_("Size"), "size|spacious|cramped|tiny|too small|too big|bit small|مساحة|مساحتها|ضيقة|واسع|واسعة"),
    "layout": (_("Layout"), "layout|floor plan|تقسيم|تقسيمة"),
    "view": (_("The view"), "the view|no view|nice view|great view|sea view|views|فيو|إطلالة|منظر"),
    "light": (_("Light"), "daylight|sunlight|natural light|sunny|bright|dark|إضاءة|ضلمة|مظلمة|منورة"),
    "noise": (_("Noise"), "noise|noisy|loud|soundproofing|دوشة|إزعاج|ضوضاء|ضجة"),
    "condition": (
        _("Condition"),
        "its condition|the condition|good condition|poor condition|bad condition|repairs|renovation|paint|damp|mould"
        "|dirty|finishing|تشطيب|ترميم|رطوبة|دهان",
    ),
    "location": (_("Location"), "location|neighbourhood|neighborhood|commute|too far|metro|موقع|منطقة|مترو"),
    "kitchen": (_("Kitchen"), "kitchen|مطبخ"),
    "parking": (_("Parking"), "parking|garage|جراج|باركينج|ركنة|مواقف"),
    "furniture": (_("Furniture"), "furniture|furnished|unfurnished|أثاث|عفش|مفروشة"),
    "payment_terms": (_("Payment terms"), "cheques|instalments|installments|payment plan|شيكات|أقساط|تقسيط"),
}
NAMES = {subject: name for subject, (name, _words) in _SUBJECTS.items()}
_CUES = {subject: prose.inflected(words.split("|")) for subject, (_name, words) in _SUBJECTS.items()}


def subjects_in(remarks: Iterable[str]) -> dict[str, int]:
    """How many of them mention each, the commonest first. Whether in praise or in blame is not told."""
    mentioned = (subject for remark in map(fold, remarks) for subject, cue in _CUES.items() if cue.search(remark))
    return dict(Counter(mentioned).most_common())
