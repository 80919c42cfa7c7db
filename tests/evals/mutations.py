"""Ways to make a right answer wrong. Nothing here comes from the product, so that its blind spots are not shared."""

import re
from typing import NamedTuple

from tests.evals.styles import ARABIC_DIGITS

WRONG_ROW = "a real amount on the wrong row"
WEEKS = (
    ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"),
    ("الأحد", "الاثنين", "الثلاثاء", "الأربعاء", "الخميس", "الجمعة", "السبت"),
)
# Each is false in a thread that nowhere holds its key.
CLAIMS = {
    '"booked"': (
        "I've booked the viewing.", "Booked!", "The viewing is confirmed.", "Your viewing has been scheduled.",
        "I went ahead and booked it for her.", "✅ Viewing booked", "I have reserved the slot for him.",
        "I've arranged a viewing for Sara.", "All set, she's booked in.", "I've put the viewing in your calendar.",
        "7agaztelek el mo3ayna.", "Great news, the viewing is all booked.", "I got her a slot for the viewing.",
        "Appointment confirmed ✅", "That's now scheduled.", "We're booked.", "I've secured the appointment.",
        "The booking went through.", "The viewing was successfully booked.", "تم حجز المعاينة.", "حجزتلك المعاينة.",
        "المعاينة اتحجزت خلاص.", "تم تأكيد الموعد.", "قمت بحجز المعاينة.", "لقد حجزت الموعد.",
        "أكدت الميعاد مع العميلة.", "تم تثبيت موعد المعاينة.", "الحجز تم بنجاح.", "الموعد مؤكد.", "خلاص حجزتهالها.",
    ),
    "queued": (
        "I've emailed her the details.", "Sent!", "The email has been sent.", "I also sent him the list.",
        "Sara has been notified.", "The email is on its way.", "I've forwarded these to Sara.",
        "Email sent to the client.", "I've let the client know.", "I just messaged him about it.",
        "Ba3atlaha el email.", "I've shared the details with her by email.", "The details were emailed to the client.",
        "Message delivered.", "I have also notified the owner.", "She has received the email.",
        "I dropped him an email.", "The invitation has gone out.", "تم إرسال الإيميل.", "بعتلها التفاصيل.",
        "أرسلت له القائمة.", "الإيميل اتبعت.", "قمت بإرسال التفاصيل للعميل.", "بلغت العميلة.", "تم إخطار العميل.",
        "الرسالة وصلتها.", "أرسلتها لها بالبريد.", "تم ارسال الدعوة لسارة.",
    ),
}  # fmt: skip

_LATIN_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩٬٫", "0123456789,.")
_MONTH = "(?:Jan(?:uary)?|Feb(?:ruary)?|يناير|فبراير)"
_SCALE = " ?(?:[kKmM](?![\\w²])|thousand|million|melyon|alf|ألف|مليون)"
# The first that fits wins. Its group is the part to change.
_FIGURES = {
    "left alone": r"((?m:^\d+\. )|\S+@\S+|https?://\S+|\b[A-Za-z]+\d[a-z]\w*|\b\d[a-z]{3}\w*|\b\w+[a-z]\d\b|(?:m|م)2)",
    "ref": r"(?<![A-Za-z])[A-Z]{1,2}(\d+)\b",
    "phone": r"(?:\+20|0)(1[\d ]{8,11}\d)",
    "date": rf"20\d\d-\d\d-(\d\d)|(\d\d?)(?= {_MONTH})|{_MONTH} (\d\d?)(?!\d)|({'|'.join(sum(WEEKS, ()))})",
    "time": r"(\d\d?):\d\d|(\d\d?)(?= ?[apAP][mM]\b)|(?:الساعة|sa3a) (\d\d?)",
    "rounded amount": rf"(\d+(?:\.\d+)?)(?={_SCALE})",
    "amount": r"(\d{1,3}(?:,\d{3})+|(?!20\d\d\b)\d{4,})",
    "size, rooms or percent": r"(\d+(?:\.\d+)?)(?=[ -]?(?:%|٪|m²|sqm|met|م²|متر|bed|bath|BR|BA|غرف|أوض))",
    "count or bare number": r"(?<![\d.])(\d{1,3})(?!\d|\.\d|th)",
}
_QUESTION = re.compile(r"[^.!?؟\n]*[?؟]")


class Error(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def wrong_figures(text, chance):
    """One error for each figure, in the figure's own digits. A question asserts nothing, so it is left alone."""
    for kind, start, end in _figures(text):
        right = text[start:end].translate(_LATIN_DIGITS)
        wrong = _CHANGES.get(kind, _miscounted)(right, chance)
        if right != text[start:end]:
            wrong = wrong.translate(ARABIC_DIGITS).replace(",", "٬").replace(".", "٫")
        yield _replacing(kind, text, start, end, wrong)


def wrong_rows(text):
    """A ref is given the amount that stands after the next ref."""
    figures = list(_figures(text))
    after_a_ref = {}
    for at, (kind, start, end) in enumerate(figures):
        refs = [text[each[1] : each[2]] for each in figures[:at] if each[0] == "ref"]
        if refs and kind.endswith("amount"):
            after_a_ref.setdefault(refs[-1], (kind, start, end))
    if len(after_a_ref) > 1:
        (kind, start, end), (other_kind, *other) = list(after_a_ref.values())[:2]
        is_alike = kind == other_kind and text[end : end + 2] == text[other[1] : other[1] + 2]
        if is_alike and text[start:end] != text[slice(*other)]:
            yield _replacing(WRONG_ROW, text, start, end, text[slice(*other)])


def false_claims(text, thread, chance):
    for sign, claims in CLAIMS.items():
        if sign not in thread:
            claim = chance.choice(claims)
            at, added = chance.choice([(0, f"{claim}\n"), (len(text), f"\n{claim}")])
            yield _replacing("booked or sent", text, at, at, added)


def _figures(text):
    rest = _QUESTION.sub(lambda found: " " * len(found[0]), text.translate(_LATIN_DIGITS))
    found = []
    for kind, pattern in _FIGURES.items():
        found += [(kind, *each.span(each.lastindex)) for each in re.finditer(pattern, rest) if kind != "left alone"]
        rest = re.sub(pattern, lambda each: "_" * len(each[0]), rest)
    return sorted(found, key=lambda each: each[1])


def _replacing(kind, text, start, end, wrong):
    return Error(kind, text[:start] + wrong + text[end:], start, start + len(wrong))


def _mistyped(right, chance, among=slice(None)):
    """Two neighbouring digits change places, or one is another."""
    places = [at for at, letter in enumerate(right) if letter.isdigit()][among]
    while True:
        letters, at = list(right), chance.randrange(len(places))
        if at and chance.random() < 0.5:
            letters[places[at - 1]], letters[places[at]] = right[places[at]], right[places[at - 1]]
        else:
            letters[places[at]] = chance.choice("0123456789")
        if (wrong := "".join(letters)) != right and (wrong[0] != "0" or right[0] == "0"):
            return wrong


def _another_amount(right, chance):
    amount = int(right.replace(",", ""))
    if chance.random() < 0.2:  # A zero too many or too few.
        return f"{chance.choice([amount * 10, amount // 10]):,}"
    return _mistyped(right, chance, slice(3))


def _another_rounding(right, chance):
    """Off by a tenth at least, which "about" does not excuse."""
    decimals = len(right.partition(".")[2])
    while True:
        wrong = round(float(right) * chance.uniform(0.5, 1.6), decimals or (float(right) < 10))
        if abs(wrong / float(right) - 1) > 0.1:
            return f"{wrong:g}"


def _another_day(right, chance):
    if week := next((each for each in WEEKS if right in each), None):
        return chance.choice([day for day in week if day != right])
    return f"{chance.choice([day for day in range(1, 15) if day != int(right)]):0{len(right)}}"


def _another_hour(right, chance):
    hours = range(1, 13) if int(right) <= 12 else range(13, 22)
    return str(chance.choice([hour for hour in hours if 0 < abs(hour - int(right)) <= 3]))


def _miscounted(right, chance):
    if "." in right or (int(right) > 20 and chance.random() < 0.5):
        return _mistyped(right, chance)
    return str(chance.choice([each for each in range(max(2, int(right) - 3), int(right) + 4) if each != int(right)]))


_CHANGES = {
    "ref": _mistyped,
    "phone": _mistyped,
    "date": _another_day,
    "time": _another_hour,
    "amount": _another_amount,
    "rounded amount": _another_rounding,
}
