import io
import zipfile
from datetime import date, datetime, time

import pytest
from odfdo import Document, Element
from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table

from kiosk.authoring.exhibit.findings import ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import Headings
from kiosk.authoring.exhibit.number_formats import UnknownFormatError, formatted
from kiosk.authoring.exhibit.spreadsheet import read_spreadsheet
from tests.rigs.photos import photo

DAY = date(1914, 8, 4)
SHOWN = [
    (197412, '0000"."00', "1974.12"),
    (1974012, r"0000\.000", "1974.012"),
    (19740012, "0000-0000", "1974-0012"),
    (12, "00-00", "00-12"),
    (123456, "0-00", "1234-56"),
    (12, '"A-"General', "A-12"),
    (12, '"A;"#', "A;12"),
    ("12", '"NMW "@', "NMW 12"),
    ("12", '0;0;0;@"a"', "12a"),
    (12, "@", "12"),
    (0.5, "#.00", ".50"),
    (1.5, ".00", "1.50"),
    (1974.1, "0.0#", "1974.1"),
    (100, "0.00", "100.00"),
    (2.5, "0", "3"),
    (1.005, "0.00", "1.01"),
    (0.125, "0.0%", "12.5%"),
    (1234567, "[$£-809]#,##0.00", "£1,234,567.00"),
    (5, '_-"£"* #,##0_-;-"£"* #,##0_-;_-"£"* "-"_-;_-@_-', "£5"),
    (-5, "0;[Red](0)", "(5)"),
    (-5, "000", "-005"),
    (0, '0;0;"none"', "none"),
    (DAY, "[$-452]d mmmm yyyy", "4 Awst 1914"),
    (DAY, r"[$-de-DE]dddd\, d\. mmmm;@", "Dienstag, 4. August"),
    (DAY, 'd"th" mmmm yyyy', "4th August 1914"),
    (datetime(1914, 8, 4, 11, 5), "dd/mm/yy hh:mm", "04/08/14 11:05"),
    (time(15, 30), "h:mm AM/PM", "3:30 PM"),
    (time(0, 3, 7), "mm:ss", "03:07"),
]


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Tab {number}")
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(*parts):
    document = Document("spreadsheet")
    document.body.clear()
    xml = f'<table:table table:name="Objects">{"".join(parts)}</table:table>'
    document.body.append(Element.from_tag(xml))
    return saved(document)


def ods_row(*texts, visibility="visible"):
    cells = "".join(f"<table:table-cell><text:p>{t}</text:p></table:table-cell>" for t in texts)
    return f'<table:table-row table:visibility="{visibility}">{cells}</table:table-row>'


def read(content):
    """Each row's texts by field and language, and the findings."""
    table = read_spreadsheet(content, Headings(), "", "", findings := ImportFindings())
    return [
        {
            f"{column.field} {column.language}".strip(): row.cells[column.number].text
            for column in row.columns
            if column.number in row.cells
        }
        for row in table.rows
    ], findings


def titles(rows):
    return [row["title en"] for row in rows]


@pytest.mark.parametrize(("value", "form", "shown"), SHOWN)
def test_a_format_is_followed(value, form, shown):
    assert formatted(value, form) == shown


@pytest.mark.parametrize(
    ("value", "form"),
    [
        *((12, f) for f in ("# ?/?", "0.0E+00", "[<9]0;00", "0,", "0.0.0", ";;;", "[DBNum1]0")),
        (12, '"NMW "@'),
        *((DAY, f) for f in ("[$-411]ggge", "[$-1060401]yyyy", "[$-ar-SA,6]yyyy", "ss.0")),
    ],
)
def test_a_format_that_is_not_understood_is_not_guessed(value, form):
    with pytest.raises(UnknownFormatError):
        formatted(value, form)


def test_a_code_is_as_it_is_shown_or_else_a_mistake(curator):
    book = workbook([("Code", "Title", "Unused"), (197412, "Lamp", 1.5)])
    book.active["A2"].number_format, book.active["C2"].number_format = '0000"."00', "# ?/?"
    curator.makes(curator.file("objects.xlsx", saved(book)))
    assert curator.codes == {"lamp": "1974.12"}
    book.active["A2"].number_format = "[>9]0-0;0"
    [mistake] = curator.fails(curator.file("objects.xlsx", saved(book)))
    assert mistake.startswith('Row 2, column A "Code": Its format, [>9]0-0;0, is not understood.')


def test_an_ods_cell_gives_only_the_words_that_it_shows():
    text = (
        '<text:span>See<text:s text:c="2"/><text:a xlink:href="https://a.example">us</text:a>'
        "</text:span>,<text:tab/>a<office:annotation><text:p>Private</text:p></office:annotation>b"
        "<text:line-break/>c<text:note><text:note-body><text:p>Note</text:p></text:note-body>"
        "</text:note><draw:frame><draw:image><text:p>Frame</text:p></draw:image></draw:frame>d"
    )
    rows, findings = read(ods(ods_row("Title"), ods_row(text)))
    assert titles(rows) == ["See  us,\tab\ncd"]
    assert "pasted" in findings.notes[0]


HIDING = [("Code", "Text", "Description", "Title"), *((t, "Old", "New", t) for t in "ABCD")]


def hiding_ods():
    columns = '<table:table-column table:visibility="collapse" table:number-columns-repeated="2"/>'
    states = "visible", "visible", "filter", "collapse", "collapse"
    return ods(columns, *(ods_row(*r, visibility=s) for r, s in zip(HIDING, states, strict=True)))


def hiding_xlsx(*, in_table):
    sheet = (book := workbook(HIDING)).active
    sheet.column_dimensions.group("A", "B", hidden=True)
    for number in 3, 4, 5:
        sheet.row_dimensions[number].hidden = True
    (chosen := AutoFilter("A1:D3")).add_filter_column(0, ["A"])
    if in_table:
        sheet.add_table(Table(displayName="Objects", ref="A1:D3", autoFilter=chosen))
    else:
        sheet.auto_filter = chosen
    return saved(book)


def test_what_is_hidden_is_left_out_but_for_codes_and_filtered_rows():
    for content in hiding_ods(), hiding_xlsx(in_table=False), hiding_xlsx(in_table=True):
        rows, findings = read(content)
        assert rows == [{"code": t, "text en": "New", "title en": t} for t in "AB"]
        assert findings.notes == [
            'Hidden columns are not used: "Text".',
            'The column "Code" is hidden, but still gives the codes.',
            "Hidden rows are left out: 4 to 5.",
            "Rows that a filter hides are still used: 3.",
        ]


def test_a_filter_that_chooses_nothing_hides_nothing():
    sheet = (book := workbook([("Room", "Title"), ("Hall", "Lamp"), (None, "Fan")])).active
    sheet.auto_filter.ref, sheet.row_dimensions[2].hidden = "A1:B3", True
    sheet.merge_cells("A2:A3")
    assert read(saved(book))[0] == [{"room en": "Hall", "title en": "Fan"}]
    sheet.column_dimensions["B"].hidden = True
    with pytest.raises(ExhibitError, match='Hidden columns are not read: "Title"'):
        read(saved(book))


@pytest.mark.parametrize(
    ("first", "second", "is_read"),
    [
        ("Code Title Text", "Code Title Text Audio", True),
        ("Code Title Text Maker", "Code Title Text Audio Notes", True),
        ("Code Title Text Photo", "Ref Object Description Maker", True),
        ("Code Title Text", "Code Name Text", True),
        ("Code Name", "Code Name Audio", True),
        ("Title", "Title Audio", True),
        ("Code Name Description", "Name Description Telephone", False),
        ("Code Name Text", "Name", False),
        ("Code Title Text", "Title Name Address", False),
        ("Code Title Text", "Code Title Lender", False),
        ("Code Title Text", "Lender Object Description", False),
        ("Code Title Text", "Item Description", False),
        ("Code Title Text", "Notes", False),
    ],
)
def test_each_worksheet_of_objects_is_read_and_no_other(first, second, is_read):
    sheets = ([each.split(), [t] * len(each.split())] for each, t in [(first, "A"), (second, "B")])
    rows, findings = read(saved(workbook(*sheets)))
    assert titles(rows) == (["A", "B"] if is_read else ["A"])
    assert any('"Tab 2" is not used' in note for note in findings.notes) != is_read


def test_a_later_worksheet_may_add_a_language_but_no_second_variant(curator):
    first = [("Code", "Title", "Title (pt)"), ("1", "Lamp", "Lâmpada")]
    book = workbook(first, [("Code", "Title", "Teitl"), ("2", "Hat", "Het")])
    curator.makes(curator.file("objects.xlsx", saved(book)))
    assert curator.exhibit.languages == ["en", "pt", "cy"]
    book["Tab 2"]["C1"] = "Title (pt-BR)"
    [mistake] = read(saved(book))[1].mistakes
    assert '"Title (pt)" and "Title (pt-BR)"' in mistake


@pytest.mark.parametrize(
    ("upper", "lower", "merged"),
    [
        ("Code,Title,,Text,", ",English,Welsh,English,Welsh", "A1:A2 B1:C1 D1:E1"),
        ("Code,Title,,Text,", ",EN,CY,EN,CY", ""),
        ("Code,Object,,English,Cymraeg", ",Title,Teitl,Text,Text", "A1:A2 B1:C1"),
        ("Code,Title,Teitl,Text,Testun", ",,,(50 words),", "A1:A2 B1:B2"),
    ],
)
def test_headings_of_two_rows_are_joined(upper, lower, merged):
    book = workbook([upper.split(","), lower.split(","), "1 a b c d".split()])
    for cells in merged.split():
        book.active.merge_cells(cells)
    row = {"code": "1", "title en": "a", "title cy": "b", "text en": "c", "text cy": "d"}
    assert read(saved(book)) == ([row], ImportFindings())


def test_a_second_row_of_headings_that_is_not_understood_is_no_object():
    book = workbook([("Code", "Title"), (None, "Short", "Full"), (1, "Lamp", "A lamp")])
    book.active.merge_cells("B1:C1")
    with pytest.raises(ExhibitError, match=r'"Title \(Short\)", "Title \(Full\)"'):
        read(saved(book))


@pytest.mark.parametrize("pair", [("Title (zh-Hans)", "Text (zh-Hant)"), ("Title", "Title en-GB")])
def test_two_variants_of_a_language_are_refused(curator, pair):
    [mistake] = curator.fails(curator.sheet(pair, "ab"))
    assert mistake.startswith('The columns "{}" and "{}" are in two variants'.format(*pair))


def test_ordinary_words_are_not_languages():
    meaning = Headings().meaning
    words = "My text", "Room in", "Text to", "VO text", "Cat name", "Latin name", "title_id"
    assert [each for each in (*words, "My text (old)") if meaning(each)] == []
    tags = {"Text (my)": "my", "name:is": "is", "CY title": "cy", "Text Burmese": "my"}
    assert {heading: meaning(heading).tag for heading in tags} == tags


@pytest.mark.parametrize("headings", ["Name,Object", "Enw,Gwrthrych", "Nom,Objet"])
def test_an_object_is_a_better_title_than_a_name(headings):
    [row], _ = read(f"{headings}\nA donor,Lamp".encode())
    assert [*row.values()] == ["Lamp"]


def test_what_a_spreadsheet_has_spoilt_is_refused_in_csv(curator):
    errors = "#WERT! #NV #BEZUG! #ERROR! #CALC! #¿NOMBRE? #ЗНАЧ! #DIV/0! #####".split()
    spoilt = [*errors, "01-Feb", "Dec-74", "01. Feb", "févr-74", "01/02/2027", "01.02.2027"]
    sound = ["#1", "#A", "MAR-12", "1974.12.1", "12/345/1974", "1-2", "Box-12"]
    source = curator.sheet(("Code", "Title"), *((code, "01-Feb") for code in spoilt + sound))
    assert [line.partition(":")[0] for line in curator.fails(source)[:-1]] == [
        f'Row {number}, column A "Code"' for number, _ in enumerate(spoilt, 2)
    ]


def test_degrees_must_make_sense(curator):
    wrong = ["51°75′N", "51°5′60″N", "51.5°30′", "-51 N"]
    rows = ((each, each, "-3°30′ W") for each in (*wrong, "51°59′59.5″N"))
    mistakes = curator.fails(curator.sheet(("Title", "Latitude", "Longitude"), *rows))[:-1]
    assert [line.split('"')[3] for line in mistakes] == wrong


def test_a_pasted_picture_is_named():
    book = workbook([["Title"], ["Lamp"]])
    book.active.add_image(Image(io.BytesIO(photo())), "B2")
    [note] = read(saved(book))[1].notes
    assert note.startswith("Pictures that are pasted")


def test_a_strict_workbook_is_named():
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    source = zipfile.ZipFile(io.BytesIO(saved(workbook([["Title"], ["Lamp"]]))))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as strict:
        for name in source.namelist():
            part = source.read(name).replace(usual, b"purl.oclc.org/ooxml/spreadsheetml/main")
            strict.writestr(name, part)
    with pytest.raises(ExhibitError, match="Strict Open XML"):
        read(file.getvalue())
