import pytest

from kiosk.package.worlds import open_worlds
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.worlds.tutorial import Tutorial
from kiosk.worlds.actions import Discard, EndTurn, Play
from kiosk.worlds.game import Game
from kiosk.worlds.policy import random_action
from kiosk.worlds.reachable_cards import keywords_in
from kiosk.worlds.rng import Rng
from tests.rigs.screen.window import ROOT
from tests.rigs.worlds import (
    CALM,
    IDLE,
    WALKER,
    Table,
    add,
    apply,
    card,
    hazard,
    heal,
    held,
    hurt,
    push,
    world_of,
)

KIT = Style(None, None, None, None)
SHOVE = card("Shove", push(1))
WORLDS = open_worlds(ROOT / "kiosk" / "examples" / "three-doors").playable


class Lesson:
    """Cards are named by their template ids, and so is what the coach points at."""

    def __init__(self, *hand, **table):
        self.game, self.tutorial = Table(*hand, **table).game, Tutorial()
        self.game.state.turn = 1

    def serial(self, name):
        return next(each.serial for each in self.game.state.hand if each.template.id == name)

    def says(self, words, at, holding=None):
        advice = self.advice(holding)
        names = {each.serial: each.template.id for each in self.game.state.hand}
        assert words in advice.words
        assert names.get(advice.at, advice.at) == at

    def advice(self, holding=None):
        return self.tutorial.advise(KIT, self.game.view(), holding and self.serial(holding))

    def play(self, name, target=None):
        self.game.apply(Play(self.serial(name), target and self.serial(target)))


def test_a_first_turn_is_taught_a_step_at_a_time():
    rock = hazard("Rock", 5, onEndOfTurn=hurt(1))
    lesson = Lesson(rock, card("Rest", heal(1)), SHOVE, SHOVE, SHOVE)
    lesson.says("pick it up", "Shove")
    lesson.says("Now tap a hazard", "Rock", holding="Shove")
    lesson.says("Tap Play", "play", holding="Rest")
    lesson.says("pick it up", "Shove")
    lesson.play("Shove", "Rock")
    lesson.says("Progress is lost", "Rock")
    assert lesson.advice(holding="Shove") is None
    lesson.play("Shove", "Rock")
    assert lesson.advice() is None
    lesson.play("Shove", "Rock")
    lesson.says("end the turn", "end")
    lesson.game.apply(EndTurn())
    lesson.says("cost you health", "hp")
    lesson.game.apply(EndTurn())
    lesson.says("You can discard", "Rock")
    lesson.says("or discard it", "discard", holding="Rock")
    lesson.game.apply(EndTurn())
    assert lesson.advice() is None


@pytest.mark.parametrize(
    ("odd_one", "words", "at"),
    [
        (hazard("Lurker", 3, "Concealed:2"), "more Light", "Lurker"),
        (held(card("Ice", heal(1)), frozen=2), "frozen", "Ice"),
        (card("Dear", push(5), energyCost=99), "cost energy", "energy"),
    ],
)
def test_what_is_new_is_explained_once(odd_one, words, at):
    lesson = Lesson(CALM, odd_one, hazard("Twig", 1), hazard("Leaf", 1), SHOVE, SHOVE, SHOVE)
    lesson.play("Shove", "Twig")
    lesson.says(words, at)
    lesson.play("Shove", "Leaf")
    assert lesson.advice() is None


def test_the_way_out_comes_before_all_else():
    lesson = Lesson(WALKER, SHOVE, world=(), deck=(SHOVE,) * 9)
    lesson.says("knows the way out", "The Walker")
    lesson.says("Tap Discard", "discard", holding="The Walker")
    lesson.game.apply(Discard(lesson.serial("The Walker")))
    lesson.says("on its way", "act")
    lesson.game.apply(EndTurn())
    lesson.says("The Door!", "Door")
    lesson.play("Shove", "Door")
    assert lesson.game.won
    assert lesson.advice() is None


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_it_points_at_what_is_there_and_falls_silent(world):
    tutorial, chance, spoke = Tutorial(), Rng(1), 0
    for seed in range(3):
        game = Game.start(world, seed)
        while not game.over:
            table = game.view()
            if advice := tutorial.advise(KIT, table, None):
                spoke += 1
                assert advice.at in {"end", "hp", "energy", "act", *(c.serial for c in table.hand)}
            game.apply(random_action(game, chance))
    assert 3 <= spoke <= 24


def test_help_has_only_the_keywords_that_can_come_into_play():
    cub = hazard("Cub", 1, "Creature", onDraw=apply("Alarm", 2, "self"))
    den = hazard("Den", 1, "Slow", onCleared=add("Cub"))
    world = world_of([IDLE], [[den], [CALM], [CALM]], known=[cub, hazard("Stray", 1, "Spore")])
    assert keywords_in(world) == ["Creature", "Slow", "Alarm"]
