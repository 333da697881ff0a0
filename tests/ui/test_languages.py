from string import Formatter

import pytest
from babel.messages.pofile import read_po

from kiosk.ui.languages import CATALOGUES, SHIPPED, translations
from kiosk.ui.update_translations import template, untranslated, update

TRANSLATED = SHIPPED
ADVICE = "Run `make words`, and translate what it adds."


@pytest.fixture(scope="module")
def words():
    return [message.id for message in template() if message.id]


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def catalogue(code):
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@pytest.mark.parametrize("code", TRANSLATED)
def test_all_that_the_interface_says_is_translated(code, words):
    found = catalogue(code)
    assert len(words) > 40
    assert [each for each in words if each not in found] == [], ADVICE
    assert untranslated(found) == [], ADVICE


@pytest.mark.parametrize("code", TRANSLATED)
def test_translations_keep_their_placeholders(code, words):
    spoken = translations(code)
    for each in words:
        if isinstance(each, str):
            assert placeholders(spoken.gettext(each)) == placeholders(each), each
            continue
        for number in (0, 1, 2, 3, 11, 100):
            # Arabic has words for one card and for two, with no figure.
            optional = {"n"} if number in (1, 2) else set()
            found = placeholders(spoken.ngettext(*each, number))
            assert found | optional == placeholders(each[1]) | optional, (each, number)


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_says_who_translated_it(code):
    assert "Model-translated" in catalogue(code).header_comment


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("de", "Schließen"),
        ("de-AT", "Schließen"),
        ("ES_mx", "Cerrar"),
        ("en", "Close"),
        ("../de", "Close"),
        ("", "Close"),
    ],
)
def test_a_language_is_found_by_its_code_or_english_stands_in(code, expected):
    assert translations(code).gettext("Close") == expected


def test_an_update_keeps_translations_adds_new_words_and_drops_old_ones(tmp_path):
    code, french = tmp_path / "screen.py", tmp_path / "fr.po"
    code.write_text('style.tr("Back"); tr = style.tr; tr("Old")')
    assert len(untranslated(update(french, template(tmp_path)))) == 2
    french.write_text(french.read_text().replace('"Back"\nmsgstr ""', '"Back"\nmsgstr "Retour"'))

    code.write_text(
        """f"{style.tr('Back')}"; self._style.count("a", "{n} as", 2); "ab".count("b")"""
    )
    updated = update(french, template(tmp_path))
    assert {each.id: each.string for each in updated if each.id} == {
        "Back": "Retour",
        ("a", "{n} as"): ("", ""),
    }


def test_words_that_cannot_be_found_for_translation_are_refused(tmp_path):
    (tmp_path / "screen.py").write_text("\nstyle.tr(words)")
    with pytest.raises(ValueError, match=r"screen\.py:2: style\.tr needs literals"):
        template(tmp_path)
