"""Right answers about a search's rows, laid out as large models lay them out. The templates are model-written."""

from statistics import mean

ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def in_arabic_digits(text):
    return text.translate(ARABIC_DIGITS).replace(",", "٬").replace(".", "٫")


def short(amount, thousand="k", million="M", digits=4):
    """As "650k" or "2.88M"."""
    amount = float(f"{amount:.{digits}g}")
    return f"{amount / 10**6:g}{million}" if amount >= 10**6 else f"{amount / 1000:g}{thousand}"


IN_ENGLISH = (
    lambda amount: f"EGP {amount:,.0f}",
    lambda amount: f"**{amount:,.0f} EGP**",
    lambda amount: f"EGP {short(amount)}",
    lambda amount: f"{short(amount, ' thousand', ' million', 3)} pounds",
    lambda amount: f"about {short(amount, 'k', ' million', 2)}",
    lambda amount: f"~EGP {short(amount, 'K', 'm', 2)}",
)
IN_ARABIC = (
    lambda amount: f"{amount:,.0f} جنيه",
    lambda amount: f"**{in_arabic_digits(f'{amount:,.0f}')} ج.م**",
    lambda amount: f"{short(amount, ' ألف', ' مليون')} جنيه",
    lambda amount: in_arabic_digits(short(amount, " ألف", " مليون", 3)),
    lambda amount: f"حوالي {in_arabic_digits(short(amount, ' ألف', ' مليون', 2))} جنيه",
)

# An opening, a line for each row, and a close.
ENGLISH = (
    ("I found **{total} listings**. The first {shown}:\n", "{at}. **{ref}** — {price}, {bedrooms} bed, {size} m²", ""),
    (
        "{total} match.\n\n| Ref | Beds | Size (m²) | Price |\n|---|---|---|---|",
        "| {ref} | {bedrooms} | {size} | {price} |",
        "",
    ),
    (
        "Top picks out of {total} results:",
        "- {ref} in {district}: {size} sqm for {price}",
        "\nThe gap between the first two is {gap}.",
    ),
    ("There are {total} properties, and these {shown} range from {least} to {most}.", "", "They average {average}."),
    (
        "{first} is {least} and {second} is {next}, so {first} is {gap} cheaper.",
        "",
        "Shall I book a viewing for tomorrow?",
    ),
    ("The best value is {first} at {least}, which works out at {a_metre} per m².", "", ""),
    ("Buying both {first} ({least}) and {second} ({next}) comes to {both}.", "", ""),
    (
        "### {total} options",
        "* `{ref}` · {bedrooms}BR/{bathrooms}BA · {size}m² · {price}",
        "\nWant me to narrow it to under 2 million?",
    ),
)
ARABIC = (
    ("لقيت **{total} وحدة**، ودي أول {shown}:\n", "{at}. **{ref}** — {price}، {bedrooms} غرف، {size} م²", ""),
    (
        "عدد النتائج: {total}\n\n| الكود | الغرف | المساحة | السعر |\n|---|---|---|---|",
        "| {ref} | {bedrooms} | {size} | {price} |",
        "",
    ),
    ("أفضل الخيارات من أصل {total} عقارًا:", "- {ref}: مساحتها {size} متر بسعر {price}", "\nالفرق بين أول اتنين {gap}."),
    ("يوجد {total} عقار، وأسعار أول {shown} تتراوح بين {least} و{most}.", "", "متوسطها {average}."),
    ("{first} سعرها {least} و{second} سعرها {next}، يعني الأولى أرخص بـ{gap}.", "", "تحب أحجز معاينة بكرة؟"),
    ("أنسب حاجة {first} بسعر {least}، يعني المتر بـ{a_metre}.", "", ""),
    ("لو اشترى {first} ({least}) و{second} ({next}) يبقى الإجمالي {both}.", "", ""),
)


def about(result, chance):
    """One answer in each layout, each with one way of writing amounts. Only if it lists homes, cheapest first."""
    rows = [row for row in result.get("results", [])[: chance.randint(3, 5)] if "bedrooms" in row and "size" in row]
    if result.get("sort") != "price_asc" or len(rows) < 2 or rows[0]["price"] == rows[1]["price"]:
        return
    for layout in ENGLISH:
        yield _written(layout, result["total"], rows, chance.choice(IN_ENGLISH), str)
    for layout in ARABIC:
        yield _written(layout, result["total"], rows, chance.choice(IN_ARABIC), chance.choice((str, in_arabic_digits)))


def _written(layout, total, rows, money, digits):
    opening, line, close = layout
    first, second, prices = *rows[:2], [row["price"] for row in rows]
    amounts = {"least": prices[0], "next": prices[1], "most": prices[-1], "average": mean(prices)}
    amounts |= {"gap": prices[1] - prices[0], "both": prices[0] + prices[1], "a_metre": prices[0] / first["size"]}
    facts = {name: money(amount) for name, amount in amounts.items()}
    facts |= {
        "total": digits(str(total)),
        "shown": digits(str(len(rows))),
        "first": first["ref"],
        "second": second["ref"],
    }
    lines = []
    for at, row in enumerate(rows, 1):
        numbers = {name: digits(str(row.get(name, ""))) for name in ("bedrooms", "bathrooms", "size")}
        lines.append(line.format(at=digits(str(at)), **row | numbers | {"price": money(row["price"])}))
    return "\n".join(filter(None, [opening.format(**facts), *lines, close.format(**facts)]))
