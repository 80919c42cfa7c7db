"""Trials of what docs/extending.md adds. `test_docs.py` runs them in a copy of the project that has its code."""

import csv
import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.testing import CliRunner

from bot.cli.main import app
from store.engine.database import Database
from tests.firm import HALA, KARIM, MONA, Clock, Desk

STOCK = """ref,type,price,district,agent,Roof,Finders fee
A,flat,EGP 1000000,Maadi,Mona Adel,40,"77,700"
B,flat,EGP 2000000,Maadi,Mona Adel,90,
C,flat,EGP 3000000,Maadi,Mona Adel,,
"""
CLIENTS = "Name,Phone,Agent,Works at\nDina Samir,01001234567,Mona Adel,Nile Bank\nOmar Fathy,01112223334,Mona Adel,\n"


def simsar(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output


def exported(file, *options):
    simsar("export", file, *options)
    return list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))


def refs(found):
    return [each["ref"] for each in found["results"]]


def a_listings_field(folder, hala, mona, karim):
    [imported] = mona("get_property", ref="A")["results"]
    assert (imported["roof_size"], imported["finders_fee"]) == (40, 77_700)
    assert mona.card("update_property", property="B", set=["roof_size=60", "finders_fee=5k"]).items() >= {
        ("Roof", "90 m² → 60 m²"),
        ("Finder's fee", "changed (private)"),
    }
    assert mona("update_property", property="B", set=["roof_size=60", "finders_fee=5k"])["finders_fee"] == 5000

    found = karim("search_properties", min_roof_size=50)
    assert (refs(found), found["unrecorded"]) == (["B"], {"roof_size": 1})
    assert "Roof: 50 m² or more" in karim.view("search_properties", min_roof_size=50).text
    assert karim("search_properties", min_roof_size=500)["relax"]["drop"] == ["min_roof_size"]
    mona("update_customer", customer="Dina", needs={"max_roof_size": 50})
    assert refs(mona("search_properties", for_customer="Dina")) == ["A"]
    assert [mona("list_customers", for_property=ref)["total"] for ref in "AB"] == [1, 0]

    assert mona.view("get_property", ref="A").items[0].facts["Finder's fee"] == "EGP 77,700"
    assert karim.view("get_property", ref="A").items[0].facts["Roof"] == "40 m²"
    for shown in (karim("get_property", ref="A"), karim.view("get_property", ref="A"), exported(folder / "all.csv")):
        assert "77" not in str(shown)

    rows = exported(folder / "private.csv", "--private")
    assert [(float(row["roof_size"]), float(row["finders_fee"])) for row in rows[:2]] == [(40, 77_700), (60, 5000)]
    assert hala.load((folder / "private.csv").read_bytes(), "private.csv")["unchanged"] == 3


def a_customers_field(folder, hala, mona, karim):
    assert mona("get_customer", customer="Dina")["employer"] == "Nile Bank"
    assert mona("create_customer", name="Laila Adel", employer="Delta Mills")["employer"] == "Delta Mills"
    assert mona("merge_customers", customer="Omar", other="Laila")["employer"] == "Delta Mills"
    assert mona.view("get_customer", customer="Omar").facts["Employer"] == "Delta Mills"
    assert "employer" not in mona("update_customer", customer="Dina", clear=["employer"])
    rows = exported(folder / "clients.csv", "--kind", "customers")
    assert [row["Employer"] for row in rows] == ["", "Delta Mills"]


def a_noun(folder, hala, mona, karim):
    def loans():
        return [(each["ref"], each["borrower"], each["agent"]) for each in hala("list_keys")["results"]]

    mona("lend_keys", property="A", customer="Dina")
    mona("return_keys", loan=mona("lend_keys", property="B", customer="Dina")["id"])
    assert mona.card("update_property", property="A", status="sold")["Keys still out"] == "A"

    undone = [hala("undo_import", id=each["id"]) for each in hala("list_imports")["results"]]
    assert [(each["removed"], each["kept"]) for each in undone] == [(1, ["Dina Samir"]), (2, ["A"])]
    assert loans() == [("A", "Dina Samir", "Mona Adel")]

    mona("create_customer", name="Nadia Kamel", phone="01223334445")
    mona("merge_customers", customer="Nadia", other="Dina")
    assert loans() == [("A", "Nadia Kamel", "Mona Adel")]

    assert hala("hand_over", member="Mona", to="Karim")["others"] == 1
    assert loans() == [("A", "Nadia Kamel", "Karim Tarek")]

    simsar("backup", folder / "backup")
    simsar("erase", "customer", "Nadia", "--yes")
    assert loans() == []

    hala.database.close()
    simsar("restore", folder / "backup", "--yes")
    with closing(Database(os.environ["SIMSAR_DATABASE_URL"], Clock())) as restored:
        hala = Desk(restored, HALA)
        assert loans() == [("A", "Nadia Kamel", "Karim Tarek")]


TRIALS = {each.__name__: each for each in (a_listings_field, a_customers_field, a_noun)}


def run(trial, folder):
    os.environ["SIMSAR_DATABASE_URL"] = url = f"sqlite:///{folder / 'firm.db'}"
    with closing(Database(url, Clock())) as database:
        hala, mona, karim = (Desk(database, person) for person in (HALA, MONA, KARIM))
        assert (hala.load(STOCK)["new"], hala.load(CLIENTS, "clients.csv")["new"]) == (3, 2)
        trial(folder, hala, mona, karim)


if __name__ == "__main__":
    for name, trial in TRIALS.items():
        with TemporaryDirectory() as folder:
            run(trial, Path(folder))
        print(name)
