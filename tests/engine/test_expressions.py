import pytest

from kiosk.engine.expressions.functions import FUNCTIONS
from kiosk.rea.builtins import ARITY
from kiosk.rea.program import About
from tests.rigs.visitor import Visitor

SQUARE = "area(@(1, 1), @(1, 2), @(2, 2), @(2, 1))"


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("1 + 2 * 3 - 4 / 8", "6.5"),
        ("10 - 3 - 2", "5"),
        ("-7 % 3", "-1"),
        ("1 / 3", "0.333333333333333"),
        ("0 * -1.5", "0"),
        ("1 / 4000000", "0.00000025"),
        ("5 % 0", ""),
        ('"n" + 1 + true', "n1true"),
        ('"3" * 2', "6"),
        ('"x" * 2', ""),
        ("story.unset + 1", ""),
        ('"10" > 9', "true"),
        ('"pear" > "apple"', "true"),
        ("story.unset < 1 or story.unset >= 1", "false"),
        ('[1 = "1", 1 = true, 1 = 1.0, "" = false, 0 = false]', "false, false, true, true, false"),
        ("story.unset = undefined", "true"),
        ("[[1, 2] = [1, 2], [1] = [true]]", "true, false"),
        ('![] and !"" and !0 and not 2 > 3', "true"),
        ('false ? "a" : true ? "b" : "c"', "b"),
        (
            '["a" in ["a"], "a" !in ["a"], "b" not in ["a"], "a" in "abc"]',
            "true, false, true, false",
        ),
        ('["Ab" matches /^a/, "Ab" matches /^a|z/i, "x" !matches /y/]', "false, true, true"),
        (r'"a\d \"q\""', r'a\d "q"'),
        ('"{story.x} *a*"', "{story.x} *a*"),
        ("[1, [2, [3]], k=4]", "1, [2, [3]], 4"),
        ("[5, 6, k=7].1 + [k=7].k + [8][0]", "21"),
        ("[1].5", ""),
        ("/a/", ""),
        ('[length("añb"), length([1, 2]), upper("a"), lower("B"), trim(" c ")]', "3, 2, A, b, c"),
        ('join(split("a-b", "-"), "+") + replace("aXa", "a", "b")', "a+bbXb"),
        ('[contains("abc", "b"), contains([1], 2)]', "true, false"),
        (
            "[abs(-2), min(3, 1), max(3, 1), clamp(9, 0, 5), floor(-1.5), ceil(1.1)]",
            "2, 1, 3, 5, -2, 2",
        ),
        ("[round(2.5), round(-2.5), round(1.005, 2), integer(-3.7)]", "3, -2, 1.01, -3"),
        ('[sort([10, 9]), sort(["b", "a"]), slice([1, 2, 3], 1, 2)]', "[9, 10], [a, b], [2]"),
        (
            '[number(" 4 "), boolean("x"), string(1) + 1, number("4x") = undefined]',
            "4, true, 11, true",
        ),
        ("length(append([1], 2)) + length(remove([1, 1], 1))", "3"),
        ("@(48.1486, 17.1077)", "48.148600, 17.107700"),
        ("@(91, 0)", ""),
        ("circle(@(1, 2), 50)", "circle((1.000000, 2.000000), 50)"),
        ("@(0, 0.0008) matches circle(@(0, 0), 90)", "true"),
        ("@(0, 0.0008) matches circle(@(0, 0), 88)", "false"),
        (f"[@(1.5, 1.5) matches {SQUARE}, within(@(1.5, 2.1), {SQUARE})]", "true, false"),
        (f"@(1.5, 1.5) matches {SQUARE} - circle(@(1.5, 1.5), 10)", "false"),
        (f"@(5, 5) matches {SQUARE} + circle(@(5, 5), 10)", "true"),
        ("@(0.0003, 0.5) matches buffer(path(@(0, 0), @(0, 1)), 40)", "true"),
        ("@(0.5, 180) matches area(@(0, 179), @(0, -179), @(1, -179), @(1, 179))", "true"),
        ("@(0.5, 0) matches area(@(0, 179), @(0, -179), @(1, -179), @(1, 179))", "false"),
        ("[context.time.hour, context.time.weekday, context.time.season]", "12, monday, summer"),
        ("context.time.now", "2026-06-15T12:00:00Z"),
        ('context.time.now matches datetime("*-06-15T*")', "true"),
        ('[duration("PT90M"), duration("PT1M") = 60000, duration("soon")]', "PT90M, true, 0"),
        (
            '[between("23:10", "22:00", "06:00"), between(context.time, "22:00", "06:00")]',
            "true, false",
        ),
        ('dateAdd("2026-01-31", 1, "M")', "2026-02-28T00:00:00Z"),
        ('[dateDiff(today(), "2026-06-01", "d"), dayOfWeek(now())]', "14, 1"),
        ('formatDate(now(), "long") + "/" + formatTime(now(), "iso")', "June 15, 2026/12:00:00"),
        ('plural(2, one="{} egg", other="{} eggs") + plural(0, zero="!", other="?")', "2 eggs!"),
        ('select("x", y="Y", other="O") + ordinal(22)', "O22nd"),
        ("formatNumber(1234.56, maximumFractionDigits=1)", "1,234.6"),
        ('formatNumber(0.25, "de", style="percent")', "25\xa0%"),
        ('calendar("2026-02-01", month="Ice, Thaw")', "Thaw"),
        ('dice("3d1+2") + dice("4d1kh3") + dice("d1adv") + random(4, 4)', "13"),
    ],
)
def test_values(expression, printed):
    assert Visitor("<{" + expression + "}>").text == [f"<{printed}>"]


def test_every_built_in_is_implemented():
    assert FUNCTIONS.keys() == ARITY.keys()


def test_plurals_follow_the_storys_language():
    story = '{plural(3, one="pero", few="perá", other="pier")}'
    assert Visitor(story, about=About(language="sk-SK")).words == "perá"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{set story.n = story.n + 2}{set story.m = story.m - 1}{story.n} {story.m}", "2 -1"),
        ("{set story.a.b = 1}{set story.a.c = 2}{set story.a = undefined}<{story.a.c}>", "<>"),
        ("{set story.a.b = 1}{set story.z = story.a}{story.z.b}", "1"),
        ("{set story.s = [1, hp=3]}{set story.s.hp = 4}{set story.s.0 = 2}{story.s}", "2, 4"),
        (
            "{set story.a = [1]}{set story.b = story.a}{append(story.a, 2)}{story.a}/{story.b}",
            "1, 2/1",
        ),
        ("{append(story.new, 1)}{append(story.new, 2)}{remove(story.new, 1)}{story.new}", "2"),
        ("{set story.cafe\u0301 = 1}{story.café}", "1"),
        ("{set story.जगह = 1}{story.जगह}", "1"),
        ("{set context.time.hour = 3}{set story.meta.title = 1}{context.time.hour}", "12"),
    ],
)
def test_variables(source, words):
    assert Visitor(source).words == words


def test_every_kind_of_value_survives_a_save():
    visitor = Visitor("""
        {set story.all = [1.5, "a", [true], @(1, 2), circle(@(1, 2), 3) - circle(@(1, 2), 1), k=1]}
        {set story.when = [datetime("2026-01-01T00:00:00Z"), duration("PT1S")]}
        + [On] {story.all.3.lng} {story.when.0 + story.when.1} {@(1, 2.00002) matches story.all.4}
    """)
    assert visitor.choose(0).words == "2 1767225601000 true"


def test_domains_can_be_renamed():
    assert Visitor("{set 物語.a = 1}{物語.a}{story.a}", domains={"story": "物語"}).words == "11"


def test_a_silent_sensor_is_neither_true_nor_false():
    visitor = Visitor("""
        {function near() begin}{return context.location matches circle(@(1, 1), 30)}{end function}
        [#top]
        {near() ? "in" : "-"} {!near() ? "out" : "-"} {near() or true} {!(near() and false)}
        + [Again] -> top
    """)
    assert visitor.words == "- - true true"
    assert visitor.stand_at(1, 1).choose(0).words == "in - true true"
    assert visitor.stand_at(2, 1).wait(60).choose(0).words == "- out true true"
    assert visitor.wait(1).choose(0).words == "- - true true"


def test_the_seed_decides_the_dice():
    story = "{random(1, 1000000)} {shuffle([1, 2, 3, 4, 5, 6])}"
    assert Visitor(story, 1).words == Visitor(story, 1).words != Visitor(story, 2).words
    assert Visitor("{seed(7)}" + story, 1).words == Visitor("{seed(7)}" + story, 2).words
