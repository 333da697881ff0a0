"""The three worlds that ship: sound, balanced, and each won by its own verb."""

from dataclasses import replace

import pytest

from kiosk.authoring.worlds.check import check_worlds
from kiosk.examples import examples
from kiosk.package.worlds import open_worlds
from kiosk.worlds.policy import simulate
from kiosk.worlds.presenter import face_of

FOLDER = next(folder for folder in examples() if folder.name == "three-doors")
WIN_RATES = {"paper-zoo": 0.83, "cocoa-works": 0.58, "gannet-light": 0.47}
GAMES = 60
MOST_LETTERS = 110  # What a card in a full hand can hold on an 800x480 screen.


@pytest.fixture(scope="module")
def worlds():
    return open_worlds(FOLDER)


def test_the_checker_has_nothing_to_say(worlds):
    assert check_worlds(worlds) == []


def test_the_gentlest_comes_first(worlds):
    assert list(worlds.playable) == list(WIN_RATES)


def test_every_card_has_short_rules_and_a_picture(worlds):
    for world in worlds.playable.values():
        for card in world.catalogue.values():
            assert 0 < len(face_of(world, card).text) <= MOST_LETTERS, card.id
            assert worlds.asset_path(world.id, card.inset_key), card.id


@pytest.mark.parametrize(("name", "rate"), WIN_RATES.items())
def test_the_reference_policy_wins_about_as_often_as_the_manual_says(worlds, name, rate):
    outcome = simulate(worlds.playable[name], GAMES)
    assert outcome.win_rate == pytest.approx(rate, abs=0.12)
    assert 7 < outcome.mean_turns < 13


def test_the_zoo_is_seldom_won_without_friends(worlds):
    zoo = worlds.playable["paper-zoo"]
    friendless = {
        name: replace(card, hooks={k: v for k, v in card.hooks.items() if k != "onCleared"})
        for name, card in zoo.catalogue.items()
        if "Creature" in card.keywords
    }
    assert simulate(replace(zoo, catalogue={**zoo.catalogue, **friendless}), 20).win_rate < 0.4


def test_the_storm_is_seldom_beaten_with_nothing_tied_down(worlds):
    assert simulate(replace(worlds.playable["gannet-light"], passive=None), 20).win_rate < 0.2
