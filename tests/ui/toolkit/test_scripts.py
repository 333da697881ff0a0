"""Other scripts, with the real fonts, FriBiDi and HarfBuzz."""

import numpy as np
import pytest

from kiosk.ui.toolkit.style.theme import LAMPLIGHT
from kiosk.ui.toolkit.typography import bidi, noto
from kiosk.ui.toolkit.typography.faces import Shaper, has_letter
from kiosk.ui.toolkit.typography.fonts import Fonts
from kiosk.ui.toolkit.typography.paragraph import Paragraph
from kiosk.ui.toolkit.typography.typeset import Font
from tests.rigs.screen.window import Kiosk

SERIF, BOLD = Font(30), Font(30, bold=True)


@pytest.fixture(scope="module")
def fonts():
    """Kivy measures text without a window."""
    return Fonts()


def set_in(fonts, *pieces, width=2000, **options):
    pieces = [(piece, SERIF) if isinstance(piece, str) else piece for piece in pieces]
    return Paragraph(fonts, pieces, width, **options)


def seen(paragraph):
    """Each line from left to right, with capitals for Hebrew letters and brackets as drawn."""

    def drawn(run):
        if paragraph.stretches[run.piece].font.rtl:
            return run.text[::-1].translate(str.maketrans("אבגדה()", "ABCDE)("))
        return run.text

    return ["".join(map(drawn, line.runs)) for line in paragraph.lines]


def hebrew(text):
    return text.translate(str.maketrans("ABCDE", "אבגדה"))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("AB 1984 CD.", ".DC 1984 BA"),
        ("AB 12.50% CD", "DC 12.50% BA"),
        ("AB big ben CD!", "!DC big ben BA"),
        ("say AB CD 12 now", "say 12 DC BA now"),
        ("AB (CD) E", "E (DC) BA"),
        ("AB book(s)", "book(s) BA"),
        ("AB \u2066c++\u2069 CD", "DC c++ BA"),
        ("\u200fone AB", "BA one"),
    ],
)
def test_words_and_digits_are_in_reading_order(fonts, written, expected):
    assert seen(set_in(fonts, hebrew(written))) == [expected]


def test_order_holds_across_styles_and_lines(fonts):
    pieces = hebrew("AB "), (hebrew("CD 19"), BOLD), hebrew("84 EE\nok AA.")
    assert seen(set_in(fonts, *pieces)) == ["EE 1984 DC BA", ".AA ok"]
    width = fonts.width(hebrew("AAA BBB"), SERIF) + 9
    assert seen(set_in(fonts, hebrew("AAA BBB CCC DDD"), width=width)) == ["BBB AAA", "DDD CCC"]


def test_a_shortened_line_fits_and_ends_in_dots_on_its_own_side(fonts):
    paragraph = set_in(fonts, hebrew("ABC DE " * 9), width=150, most_lines=1)
    [line] = seen(paragraph)
    assert (line[0], line[-3:]) == ("…", "CBA")
    assert paragraph.lines[0].width <= 150
    assert paragraph.shortened


@pytest.mark.parametrize("family", ["serif", "sans", "mono"])
@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize(
    ("word", "file"),
    [
        ("θάλασσαἀρχῇ", "Noto"),
        ("مَتحف،١٩؟پژ", "Arabic"),
        ("שָׁלוֹם", "Hebrew"),
        ("「博物館のカード」。", "CJK"),
        ("박물관", "CJK"),
        ("हिन्दी", "Devanagari"),
    ],
)
def test_a_word_is_all_in_one_font_that_has_its_letters(fonts, word, file, family, bold):
    [(text, font)] = fonts.cover(word, Font(30, family, bold=bold, italic=True))
    assert text == word
    assert file in font.spare.path.name
    assert ("Bold" in font.spare.path.name) == bold
    assert all(has_letter(font.spare, letter) for letter in word)
    assert not has_letter(font.spare, "\U00013000")


def test_latin_and_cyrillic_stay_in_the_kiosks_own_font(fonts):
    assert fonts.cover("Größe, музей…", SERIF) == [("Größe, музей…", SERIF)]


def test_without_noto_kivys_own_fonts_do_what_they_can(fonts, tmp_path):
    stretches = type(fonts)(tmp_path).cover("שלום猫", SERIF)
    assert [(text, font.spare and font.spare.path.name) for text, font in stretches] == [
        ("שלום", "DejaVuSans.ttf"),
        ("猫", None),
    ]


def test_arabic_letters_join_even_across_a_change_of_style(fonts):
    def widths(*pieces):
        return [run.width for run in set_in(fonts, *pieces).lines[0].runs]

    [whole] = widths("سعس")
    assert whole < 0.9 * sum(fonts.width(letter, SERIF) for letter in "سعس")
    assert widths("س", "ع", "س") != [fonts.width(letter, SERIF) for letter in "سعس"]
    assert sum(widths("س", "ع", "س")) == pytest.approx(whole, abs=3)


def test_brackets_are_mirrored_from_right_to_left(fonts):
    [(_, font)] = fonts.cover("α", SERIF)
    turned, plain = (Shaper(font.spare, 30, rtl=rtl) for rtl in (True, False))
    assert turned.draw("(") == plain.draw(")") != plain.draw("(")


@pytest.mark.parametrize(
    ("text", "language", "forms"),
    [
        ("骨の話", "", noto.JAPANESE),
        ("这座博物馆", "ja", noto.SIMPLIFIED),
        ("這座博物館", "", noto.TRADITIONAL),
        ("博物館", "ja", noto.JAPANESE),
        ("博物館에", "", noto.KOREAN),
    ],
)
def test_han_letters_take_the_forms_of_their_language(text, language, forms):
    assert noto.han_forms(text, language) == forms


def test_the_first_letter_decides_a_paragraphs_direction():
    assert bidi.is_rtl("1984: «متحف» museum")
    assert not bidi.is_rtl("museum متحف")
    assert not bidi.is_rtl("1984")


def test_on_the_window_words_are_tapped_where_they_are_drawn(tmp_path):
    (story := tmp_path / "story.rea").write_text(
        """\
{define card map name="خريطة" begin}
  {face vertical=50%, horizontal=20% begin}باب{end face}
{end card}
[المصباح > ^من عام 1984] هنا.

< [يسار > ^ملاحظة]

これは[鍵 > *下を見て]です。

{play card="map"}

* [تابع]
""",
        encoding="utf-8",
    )
    with Kiosk(tmp_path, story) as kiosk:
        paragraph, lamp = kiosk.see("هنا", kind="Text"), kiosk.see("المصباح", kind="Target")
        assert lamp.point(1)[0] == pytest.approx(paragraph.point(1)[0], abs=1)
        assert kiosk.see("يسار", kind="Target").point()[0] < paragraph.point(0.25)[0]

        pixels = np.asarray(kiosk.screenshot().convert("RGB")) / 255
        is_link = np.abs(pixels - LAMPLIGHT.link[:3]).max(axis=2) < 0.05
        for target in lamp, kiosk.see("鍵", kind="Target"):
            left, top, width, height = map(round, target.box)
            assert is_link[top : top + height, left : left + width].mean() > 0.01

        card, face = kiosk.see("map", kind="Card"), kiosk.see("باب", kind="Text")
        assert face.point()[0] == pytest.approx(card.point(0.2)[0], abs=3)

        kiosk.tap("المصباح", kind="Target")
        kiosk.see("من عام 1984")
        kiosk.tap("Close")
        kiosk.tap("鍵", kind="Target")
        kiosk.see("下を見て")
