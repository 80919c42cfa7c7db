"""`make pictures`: the manual's brochure pages, from the sample firm. It has no photos, so some are drawn here."""

import io
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pypdfium2
from PIL import Image, ImageDraw

from bot.cli import sample
from store.engine.database import Database
from tests.firm import HALA, MONA, Clock, Desk, furnish

DOCS = Path(__file__).parents[1] / "docs"
SKIES = {"day": ((150, 196, 224), (240, 236, 222)), "dusk": ((62, 74, 120), (240, 180, 130))}


def drawing(hour, seed, size=(3200, 2000)):
    """Low white blocks on a lawn."""
    chance, (width, height) = Random(seed), size
    sky = Image.composite(
        *(Image.new("RGB", size, each) for each in SKIES[hour][::-1]), Image.linear_gradient("L").resize(size)
    )
    draw, ground = ImageDraw.Draw(sky), int(height * 0.8)
    glass = (96, 132, 150) if hour == "day" else (250, 214, 140)
    for left in range(-100, width, 820):
        floors = chance.randint(3, 5)
        draw.rectangle((left, ground - 240 * floors, left + 720, ground), (244, 240, 232))
        for top in range(ground - 240 * floors, ground, 240):
            for window in range(left + 60, left + 640, 210):
                draw.rectangle((window, top + 55, window + 170, top + 200), glass)
            draw.rectangle((left - 20, top - 12, left + 740, top + 18), (200, 176, 140))
    draw.rectangle((0, ground, width, height), (104, 142, 92))
    for middle in range(200, width, 530):
        draw.rectangle((middle - 12, ground - 100, middle + 12, ground + 130), (96, 76, 56))
        draw.ellipse((middle - 130, ground - 290, middle + 130, ground), (58, chance.randint(98, 120), 72))
    sky.reduce(2).save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def pages(*requests):
    with TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/sample.db", Clock())) as database:
        furnish(database)
        hala, mona = Desk(database, HALA), Desk(database, MONA)
        hala("update_settings", firm_name=sample.NAME)
        mona("update_profile", phone="01000000100", email="mona@example.com")
        drawn = [hala.upload(f"{at}.jpg", drawing(hour, at)) for at, hour in enumerate(("day", "dusk", "day"))]
        hala("add_photos", property="JP101", files=drawn)
        for refs, language in requests:
            pdf = mona.result("make_brochure", properties=refs, language=language).pdf
            yield from (page.render(scale=1.3).to_pil() for page in pypdfium2.PdfDocument(pdf))


def side_by_side(images, gap=24):
    size = (sum(each.width + gap for each in images) + gap, max(each.height for each in images) + 2 * gap)
    sheet, left = Image.new("RGB", size, (228, 228, 228)), gap
    for each in images:
        sheet.paste(each, (left, gap))
        left += each.width + gap
    return sheet


if __name__ == "__main__":
    english, its_schedule, arabic, _ = pages((["JP101"], "en"), (["JP101"], "ar"))
    side_by_side([english, its_schedule, arabic]).save(DOCS / "brochures.png", optimize=True)
