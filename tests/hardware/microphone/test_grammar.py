import re

import pytest

from hardware.microphone.grammar import Grammar, grammar_for, phrases_of, takes_silence

KNOWS = {"open", "sesame", "please", "London"}.__contains__


@pytest.mark.parametrize(
    ("pattern", "phrases"),
    [
        ("open sesame", {"open sesame"}),
        (r"(?i)^\bopen\s+sesame\b$", {"open sesame"}),
        ("^yes$|^no$", {"yes", "no"}),
        ("^(please )?open( (?:the|a) door)?$", {
            "open", "open the door", "open a door",
            "please open", "please open the door", "please open a door",
        }),
        ("colou?r|gr[ae]y", {"color", "colour", "gray", "grey"}),
        (r"(?P<who>mr\. fox)", {"mr. fox"}),
        ("사과|바다", {"사과", "바다"}),
    ],
)  # fmt: skip
def test_a_pattern_is_spelled_out(pattern, phrases):
    assert set(phrases_of(pattern)) == phrases
    assert all(re.search(pattern, phrase) for phrase in phrases)


@pytest.mark.parametrize(
    "pattern",
    [
        *("", "open.*", "a+", "a{2}", r"\d", "[a-z]", "[^a]", "(?!no)yes", "(yes)?", "yes|"),
        *("(open", "open)", "open\\", "(a|b)" * 9, "(" * 2000 + "a" + ")" * 2000, "a" * 5000),
    ],
    ids=lambda pattern: pattern[:12],
)
def test_what_cannot_be_listed_is_not(pattern):
    assert phrases_of(pattern) is None


def test_words_take_the_models_case_and_missing_ones_are_named():
    grammar = grammar_for(["Open Sesame", "london( calling)?", "^open sesame$"], KNOWS)
    assert grammar == Grammar(("open sesame", "London"), missing=("calling",))


@pytest.mark.parametrize("open_ended", [None, "open .+"])
def test_one_open_pattern_frees_recognition(open_ended):
    assert grammar_for(["open barley", open_ended], KNOWS) == Grammar((), missing=("barley",))


def test_patterns_that_might_take_silence():
    patterns = [None, ".*", "(yes)?", "(?!no)", ".+", "yes"]
    assert [takes_silence(pattern) for pattern in patterns] == [True] * 4 + [False] * 2
