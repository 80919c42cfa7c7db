"""An invented brokerage in Alexandria and Cairo, the same on every machine. Its people and prices are made up."""

import csv
import io
from datetime import date, timedelta
from random import Random

from store.engine.tables import Json

SIZE = 360
# (district, city, EGP per m²)
_DISTRICTS = [
    *((name, "Alexandria", rate) for name, rate in (
        ("Smouha", 27_000), ("Kafr Abdo", 36_000), ("Sidi Bishr", 14_000), ("Miami", 15_000), ("Seyouf", 11_000),
        ("Laurent", 29_000), ("Stanley", 31_000), ("Glim", 28_000), ("Sporting", 22_000), ("Agami", 7_500),
    )),
    *((name, "Cairo", rate) for name, rate in (
        ("Maadi", 34_000), ("Zamalek", 68_000), ("Nasr City", 23_000), ("Heliopolis", 31_000), ("New Cairo", 44_000),
    )),
]  # fmt: skip
_FEATURES = ("a lift", "a balcony", "parking", "a doorman", "natural gas", "a fitted kitchen", "an open view")
_FINISHES = ("Fully finished", "Semi finished", "Recently renovated")

CUSTOMERS: list[Json] = [
    {"name": "Ahmed Hassan", "phone": "+201001234567", "email": "ahmed.hassan@example.com"},
    {"name": "Ahmed Hussein", "phone": "+201112345678", "email": "ahmed.hussein@example.com"},
    {
        "name": "Sara Nabil",
        "phone": "+201223456789",
        "email": "sara.nabil@example.com",
        "needs": {"district": "Smouha", "purpose": "sale", "min_bedrooms": 3, "max_price": 5_000_000},
    },
    {"name": "Omar Fathy", "phone": "+201554567890"},
]

HANDBOOK = """\
# Commission
On a resale we charge the buyer 2.5% of the price, due when the contract is signed.
On a rental we charge one month's rent.

# Viewings
Confirm each viewing with the owner the day before. Return keys to the office by 20:00.

# العمولة
عمولة إعادة البيع ٢٫٥٪ من السعر ويدفعها المشتري عند توقيع العقد. عمولة الإيجار شهر واحد.
"""


def listings_csv(count: int = SIZE) -> bytes:
    chance = Random(7)
    file = io.StringIO()
    sheet = csv.writer(file)
    file.write("ref,type,purpose,price,bedrooms,bathrooms,size,district,city,description,listed,Floor\r\n")
    for number in range(count):
        district, city, rate = chance.choice(_DISTRICTS)
        kind = chance.choices(("apartment", "duplex", "studio", "villa"), (84, 7, 5, 4))[0]
        bedrooms = {"studio": 0, "apartment": chance.choices((1, 2, 3, 4), (1, 6, 9, 2))[0]}.get(
            kind, chance.randint(4, 5)
        )
        size = 5 * round((40 + 33 * bedrooms) * chance.uniform(0.85, 1.25) * (1.6 if kind == "villa" else 1) / 5)
        worth = size * rate * chance.uniform(0.8, 1.25)
        is_rent = chance.random() < 0.12
        price = f"EGP {round(worth / 200, -2):,.0f} a month" if is_rent else f"EGP {round(worth, -4):,.0f}"
        description = f"{chance.choice(_FINISHES)}, with {' and '.join(chance.sample(_FEATURES, 2))}."
        listed = date(2026, 9, 1) + timedelta(chance.randrange(100))
        floor = "" if kind == "villa" else chance.randint(1, 12)
        terms = [f"S{1001 + number}", kind, "rent" if is_rent else "sale", price]
        sheet.writerow([*terms, bedrooms, 1 + bedrooms // 2, size, district, city, description, listed, floor])
    return file.getvalue().encode()
