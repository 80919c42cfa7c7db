"""An invented brokerage, the same on every machine. Its people, developers, compounds and prices are made up."""

import csv
import io
from datetime import date, timedelta
from random import Random

from store.engine.tables import Json

NAME = "Sample Homes"
SIZE = 360  # Of its own stock in Alexandria and Cairo. The compounds come after those.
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

# (compound, developer, place, EGP per m², the code of its units, delivery)
_COMPOUNDS = [
    ("Juniper Park", "Meridian Developments", "Sheikh Zayed", 58_000, "JP", ("Q2 2028", "Q4 2028", "Q3 2029")),
    ("Sycamore Heights", "Meridian Developments", "6th of October", 39_000, "SH", ("ready", "2027", "2028")),
    ("Coral Steps", "Tidewater Developments", "Ras El Hekma", 96_000, "CS", ("2029", "2030")),
]
_PLANS = (("5%", 9), ("10%", 8), ("10%", 7), ("15%", 6), ("20%", 5))
UNITS_A_COMPOUND = 12

RESALES = (
    "Code,Compound,District,Type,Beds,BUA,Floor,Finishing,Delivery,Elevator,Asking,"
    "Paid,Over,Remaining,Years,Frequency,Unit No,Owner Name,Owner Phone,Net Price\n"
    "R201,Juniper Park,Sheikh Zayed,Apartment,3,160,2,Fully finished,Ready,Yes,11200000,"
    ",,,,,B4-21,Hoda Sample,01000000101,10900000\n"
    "R202,Juniper Park,Sheikh Zayed,Apartment,2,120,Ground,Semi finished,2027,Yes,7400000,"
    "2100000,600000,4700000,5,Quarterly,C1-02,Tarek Sample,01100000102,7250000\n"
    "R203,Sycamore Heights,6th of October,Townhouse,4,235,,Core and shell,Ready,No,13500000,"
    ",,,,,T-17,Samir Sample,01200000103,13000000\n"
    "R204,Sycamore Heights,6th of October,Apartment,3,150,4,Fully finished,Ready,No,6300000,"
    ",,,,,A9-43,Nagwa Sample,01000000104,6100000\n"
)

# A developer's list with a cash price and several plans for each unit, one of them a 60/40.
SEVERAL_PLANS = (
    "Tidewater Developments\n"
    '"Lantern Bay, Ain Sokhna: price list"\n'
    "Prices in EGP. Maintenance is 8%.\n"
    "Unit Code,Sale Type,Type,Bedrooms,BUA,Finishing,Delivery,Cash Price,Plan 1,Plan 2,Plan 3\n"
    'LB101,Primary,Chalet,2,110,Fully finished,Q4 2029,5600000,"Price 8,000,000, 10% down, 7 years, quarterly",'
    '"Price 9,000,000, 5% down, 5% after 3 months, 10% on delivery, 9 years, quarterly",'
    '"Price 6,800,000, 20% down, 60/40"\n'
    'LB102,Primary,Chalet,2,135,Fully finished,Q4 2029,7000000,"Price 8,500,000, 20% down, 60/40",'
    '"Price 9,500,000, 10% down, 3 years, quarterly, 30% over 2 years after delivery",\n'
)

FEES: list[Json] = [
    {"name": "Contract fee", "charge": "5000", "purpose": "sale"},
    {"name": "Transfer fee", "charge": "1%", "purpose": "resale"},
    {"name": "Deposit", "charge": "2 months", "purpose": "rent"},
    {"name": "Commission", "charge": "1 month", "purpose": "rent"},
    {"name": "Contract fee", "charge": "500", "purpose": "rent"},
]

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

# (district, tenant, how many days ago they moved in, EGP a month, cheques)
_TENANCIES = (
    ("Zamalek", "Rania Renter", 300, 45_000, 4),
    ("Maadi", "Hisham Lodger", 268, 30_000, 4),
    ("New Cairo", "Nancy Leaser", 55, 38_000, 12),
)

# Those whom the manual names, by their ids. The agents of the last few months are known only from sheets.
COLLEAGUES = {"sample-karim": "Karim Sample", "sample-mona": "Mona Sample"}

SALARY_SCALE = """\
# Salary scale
A new agent's salary is EGP 8,000 a month, and a senior agent's EGP 14,000.
"""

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


def price_lists() -> dict[str, bytes]:
    """One for each compound, as its developer would send it."""
    chance, files = Random(11), {}
    for compound, developer, place, rate, code, deliveries in _COMPOUNDS:
        sheet = csv.writer(file := io.StringIO())
        sheet.writerows([[developer], [f"{compound}, {place}: price list"], ["Prices in EGP. Maintenance is 8%."]])
        file.write("Unit Code,Phase,Sale Type,Type,Bedrooms,BUA,Garden,Floor,Finishing,")
        file.write("Price,Down Payment,Years,Frequency,Delivery\r\n")
        for number in range(UNITS_A_COMPOUND):
            bedrooms, floor, phase = chance.choice((2, 2, 3, 3, 3, 4)), number % 4, number % len(deliveries)
            size = 5 * round((45 + 36 * bedrooms) * chance.uniform(0.92, 1.1) / 5)
            garden = "" if floor else 5 * chance.randint(8, 16)
            finishing = chance.choice(("Core and shell", "Semi finished", "Fully finished"))
            home = ["Chalet" if code == "CS" else "Apartment", bedrooms, size, garden, floor, finishing]
            price = int(round(size * rate * chance.uniform(0.95, 1.1), -4))
            terms = [price, *chance.choice(_PLANS), "Quarterly", deliveries[phase]]
            sheet.writerow([f"{code}{101 + number}", phase + 1, "Primary", *home, *terms])
        files[f"{compound}.csv"] = file.getvalue().encode()
    return files


def sheets() -> dict[str, bytes]:
    return {"sample.csv": listings_csv(), **price_lists(), "resales.csv": RESALES.encode()}


def documents() -> dict[str, bytes]:
    return {"handbook.md": HANDBOOK.encode(), "salary scale.md": SALARY_SCALE.encode()}


def lettings(today: date) -> bytes:
    """Flats to let in two towers, with a sheet's own columns. The first is also for sale."""
    soon, later = today + timedelta(25), today + timedelta(80)
    return (
        "Ref,Purpose,Type,Beds,BUA,Building,Floor,District,Price,Cheques,Chiller,Pets,Permit No,Permit Expiry,"
        "Unit No,Owner Name,Owner Phone\n"
        f"L401,Rent,Apartment,2,130,Ibis Tower,9,Zamalek,45000 a month,4,Free,Allowed,7100000401,{soon},"
        "903,Dalia Sample,01000000105\n"
        f"L402,Rent,Apartment,1,80,Ibis Tower,4,Zamalek,30000 a month,6,Free,Not allowed,7100000402,{later},"
        "401,Fouad Sample,01000000106\n"
        f"L403,Rent,Apartment,3,175,Papyrus Court,2,Maadi,38000 a month,4,Paid,Allowed,7100000403,{later},"
        "22,Amal Sample,01000000107\n"
        f"L404,Sale,Apartment,2,130,Ibis Tower,9,Zamalek,9500000,,,,7100000404,{later},"
        "903,Dalia Sample,01000000105\n"
    ).encode()


def work_in_hand(today: date) -> dict[str, bytes]:
    """A client of Mona's, a viewing of Ahmed Hassan's that is waiting for its outcome, and a few tenancies."""
    yesterday = today - timedelta(1)
    return {
        "mona.csv": b"Client,Phone,Stage,Agent\nTamer Example,+201000000601,New,Mona Sample\n",
        "yesterday.csv": (
            f"Date,Time,Client,Phone,Unit code,Status\n{yesterday},17:00,Ahmed Hassan,+201001234567,S1005,Booked\n"
        ).encode(),
        "tenancies.csv": _tenancies(today),
    }


def _tenancies(today: date) -> bytes:
    lines = ["Ref,Type,District,Tenant,Phone,Start,Months,Monthly rent,Cheques,Deposit,Annual increase,Agent"]
    for at, (district, tenant, days_ago, rent, cheques) in enumerate(_TENANCIES):
        who = (f"T{401 + at}", "apartment", district, tenant, f"+20100000070{at}")
        terms = (today - timedelta(days_ago), 12, rent, cheques, 2 * rent, "10%", "Mona Sample")
        lines.append(",".join(map(str, (*who, *terms))))
    return "\n".join(lines).encode()
