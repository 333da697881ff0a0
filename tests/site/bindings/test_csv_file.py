import csv
import io

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from kiosk.engine.bindings import Binding, Place
from kiosk.site.bindings import BindingError, csv_file
from kiosk.site.bindings.draft import Draft
from tests.rigs.command import wayside

PLAIN = """\
card,kind,value,latitude,longitude,radius
bench,tag,04:A1:B2:C3:D4:E5:80,,,
wheel,code,café-1,,,
wheel,place,Oak,48.15,-17.1,30
"""
MEANT = [
    Binding("nfc", "04A1B2C3D4E580", "bench"),
    Binding("scan", "café-1", "wheel"),
    Binding("location", "Oak", "wheel", Place(48.15, -17.1, 30)),
]
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")
SAVED = {
    "plain": PLAIN.encode(),
    "German Excel": SEMICOLONS.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "old Mac": PLAIN.replace("\n", "\r").encode(),
    "hint": f"sep=;\n{SEMICOLONS}".encode("utf-8-sig"),
    "title and gaps": f'"Our" tags, 2026;;\n\n{SEMICOLONS};;;\n\n'.encode(),
    "twice": (PLAIN + PLAIN).encode(),
    "by hand": """\
Value, Lon, LAT, Radius (m), Type, Card, Room
04 a1 b2 c3 d4 e5 80, , , , NFC, The Old Bench, 2
"=""café-1\"\"", , , , QR code, WHEEL
Oak, "−17,1", 48.15°, 30 m, Location, café wheel
""".encode(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_it_is_read_as_spreadsheets_save_it(book, mill, content):
    assert str(book.import_csv(mill, content)) == "3 bindings added."
    assert book.listed(mill) == MEANT


def test_every_bad_row_is_named_and_none_is_imported(book, mill):
    bad = {
        "bench,code,4.5E+12": "number 4.5E+12, and digits are lost",
        'bench,tag,"4,12E+13"': "digits are lost",
        "bench,tag,4123456789012": "dropped its first 0",
        "bench,code,#NAME?": "formula",
        "bnch,code,a": "Did you mean “bench”?",
        "bench,cod,b": "Did you mean “code”?",
        "bench,code,": "no value",
        "bench,tag,08112233": "phone",
        "bench,code,café-1": "already bound to “Café wheel”. See row 4.",
        "bench,place,Elm,48.1,,20": "both a latitude and a longitude",
        "bench,place,Ash,48.148.600,17,20": "not a number",
        "bench,place,Fir,48,17,5.000": "no mark for thousands",
        "bench,place,Yew,48,1,17,1,20": "more cells",
    }
    with pytest.raises(BindingError) as refusal:
        book.import_csv(mill, ("Title\n" + PLAIN + "\n".join(bad)).encode())
    for number, (problem, why) in enumerate(
        zip(refusal.value.problems, bad.values(), strict=True), 6
    ):
        assert problem.startswith(f"Row {number}: ")
        assert why in problem
    assert book.listed(mill) == []


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "no row with the headings"),
        (PLAIN.replace("café", "ľudia").encode("cp1250"), "line 3. Save it as UTF-8"),
        (PLAIN.encode("utf-16-be"), "Save it as UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b"card,kind,value,Value", "Two columns"),
        (b'card,kind,value\nbench,code,"a\nwheel,code,b\n', "Row 2: A quotation mark"),
    ],
)
def test_a_file_that_cannot_be_read_removes_nothing(book, mill, content, why):
    book.import_csv(mill, PLAIN.encode())
    with pytest.raises(BindingError, match=why):
        book.import_csv(mill, content, replacing=True)
    assert book.listed(mill) == MEANT


def test_an_import_adds_unless_it_is_to_replace(book, mill):
    book.import_csv(mill, PLAIN.encode())
    more = b"card,kind,value\nbench,code,OWL-1\nbench,tag,04a1b2c3d4e580"
    result = book.import_csv(mill, more)
    assert (str(result), len(book.listed(mill))) == ("1 binding added, 1 already there.", 4)
    assert ["Row 2" in each and "The owl" in each for each in result.warnings] == [True]
    assert book.import_csv(mill, more, replacing=True).removed == 2
    assert [binding.value for binding in book.listed(mill)] == ["OWL-1", "04A1B2C3D4E580"]


def test_a_spreadsheet_is_given_no_formula_and_no_digits_to_round(mill):
    values = "=1+1", "@a", "007", "4006381333931", "1e5", "3-4"
    text = csv_file.write(mill, [Binding("scan", value, "bench") for value in values]).decode()
    assert [row["value"] for row in csv.DictReader(io.StringIO(text))] == [f"'{v}" for v in values]


@settings(
    max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.text("aé'\"=,;\t\r\n\0 +-#.E014\ufeff\x1a", min_size=1), max_size=4))
@example(["4.5E+12", "#NAME?", '="a"', "4123456789012", "'007", "a\r\nb", "\0" * 300])
def test_export_then_import_is_exact(mill, values):
    draft = Draft(mill, [Binding("scan", "lost", "Bench"), *MEANT], "")
    for value in values:
        for kind in "scan", "nfc", "listen":
            try:
                draft.add(Binding(kind, value, "bench"))
            except BindingError:
                continue
    before, fresh = list(draft.by_key.values()), Draft(mill, [], "")
    fresh.take_in(csv_file.read(mill, csv_file.write(mill, before), frozenset()), replacing=False)
    assert list(fresh.by_key.values()) == before


@pytest.mark.parametrize(
    ("uid", "warned"),
    [("88:04:A1:B2", True), ("8804a1b29f", True), ("04:88:A1:B2:C3:D4:E5", False), ("88", False)],
)
def test_a_cut_off_uid_is_warned_of(book, mill, uid, warned):
    result = book.import_csv(mill, f"card,kind,value\nbench,tag,{uid}".encode())
    assert (result.added, ["cut off" in each for each in result.warnings]) == (1, [True] * warned)


@pytest.mark.parametrize(
    ("value", "warned"),
    [
        *((v, True) for v in ("04:A1:B2:C3:D4:E5:8O", "0x04A1B2C3D4E580", "04:A1:B2:C3:D4:E5:8")),
        *((v, False) for v in ("04 A1 B2 C3 D4 E5 80", "BENCH-1", "1974.12.1.2", "ex:a:b")),
    ],
)
def test_a_mistyped_uid_is_warned_of(book, mill, value, warned):
    result = book.import_csv(mill, f"card,kind,value\nbench,tag,{value}".encode())
    assert ["is not one" in each for each in result.warnings] == [True] * warned


def test_the_padding_of_another_programs_export_is_warned_of(book, mill):
    [warning] = book.import_csv(mill, b"card,kind,value\nbench,code,B-1\0").warnings
    assert warning.startswith("Row 2: The value has an invisible character")


def test_the_command_warns_of_a_place_that_seems_swapped(story_from, tmp_path):
    story_from("mill", lambda text: text.replace("@(1, 1)", "@(48.15, -17.1)"))
    site = "--data", tmp_path / "site"
    wayside("install", tmp_path / "mill", *site)
    (path := tmp_path / "in.csv").write_text(f"{PLAIN}wheel,place,Elm,-17.1,48.15,30\n")
    [warning, _] = wayside("bindings", "import", path, *site).stdout.splitlines()
    assert warning.startswith("Warning: Elm: It is far")
    assert warning.endswith("Did you mean 48.15, -17.1?")
