"""Data that would run for ever is cut short, and the game goes on."""

from dataclasses import replace

import pytest

from kiosk.worlds.effects import EffectError, read_effect
from kiosk.worlds.effects.base import MAX_NESTING
from tests.rigs.worlds import CALM, Table, card, does, hazard, heal, push, steps

HUGE = 10**12


def nested(depth):
    effect = heal(1)
    for _ in range(depth - 1):
        effect = does("Sequence", steps=[effect])
    return effect


def test_effects_nest_up_to_the_limit():
    table = Table(CALM, card("Deep"))
    deep = table.state.hand[1]
    deep.template = replace(deep.template, effect=read_effect(nested(MAX_NESTING)))
    assert table.face("Deep").text == "Gain 1 health."
    assert table.play("Deep").hp == 11
    with pytest.raises(EffectError, match="nest"):
        read_effect(nested(MAX_NESTING + 1))


def test_hooks_that_feed_each_other_stop(monkeypatch):
    monkeypatch.setattr("kiosk.worlds.operations.MAX_WORK", 2000)
    echo = hazard("Echo", 5, onPartialClear=does("DealProgressAll", base=0))
    table = Table(echo, echo, card("Poke", push(1))).play("Poke", on="Echo")
    assert table.progress("Echo") == 1
    assert table.end().result is None


def test_huge_counts_take_only_what_there_is():
    greedy = steps(
        does("Draw", player=HUGE, world=HUGE), does("FreezeCards", amount=HUGE, duration=HUGE)
    )
    table = Table(card("Greed", greedy)).play("Greed")
    assert (len(table.hand), len(table.state.frozen)) == (30, 21)
