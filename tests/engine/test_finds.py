"""Finds and arrivals: their count, their rewards, reading them again, and the next stop."""

from kiosk.engine import commands
from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.engine.view import Coins, FindView, Tally, paragraphs
from tests.rigs.visitor import Visitor, compiled

GALLERY = """
    {define item boat name="Boat"}
    {define card lamp trigger=scan, target="L1" begin}
      A lamp, {event.value}.
      {earn bronze=2}
      * [Rub it]
        A boat falls out.
        {give boat}
    {end card}
    {define card clog trigger=nfc, target="C2" begin}A clog.{end card}
    {define card bell trigger=scan, target="B3" when story.late begin}Dong.{end card}
    {define card early trigger=scan, target="B3" when !story.late begin}Ding.{end card}
    {define card other trigger=scan, match="^X", priority=-1, repeatable=true begin}No.{end card}
    {define card dust trigger=shake begin}Dust.{end card}
    {set story.late = false}
    {wait story.late begin}
      Look around.
      + [Sit]
    {end wait}
"""

PARK = """
    {map park bounds="@(1.01, 2), @(1, 2.01)" begin}
      {pin a at="@(1.002, 2.002)", label="Old oak"}
    {end map}
    {zone one, circle(@(1.002, 2.002), 30)}
    {zone two, circle(@(1.008, 2.008), 30)}
    {zone fence, circle(@(1.005, 2.005), 2000)}
    {on exit zone="fence" begin}Come back.{end on}
    {on enter zone="one" when !drawn("oak") begin}{play card="oak"}{end on}
    {define card oak name="Oak" begin}An oak.{end card}
    {define card pond name="The pond", trigger=location, target="two" begin}A pond.{end card}
    {wait drawn("oak") and drawn("pond") begin}Walk about.{end wait}
"""


def test_a_find_is_counted_and_gathers_its_rewards_until_the_story_moves():
    visitor = Visitor(GALLERY)
    assert (visitor.find, visitor.asks_for) == (None, "scan")
    visitor.scan("L1")
    coins = (Coins("bronze", 2),)
    assert visitor.find == FindView("lamp", None, Tally(1, 3), (), coins)
    assert visitor.choose("Rub it").find == FindView("lamp", None, Tally(1, 3), ("boat",), coins)
    assert not visitor.can_undo
    visitor.sense("nfc", "C2")
    assert visitor.find == FindView("clog", None, Tally(2, 3))
    visitor.sense("shake")
    assert visitor.find == FindView("dust", None, None)
    assert visitor.choose("Sit").find is None


def test_a_found_card_is_shown_again_and_does_nothing_twice():
    visitor = Visitor(GALLERY)
    visitor.scan("L1")
    wallet = visitor.choose("Rub it").wallet
    assert (visitor.scan("L1"), visitor.found_again) == ("no_match", "lamp")
    assert paragraphs(visitor.reading.found("lamp")) == ["A lamp, L1.", "A boat falls out."]
    assert (visitor.wallet, visitor.reading.card("boat").held) == (wallet, 1)
    assert (visitor.scan("Q"), visitor.found_again) == ("no_match", None)
    assert visitor.reading.found("clog") is None
    visitor.sense("nfc", "C2")
    assert (visitor.send(commands.TypeCode("C2")), visitor.found_again) == ("no_match", "clog")


def test_the_nearest_stop_is_next_until_it_has_been_visited():
    visitor = Visitor(PARK)
    assert (visitor.asks_for, visitor.reading.trail().goal.name) == ("location", "Old oak")
    visitor.stand_at(1.007, 2.007)
    assert (visitor.find, visitor.reading.trail().goal.name) == (None, "The pond")
    visitor.stand_at(1.008, 2.008)
    assert visitor.find == FindView("pond", "The pond", Tally(1, 2))
    visitor.stand_at(1.007, 2.007)
    trail = visitor.reading.trail()
    assert (trail.goal.name, trail.tally) == ("Old oak", Tally(1, 2))
    assert [(round(pin.x, 1), pin.visited) for pin in trail.chart.pins] == [
        (0.2, False),
        (0.8, True),
    ]
    assert "1.007" not in str(visitor.reading.save())
    visitor.stand_at(1.002, 2.002)
    assert visitor.find == FindView("oak", "Old oak", Tally(2, 2))
    assert [pin.visited for pin in visitor.reading.trail().chart.pins] == [True, True]


def test_a_waypoint_is_an_arrival_on_the_story_s_own_page():
    visitor = Visitor("""
        {waypoint mill, circle(@(1, 2), 30) begin}{give flour}{end waypoint}
        {waypoint ford, circle(@(1.1, 2), 30), hint="Go north."}
    """)
    assert not visitor.reading.trail().goal.has_hint
    visitor.stand_at(1, 2)
    assert visitor.find == FindView(None, "mill", Tally(1, 2), ("flour",), aside=False)
    assert visitor.reading.trail().goal.has_hint


def test_a_place_that_staff_have_bound_is_a_stop():
    bindings = Bindings([Binding("location", "The well", "well", Place(1, 2, 30))])
    visitor = Visitor("{define card well begin}Deep.{end card}\nHello.", bindings=bindings)
    visitor.stand_at(1, 2)
    assert visitor.find == FindView("well", "The well", Tally(1, 1))


def test_a_hidden_choice_asks_for_its_scan():
    visitor = Visitor('{define action look scan="^A"}\n* hidden [&look] Yes.\n* [No]\n\n- * [End]')
    assert (visitor.asks_for, visitor.choose("No").asks_for) == ("scan", None)


def test_only_a_story_that_gives_something_uses_the_bag():
    assert not compiled(PARK).uses_bag
    for line in ("{give key}", "{earn gold=1}", '{draw card="oak"}'):
        assert compiled(f"{PARK}\n{line}").uses_bag


def test_the_card_that_a_waypoint_begins_with_can_be_read_again():
    visitor = Visitor("""
        {define card wheel begin}It turns.{end card}
        {waypoint mill, circle(@(1, 2), 30) begin}{play card="wheel"}{end waypoint}
        Time to go.
    """)
    visitor.stand_at(1, 2)
    assert visitor.find == FindView("wheel", "mill", Tally(1, 1), aside=False)
    assert paragraphs(visitor.reading.found("wheel")) == ["It turns."]
