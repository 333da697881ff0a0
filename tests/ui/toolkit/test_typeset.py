import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.ui.toolkit.typography.typeset import Font, printable, typeset

PLAIN, BOLD = Font(10), Font(10, bold=True)


def measure(text, font):
    return len(text) * (2 if font.bold else 1)


def lines(pieces, width):
    return ["".join(run.text for run in line.runs) for line in typeset(pieces, width, measure)]


def test_lines_break_at_spaces_hyphens_and_breaks():
    text = "one two three well-known\n\n  indented"
    assert lines([(text, PLAIN)], 11) == ["one two", "three well-", "known", "", "  indented"]


def test_a_word_stays_whole_across_a_change_of_style():
    first, second = typeset([("say ", PLAIN), ("hi", BOLD), ("!", PLAIN)], 8, measure)
    assert [run.text for run in first.runs] == ["say"]
    assert [(run.piece, run.x, run.width) for run in second.runs] == [(1, 0, 4), (2, 4, 1)]


def test_a_word_longer_than_a_line_is_cut_between_letters():
    assert lines([("e\u0301" * 3, PLAIN)], 5) == ["e\u0301e\u0301", "e\u0301"]
    assert lines([("x" * 8192, PLAIN)], 64) == ["x" * 64] * 128


def test_markup_is_only_text():
    text = "[b]a[/b] [ref=x] &bl; &amp;"
    assert lines([(text, PLAIN)], 80) == [text]


def test_what_no_font_can_draw_is_dropped():
    assert printable("a\x00b\x1b\r\x85\ud800c\n") == "abc\n"
    assert printable("a" + "\u0301" * 5000) == "a" + "\u0301" * 4


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text(), st.sampled_from([PLAIN, BOLD]))), st.integers(40, 80))
def test_no_line_is_too_wide_and_no_letter_is_lost(pieces, width):
    def letters(texts):
        return "".join(texts).replace(" ", "").replace("\n", "")

    assert all(line.width <= width for line in typeset(pieces, width, measure))
    assert letters(lines(pieces, width)) == letters(printable(text) for text, _ in pieces)


def test_chinese_and_japanese_break_between_letters_but_not_inside_other_words():
    assert lines([("猫の名前はTama", PLAIN)], 4) == ["猫の名前", "は", "Tama"]
    assert lines([("박물관은 문을 열었다", PLAIN)], 6) == ["박물관은", "문을 열었다"]


@pytest.mark.parametrize("width", range(4, 12))
def test_japanese_punctuation_never_strays_to_the_wrong_end_of_a_line(width):
    pieces = [
        ("猫である。「", PLAIN),
        ("名前はまだ無い", PLAIN),
        ("」と、ちょっとコーヒー！", PLAIN),
    ]
    for line in lines(pieces, width):
        assert line[0] not in "。、」！ょっー"
        assert line[-1] != "「"
