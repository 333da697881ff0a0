"""The reference policy rule by rule, and the simulation built on it."""

import pytest

from kiosk.worlds.policy import ReferencePolicy, simulate
from tests.rigs.worlds import (
    CALM,
    IDLE,
    WALKER,
    Table,
    card,
    does,
    either,
    hazard,
    heal,
    held,
    hurt,
    push,
    steps,
    world_of,
)

SWAP = steps(does("DiscardThenDraw", player=2), does("GainEnergy", amount=1))
DRAW = either(push(0, "Slow", 1), does("Draw", player=2))
FLEE = does("ReturnWorldCards", min=1, max=9)
FEND = steps(push(1), does("ReturnWorldCards", min=0, max=9))
DOOR = hazard("Door", 2, discardable=False)


def stuck(name, cost=9, *keywords):
    return hazard(name, cost, *keywords, discardable=False)


def decision(*hand, **piles):
    t = Table(*hand, **piles)
    return t.in_words(ReferencePolicy(t.game.world).decide(t.game))


@pytest.mark.parametrize("names", ["Adrenaline Sprint Panic Barricade", "Swap Draw Flee Fend"])
def test_the_first_rule_that_applies_is_taken(names):
    swap, draw, flee, fend = map(card, names.split(), (SWAP, DRAW, FLEE, FEND))
    walls = [*map(stuck, "VWXYZ")]
    rules = [
        ([WALKER], "discard The Walker"),
        ([card("Balm", heal(1))], "Balm"),
        ([card("Push", push(2)), stuck("Twig", 2)], "Push target Twig"),
        ([swap], f"{swap['name']} discard {fend['name']}"),
        ([draw], f"{draw['name']} branch 1"),
        ([hazard("Shape", 9, "Concealed:5")], "discard Shape"),
        ([flee], f"{flee['name']} returned V W X Y"),
        ([fend], f"{fend['name']} target V returned V W X"),
        ([], "end"),
    ]
    for start, (_, expected) in enumerate(rules):
        hand = [each for cards, _ in reversed(rules[start:]) for each in cards]
        assert decision(*walls, *hand, energy=3) == expected


def test_only_a_whole_restoring_effect_that_can_be_played_counts():
    lamp = card("Lamp", does("GainLight", amount=1))
    hand = card("Dear", heal(1), energyCost=2), card("Mixed", steps(heal(1))), held(lamp, frozen=1)
    assert decision(*hand, card("Grip", does("Brace", amount=1)), lamp, energy=1) == "Grip"


def test_doors_come_first_and_concealed_hazards_never():
    hand = card("Sweep", does("DealProgressAll", base=2)), stuck("Shape", 1, "Concealed:5")
    assert decision(*hand) == "end"
    assert decision(card("Push", push(2)), stuck("Twig", 1), DOOR) == "Push target Door"


def test_the_strongest_cards_that_fit_the_budget_must_cover_the_cost():
    big, mid = card("Big", push(4), energyCost=2), card("Mid", push(3), energyCost=1)
    hand = card("Small", push(1)), mid, big
    assert decision(*hand, stuck("Log", 5), energy=2) == "Big target Log"
    assert decision(*hand, stuck("Log", 6), energy=2) == "end"
    assert decision(*hand, stuck("Log", 4), energy=1) == "Mid target Log"
    assert decision(card("A", push(1)), card("B", push(1)), stuck("Log", 2)) == "A target Log"


def test_strength_is_the_first_progress_effect_of_a_card_that_destroys_nothing():
    cut = card("Cut", steps(does("DestroyCardInHand", min=0, max=1), push(9)))
    assert decision(cut, card("Two", steps(push(1), push(9))), stuck("Log", 2)) == "end"
    fork = card("Fork", either(heal(1), FEND))
    assert decision(fork, stuck("Log", 1)) == "Fork target Log branch 1"


def test_hazards_that_hurt_when_discarded_are_kept():
    doom = does("ForceDestroy", amount=1)
    hand = hazard("A", onDiscarded=steps(heal(1), hurt(1))), hazard("B", onDiscarded=doom)
    assert decision(*hand, CALM) == "discard Calm"


def test_a_door_is_never_returned():
    hand = card("Panic", FLEE), card("Barricade", FEND), stuck("Log"), DOOR
    assert decision(*hand) == "Barricade target Door returned Log"


def test_a_stand_in_waits_for_energy_for_cards_and_for_the_named_card_to_be_absent():
    draw = card("Draw", DRAW)
    assert decision(draw, energy=2) == "end"
    assert decision(draw, energy=3, deck=[IDLE]) == "end"
    assert decision(draw, energy=3, known=[card("Sprint", DRAW)]) == "end"


def test_a_simulation_is_repeatable_and_accounts_for_every_game():
    deck = [card("Push", push(1)), IDLE] * 4
    world = world_of(deck, [[hazard("Wasp", 2, onDiscarded=hurt(1), onEndOfTurn=hurt(2))] * 2] * 3)
    figures = simulate(world, 20, seed=1)
    assert figures == simulate(world, 20, seed=1) != simulate(world, 20, seed=2)
    assert 0 < figures.wins < figures.games == 20
    assert figures.wins + sum(figures.losses.values()) == 20
    assert figures.win_rate == figures.wins / 20


def test_a_game_that_never_ends_stops_after_five_hundred_actions():
    wisp = hazard("Wisp", 9, discardable=False, onEndOfTurn=does("DestroySelf"))
    again = steps(*[does("AddWorldCardToDeck", template="Wisp")] * 2)
    figures = simulate(world_of([IDLE] * 9, [[wisp] * 3] * 3, onEndOfTurnPassive=again), 1)
    assert (figures.wins, figures.mean_turns, figures.losses) == (0, 500, {"unfinished": 1})
