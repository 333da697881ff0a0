"""The Collection, the trail, and the ways round a dead sensor."""

import pytest

from kiosk.engine.commands import Arrive, TypeCode
from kiosk.rea.labels import labels_of
from tests.rigs.visitor import Visitor, compiled


def test_the_collection_has_what_exists_and_what_was_met():
    visitor = Visitor("""
        {define deck d name="Finds"}{define card a deck=d}{define card b deck=d when false}
        {define cardset herb name="Herbs"}{define herb rue}
        {define character ida}{define item key}{define action secret}
        [@ida] {play deck=d}
    """)
    assert [(s.name, s.cards, s.met) for s in visitor.reading.collection()] == [
        ("Finds", ("a", "b"), {"a"}),
        ("Herbs", ("rue",), set()),
        ("", ("ida", "key"), {"ida"}),
    ]
    assert visitor.reading.trail() is None


@pytest.mark.parametrize(
    "town",
    [
        """{map town image="t.png", bounds="@(1, 179.5), @(0, -179.5)" begin}
           {pin mill at="@(0.25, 180)", label="The mill" begin}{end pin}
           {pin cave at=@(0, 180), visible=story.found}
           {end map}""",
        """{map town begin}
           image [!Town < t.png]
           bounds: @(1, 179.5), @(0, -179.5)
           {pin mill begin}
             at: @(0.25, 180)
             label "The mill"
           {end pin}
           {pin you begin}
             at: context.location
           {end pin}
           {end map}""",
    ],
)
def test_a_trail_across_the_date_line(town):
    visitor = Visitor(town + "\n{waypoint old_well, circle(@(0.5, -179.999), 20)}")
    assert (visitor.text, visitor.codes, visitor.reading.trail().goal.metres) == ([], [], None)
    trail = visitor.stand_at(0.5, 180, 7).reading.trail()
    assert [(pin.label, pin.x, pin.y) for pin in trail.chart.pins] == [("The mill", 0.5, 0.75)]
    assert (trail.chart.image, trail.chart.reader.y, trail.accuracy) == ("t.png", 0.5, 7)
    assert (trail.goal.name, round(trail.goal.metres), round(trail.goal.bearing)) == (
        "old well",
        91,
        90,
    )


@pytest.mark.parametrize(
    "area",
    [
        "circle(@(5, 5), 3)",
        "circle(@(5, 5), 90) - circle(@(5, 5), 50)",
        "area(@(0, 0), @(0, 3), @(1, 3), @(1, 1), @(3, 1), @(3, 0))",
        "buffer(path(@(5, 5), @(6, 7)), 2)",
    ],
)
def test_a_reader_can_say_that_they_are_there(area):
    visitor = Visitor(f"{{waypoint w, {area} begin}}Here.{{end waypoint}}")
    assert visitor.send(Arrive("elsewhere")) == "refused"
    assert visitor.do(Arrive("w")).words == "Here."


@pytest.mark.parametrize(
    "match",
    ["^CASE-401$", "^BENCH-.*", r"^T\d{3}-[A-F]+$", "(?:cat|dog)s?|x", r"https://a\.example/\w+"],
)
@pytest.mark.parametrize("kind", ["scan", "nfc"])
def test_a_short_code_wakes_its_card(match, kind):
    visitor = Visitor(f'{{define card c trigger={kind}, match="{match}" begin}}Awake.{{end card}}')
    (label,) = labels_of(visitor.program)
    assert visitor.send(TypeCode("9")) == "no_match"
    assert visitor.do(TypeCode(f" {label.code} ")).words == "Awake."


def test_a_number_is_a_code_only_if_it_is_the_only_one():
    program = compiled('{scan target="A-401"}{scan target="A-402"}{nfc target="B-402"}')
    assert [len(label.code) for label in labels_of(program)] == [3, 6, 6]


def test_a_typed_value_obeys_the_fence():
    visitor = Visitor('{define card c trigger=scan}{triggers off}{nfc target="key"}Open.')
    assert (visitor.send(TypeCode("other")), visitor.do(TypeCode("KEY")).words) == (
        "fenced",
        "Open.",
    )
