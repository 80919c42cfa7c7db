"""Small files that ask for a great deal of memory or time, and one large file that is ordinary."""

import io
import struct
import zipfile
import zlib
from datetime import date, timedelta

import xlsxwriter
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject


def pdf_of_strokes(millions):
    writer, drawing = PdfWriter(), DecodedStreamObject()
    drawing.set_data(b"10 10 m 20 20 l S\n" * int(millions * 10**6))
    writer.add_blank_page(300, 300).replace_contents(drawing.flate_encode())
    writer.write(file := io.BytesIO())
    return file.getvalue()


def png(width, height):
    """A transparent one, written by hand so that its pixels are never in this process."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    packer, line = zlib.compressobj(1), bytes(1 + 4 * width)
    pixels = b"".join(packer.compress(line) for _ in range(height)) + packer.flush()
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def docx_of_empty_paragraphs(millions):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b"<document>" + b'<p a=""/>' * int(millions * 10**6) + b"</document>")
    return file.getvalue()


def workbook_of_one_long_text(rows):
    """The text is stored once, and each cell only points to it."""
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet, cells = book.add_worksheet(), ["x" * 32_000] * 4
        sheet.write_row(0, 0, ["Code", "Type", "Price", "Description"])
        for number in range(1, rows + 1):
            sheet.write_row(number, 0, cells)
    return file.getvalue()


def calendar(*events, heading=()):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//test//EN", *heading]
    for uid, *fields in events:
        lines += ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20270101T000000Z", "SUMMARY:Dentist", *fields, "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def minutely_calendar():
    return calendar(("a", "DTSTART:19900101T000000Z", "DURATION:PT1M", "RRULE:FREQ=MINUTELY"))


def ordinary_calendar(count, last_day: date):
    """Four events on each day up to the last, of half an hour from 08:00, 10:00, 12:00 and 14:00 UTC."""
    hours = (f"{last_day - timedelta(number // 4):%Y%m%d}T{8 + 2 * (number % 4):02}" for number in range(count))
    return calendar(*((hour, f"DTSTART:{hour}0000Z", f"DTEND:{hour}3000Z") for hour in hours))
