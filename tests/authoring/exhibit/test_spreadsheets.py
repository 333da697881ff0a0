import io
from datetime import date

import pytest
from odfdo import Cell, Document, Row, Table
from openpyxl import Workbook
from PIL import Image

from tests.rigs.photos import is_located, photo
from tests.rigs.sound import movie, tone

AWKWARD = [
    "Soles*, uppers**.\n* Replaced.\n** Original.\n\n- one\n+ two\n# three\n= four\n> five\n| six",
    'He wrote {x|y} and [a > b], [!c < d.png], [#e], _f_, `g`, /|\\ and "h" -> i\\',
    "note: 12\n@ida: Hello\n---\n{end card}\n-> away\n[[ two.rea ]]\n:-)",
    "{story.finds} \\{ ends with a backslash \\",
]


def test_every_cell_is_literal_in_both_languages(curator):
    lines = [text.replace("\n\n", "\n").replace("\n", " ") for text in AWKWARD]
    rows = [
        (line, f"en {line}", text, f"cy {line}", text[::-1] + "\n\nA\n\nB")
        for line, text in zip(lines, AWKWARD, strict=True)
    ]
    curator.makes(curator.sheet(("Accession no.", "Title", "Label text", "Teitl", "Testun"), *rows))
    for language, at in ("en", 1), ("cy", 3):
        visitor = curator.visit(language)
        for row in rows:
            visitor.scan(row[0])
            assert row[at + 1] in "\n\n".join(visitor.text)
            assert visitor.look(visitor.find.card).name.strip() == row[at]


def test_a_visit_has_a_welcome_progress_a_question_and_a_reward(curator):
    source = curator.sheet(
        ("Code", "Title", "Question", "Answers", "Room", "Teitl", "Cwestiwn", "Atebion"),
        ("1.1", "Clogs", "Wood?", "Alder [sic]\nOak\nAsh", "Dairy", "Clocsiau", "Pren?", "G\nD\nO"),
        ("1.10", "Fan", "", "", "Quarry", "Ffan"),
        ("1x1", "Hat", "", "", "DAIRY", "Het"),
    )
    curator.makes(source, "--reward-after", 2, "--reward", "A *sticker*", "--reward", "cy=Sticer")
    assert [each.room["en"] for each in curator.exhibit.objects] == ["Dairy", "Quarry", "Dairy"]
    visitor = curator.visit()
    assert "Welcome!" in visitor.words
    visitor.scan("1.10")
    assert (visitor.find.card, visitor.text[0]) == ("fan", "You have found 1 of 3.")
    visitor.scan("1.1")
    visitor.choose("Oak")
    assert "The answer is: Alder [sic]" in visitor.words
    assert "A *sticker*" in visitor.text
    firsts = set()
    for seed in range(6):
        (visitor := curator.visit("cy", seed)).scan("1.1")
        firsts.add(visitor.choices[0])
    assert len(firsts) > 1
    visitor.choose("G")
    assert "Cywir! Rydych wedi dod o hyd i 1 o 3." in visitor.words


@pytest.mark.parametrize(
    ("headings", "options", "languages"),
    [
        (["TITLE", "Title (cy)"], [], ["en", "cy"]),
        (["Welsh title", "Name"], [], ["en", "cy"]),
        (["Teitl", "Title"], [], ["cy", "en"]),
        (["Titel", "title_fr"], [], ["de", "fr"]),
        (["Title", "Title [pt-BR]"], ["--language", "es"], ["es", "pt-BR"]),
        (
            ["Thing", "Peth"],
            ["--column", "thing=title", "--column", "title (cy)=Peth"],
            ["en", "cy"],
        ),
        (["作品名", "Title (Deutsch)"], [], ["ja", "de"]),
    ],
)
def test_headings_give_the_languages(curator, headings, options, languages):
    source = curator.sheet(["A list"], [], [*headings, "Room no"], "abc", delimiter=";")
    assert 'not used: "Room no"' in curator.makes(source, *options)
    assert curator.exhibit.languages == languages
    assert sorted(curator.exhibit.objects[0].title.values()) == ["a", "b"]


def test_a_workbook_is_read_as_it_is_shown(curator):
    book = Workbook()
    for row in ["Donors"], ["Name"], ["A private person"]:
        book.active.append(row)
    sheet = book.create_sheet("Objects")
    rows = (7, "Lamp", "Hall"), (1974.1, date(1914, 5, 1)), ("Upstairs",), (4006381333931, "Hat")
    for row in ("Our objects",), ("Object no", "Name", "Gallery"), *rows:
        sheet.append(row)
    for cell, form in {"A3": "000", "A4": "0.00", "B4": "d mmmm yyyy"}.items():
        sheet[cell].number_format = form
    sheet.merge_cells("C3:C4")
    sheet.merge_cells("A5:C5")
    book.save(source := curator.desk / "objects.xlsx")
    assert 'worksheet "Sheet" is not used' in curator.makes(source)
    assert [
        (o.trigger.value, o.title["en"], o.room.get("en")) for o in curator.exhibit.objects
    ] == [
        ("007", "Lamp", "Hall"),
        ("1974.10", "1 May 1914", "Hall"),
        ("4006381333931", "Hat", None),
    ]
    for row in (date(1974, 12, 1), "Fan"), ("8", "=A1"), ("9", "#REF!"):
        sheet.append(row)
    book.save(source)
    dated, unsaved, broken, _ = curator.fails(source)
    assert dated.startswith('Row 7, column A "Object no": The spreadsheet has turned')
    assert "no result yet" in unsaved
    assert "#REF!" in broken


def test_an_ods_file_keeps_its_lines_and_merged_cells(curator):
    document, table = Document("spreadsheet"), Table("Objects")
    table.set_values([["Code", "Title", "Room", "Text"], [101, "Lamp", "Hall"], [102, "Fan"]])
    table.set_cell("D2", Cell("One  two\nthree"))
    table.set_span("C2:C3")
    table.append_row(Row(width=4, repeated=1_000_000))
    document.body.clear()
    document.body.append(table)
    document.save(source := curator.desk / "objects.ods")
    curator.makes(source)
    lamp, fan = curator.exhibit.objects
    assert (lamp.text["en"], fan.room["en"], fan.trigger.value) == (
        "One  two\nthree",
        "Hall",
        "102",
    )


def test_all_mistakes_are_named_at_once_and_nothing_is_made(curator):
    for name, content in {"a/x.jpg": photo(), "b/x.jpg": photo("PNG"), "bad.jpg": b"no"}.items():
        curator.file(name, content)
    source = curator.sheet(
        ("Code", "Title", "Photo", "Question", "Latitude", "Longitude"),
        ("A1", "Lamp", "lamp.jpg"),
        ("a1", "", "x"),
        (),
        ("4.00638E+12", "Hat", "bad.jpg", "Why?", "95", "14,5"),
        ("B", "Fan", "", "", "", "", "stray"),
    )
    assert sorted(line.partition(":")[0] for line in curator.fails(source)[:-1]) == [
        'Row 2, column C "Photo"',
        'Row 3, column A "Code"',
        'Row 3, column B "Title"',
        'Row 3, column C "Photo"',
        "Row 5",
        'Row 5, column A "Code"',
        'Row 5, column C "Photo"',
        'Row 5, column E "Latitude"',
        "Row 6",
    ]


def test_media_are_found_loosely_and_photographs_are_turned_scaled_and_stripped(curator):
    tags = Image.open(io.BytesIO(photo())).getexif()
    tags[0x0112] = 6
    Image.new("RGB", (3000, 1500)).save(big := io.BytesIO(), "JPEG", exif=tags)
    curator.file("photos/Sia\u0302n’s.JPG", big.getvalue())
    clips = {"en.wav": tone(300), "cy.wav": tone(400), "shift.mp4": movie([(200, 0, 0)])}
    for name, content in clips.items():
        curator.file(f"audio/{name}", content)
    curator.file("audio/shift.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    curator.makes(
        curator.sheet(
            ("Code", "Title", "Teitl", "Photo", "Audio", "Sain"),
            ("1", "Sampler", "Sampler", "siân's", "C:\\Users\\me\\EN.wav", "cy"),
            ("2", "Shift", "Shifft", "", "shift.mp4"),
        )
    )
    sampler, shift = curator.exhibit.objects
    copy = curator.story / sampler.photo
    assert (Image.open(copy).size, is_located(copy.read_bytes())) == ((1024, 2048), False)
    assert (shift.audio, [*shift.film], [*shift.subtitles]) == ({}, ["en"], ["en"])
    (visitor := curator.visit("cy")).scan("1")
    [played] = (block.source for block in visitor.blocks if block.kind == "audio")
    assert (curator.story / played).read_bytes() == tone(400)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_lone_column_of_titles_may_have_commas_and_semicolons(curator, delimiter):
    titles = ["Krug, groß", "Hut; alt"]
    curator.makes(curator.sheet(["Titel"], *zip(titles), delimiter=delimiter))
    assert [each.title["de"] for each in curator.exhibit.objects] == titles
