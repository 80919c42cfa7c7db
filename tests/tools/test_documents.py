import io

from docx import Document
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf(*pages):
    def named(**entries):
        pairs = (
            (f"/{name}", NameObject(value) if isinstance(value, str) else value) for name, value in entries.items()
        )
        return DictionaryObject({NameObject(name): value for name, value in pairs})

    writer = PdfWriter()
    for text in pages:
        page, drawing = writer.add_blank_page(300, 300), DecodedStreamObject()
        drawing.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(drawing)
        page.update(named(Resources=named(Font=named(F=named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")))))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def add(desk, name, content):
    return desk("add_document", file=desk.upload(name, content))


def test_a_pdf_is_cited_by_page_then_replaced_then_removed(hala):
    add(hala, "Lease.pdf", pdf("The tenant pays for water.", "Deposits are returned in a month."))
    [found] = hala("search_documents", query="when is the deposit returned?")["results"][:1]
    assert found == {"file": "Lease.pdf", "page": 2, "text": "Deposits are returned in a month."}
    add(hala, "lease.PDF", pdf("Deposits are kept."))
    assert [each["text"] for each in hala("search_documents", query="deposit")["results"]] == ["Deposits are kept."]
    hala("remove_document", name="lease.pdf")
    assert hala("search_documents", query="deposit")["results"] == []


def test_a_word_file_is_read_with_its_tables(hala):
    document = Document()
    fee, amount = document.add_table(1, 2).rows[0].cells
    fee.text, amount.text = "Valuation", "EGP 1,500"
    document.save(file := io.BytesIO())
    add(hala, "fees.docx", file.getvalue())
    assert hala("search_documents", query="valuations")["results"][0]["text"] == "Valuation | EGP 1,500"


def test_arabic_is_found_whatever_its_article_or_spelling(mona):
    for query in ("العموله", "عمولتنا كام؟", "بالإيجار"):
        assert "٢٫٥" in mona("search_documents", query=query)["results"][0]["text"]


def test_a_query_is_only_words(mona):
    assert "2.5%" in mona("search_documents", query="resale\" OR * NEAR( ' & !:")["results"][0]["text"]


def test_what_cannot_be_read_says_why(hala):
    assert "needs text recognition" in add(hala, "scan.pdf", pdf(""))["error"]
    assert "damaged" in add(hala, "cut.docx", b"PK\x03\x04 and no more")["error"]
