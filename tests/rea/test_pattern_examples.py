from itertools import islice

import pytest

from kiosk.rea.patterns.examples import samples
from kiosk.rea.patterns.pattern import compile_pattern
from kiosk.rea.patterns.pattern_set import PatternSet


@pytest.mark.parametrize(
    ("source", "simplest"),
    [
        ("^CASE-401$", "CASE-401"),
        (r"^K[\w-]+[^/]$", "K1^"),
        ("^BENCH-.*", "BENCH-"),
        (r"^T\d{3}-[A-F]+$", "T111-A"),
        (r"\b(?:cat|dog)\s*(a|b)$|x", "cata"),
        (r"https://a\.example/\w+", "https://a.example/1"),
        (r"^[0-9]{2,4}.[x-z]?$", "001"),
        (r"^(ab){2}c?\Q.*\E\x41\u00e9$", "abab.*Aé"),
        (r"^(?P<twice>[a-c]\d)-\1\k<twice>$", "a1-a1a1"),
        (r"(?<=gate-)7(?=b)", "gate-7b"),
        ("^门[一-九]$", "门一"),
    ],
)
def test_the_simplest_value_comes_first(source, simplest):
    assert next(samples(compile_pattern(source))) == simplest


@pytest.mark.parametrize(
    "source",
    [
        r"^\p{Greek}{3}\s[[:upper:]]$",
        r"^[^\w\s]+$",
        r"^(?!1)\d{2}(?<!0)$",
        r"^(?=.*\d)(?=.*[a-z])(?=.*-).{6}$",
        r"(?=.*fox)(?=.*owl)",
        r"^((a|b)(c|d(e|f)))+$",
        r"(?i)^[]\-]{2,}\z",
        ".*",
    ],
)
def test_values_are_many_and_all_fit(source):
    pattern = compile_pattern(source)
    values = list(islice(samples(pattern), 8))
    assert len(set(values)) == 8
    assert all(PatternSet([pattern]).fitting(value) == [pattern] for value in values)


def test_every_branch_is_tried_and_loose_ends_are_used():
    assert set(samples(compile_pattern("^(a|b)(c|d)e?$"))) == {
        first + second + end for first in "ab" for second in "cd" for end in ("", "e")
    }
    assert {"bench-1", "bench-10", "A-bench-1"} <= set(samples(compile_pattern("bench-1")))


@pytest.mark.parametrize("source", ["^$", "a^b", "(?=a)b", "^(a{999}b{999}c{999})$"])
def test_a_hopeless_pattern_gives_nothing(source):
    assert list(samples(compile_pattern(source))) == []


@pytest.mark.parametrize(
    ("source", "value"), [("^café$", "CAFE\u0301"), ("^ab$", "\uff41b"), (r"^(?!x)\w+$", "kůň")]
)
def test_the_sieve_lets_through_all_that_a_pattern_takes(source, value):
    pattern = compile_pattern(source)
    assert PatternSet([compile_pattern("other"), pattern]).fitting(value) == [pattern]
