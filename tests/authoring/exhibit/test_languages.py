"""A sheet's translated cells, the stock sentences and a translator's file, side by side."""

from babel.messages.pofile import read_po, write_po

from kiosk.authoring.translation import update_translation

HEADINGS = "Code", "Title", "Text", "Title (cy)"


def fill(curator, words, language="cy"):
    """Does as a translator would. `words` gives each entry's text, or nothing to leave it."""
    path = update_translation(curator.story, language).path
    catalogue = read_po(path.read_text("utf-8").splitlines())
    for entry in catalogue:
        if entry.id and not entry.id.startswith("assets/"):
            entry.string = words(entry) or entry.string
    with path.open("wb") as file:
        write_po(file, catalogue)


def test_a_new_column_takes_nothing_from_a_translator_unasked(curator):
    def sheet(welsh):
        return curator.sheet(HEADINGS, ("1", "Lamp", "*Brass*\n\nOld", welsh), ("2", "Fan"))

    curator.makes(sheet(""))
    fill(curator, lambda entry: f"CY {entry.id}")
    line = 'translations/cy.po: the translation of "Lamp" is replaced.'
    assert curator.fails(sheet("Llusern"))[:-1] == [line]
    notes = curator.makes(sheet("Llusern"), "--overwrite")
    assert (line in notes, "lack" in notes) == (True, False)
    (visitor := curator.visit("cy")).scan("1")
    assert visitor.reading.card("lamp").name == "Llusern"
    assert {"CY Old", "CY You have found 1 of 2."} <= set(visitor.text)
    assert curator.fails(sheet("Llusern"), "--language", "cy")[0].startswith("translations/cy.po")


def test_a_corrected_stock_sentence_stays(curator):
    source = curator.sheet(HEADINGS, ("1", "Lamp", "Brass", "Llusern"))
    assert 'in "cy", and use another: 1.' in curator.makes(source)
    fill(curator, lambda entry: entry.id.startswith("Welcome") and "Dewch i mewn!")
    curator.makes(source)
    assert "Dewch i mewn!" in curator.visit("cy").text
    assert "Welcome" in curator.fails(source, "--welcome", "cy=Helo")[0]
    curator.makes(source, "--reward", "cy=Gwych")


def test_the_same_words_keep_each_of_their_translations(curator):
    headings = "Code", "Title", "Text", "Room", "Title (cy)", "Text (cy)", "Room (cy)"
    chapel = "1", "Chapel", "Chapel", "Chapel", "Capel Seion", "Hen", "Ystafell"
    song = "2", "Row", "Row\n\nVerse\n\nRow", "", "", "Un\n\nDau\n\nTri"
    curator.makes(curator.sheet(headings, chapel, song))
    for language, expected in {
        None: ["Chapel", "Chapel", "Row", "Row", "Verse", "Row", "Chapel"],
        "cy": ["Capel Seion", "Hen", "Row", "Un", "Dau", "Tri", "Ystafell"],
    }.items():
        visitor, seen = curator.visit(language), []
        for code, card, paragraphs in ("1", "chapel", 1), ("2", "row", 3):
            visitor.scan(code)
            seen += visitor.reading.card(card).name, *visitor.text[:paragraphs]
        assert [*seen, visitor.reading.collection()[0].name] == expected


def test_a_third_language_keeps_its_words_when_they_are_told_apart(curator):
    headings = "Code", "Title", "Text", "Title (cy)", "Title (de)"
    curator.makes(curator.sheet(headings, ("1", "Mill", "Mill"), ("2", "Fan", "", "", "Fächer")))
    fill(curator, lambda entry: entry.id == "Mill" and "Mühle", "de")
    rows = ("1", "Mill", "Mill", "Melin"), ("2", "Fan", "", "", "Fächer")
    curator.makes(curator.sheet(headings, *rows))
    (visitor := curator.visit("de")).scan("1")
    assert visitor.text[0] == "Mühle"
