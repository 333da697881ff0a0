"""The swipe game: what is in it, how it is balanced, and the way to its finale."""

import random
from collections import Counter
from datetime import UTC, datetime
from itertools import islice
from statistics import mean

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Input
from kiosk.engine.view import paragraphs
from kiosk.examples import examples
from kiosk.package.story import load_story

FOLDER = next(folder for folder in examples() if folder.name == "do-not-disturb-the-whale")
# What can be read at a glance.
LONGEST_CARD = 140
LONGEST_ANSWER = 22
A_VISIT = 100
"""Answers, which take about a quarter of an hour."""
WAYS_ON = {
    "Just a little",
    "Bait it with jam",
    "Drop the chip",
    "No! Open Room 9",
    "Fly, sir, fly!",
}
NEEDS = {"long_swim": "whale", "slipway": "pudding"}


@pytest.fixture(scope="module")
def program():
    return load_story(FOLDER).program


def at_the_desk(program, seed=0):
    reading = Reading.start(program, seed, datetime(2026, 7, 4, 11, tzinfo=UTC))
    reading.apply(Choose("Take the job"))
    return reading


def play(reading, seed, player):
    """Gives each view of a game that is never given up."""
    chance = random.Random(seed)
    while True:
        view = reading.view
        yield view
        if view.reign:
            reading.apply(Choose(player(reading, chance)))
        else:
            reading.apply(Choose("Stay on as manager" if "Tiptoe away" in view.choices else 0))


def coin(_, chance):
    return chance.randrange(2)


class Careful:
    """Follows the story, and steers by the meters. It misreads one card in ten.

    Like a visitor, it knows only the size of each dot, and from the words which way it goes.
    """

    def __init__(self, program):
        self._program, self._ways = program, {}

    def __call__(self, reading, chance):
        view = reading.view
        card, levels = view.reign.card, {meter.id: meter.value for meter in view.meters}
        if view.reign.is_last or chance.random() < 0.1:
            return chance.randrange(2)
        if card in NEEDS:
            return int(levels[NEEDS[card]] >= 65)
        if ways_on := WAYS_ON.intersection(view.choices):
            return view.choices.index(*ways_on)
        aims = dict.fromkeys(levels, 50)
        if "island" in view.achieved:
            aims |= {"whale": 70, "pudding": 70}

        def danger(side):
            ways, dots = self._ways_of(reading, side), view.previews[side]
            moves = {id: ways[id] * (18 if size == "large" else 8) for id, size in dots.items()}
            return sum((levels[id] + moves.get(id, 0) - aims[id]) ** 2 for id in levels)

        return min((0, 1), key=danger)

    def _ways_of(self, reading, side):
        key = reading.view.reign.card, side
        if key not in self._ways:
            after = Reading.restore(self._program, reading.save()).apply(Choose(side))
            pairs = zip(reading.view.meters, after.meters, strict=True)
            self._ways[key] = {was.id: 1 if now.value > was.value else -1 for was, now in pairs}
        return self._ways[key]


def win_rate(program, player, seeds):
    """The share of visits that give Marjorie her holiday."""
    visits = (islice(play(at_the_desk(program, seed), seed, player), A_VISIT) for seed in seeds)
    return mean(any("holiday" in view.achieved for view in views) for views in visits)


@pytest.fixture(scope="module")
def games(program):
    """Six long visits, each as its reading and its views."""
    readings = [at_the_desk(program, seed) for seed in range(6)]
    return [
        (reading, list(islice(play(reading, seed, coin), 280)))
        for seed, reading in enumerate(readings)
    ]


@pytest.fixture(scope="module")
def views(games):
    return [view for _, views in games for view in views]


def test_it_has_no_warning():
    result = CliRunner().invoke(app, ["check", "--strict", str(FOLDER)])
    assert result.exit_code == 0, result.output


def test_it_is_a_whole_game(program):
    reading = at_the_desk(program)
    chronicle = reading.chronicle()
    assert len(reading.view.meters) == 4
    assert reading.view.decks["lobby"].size >= 90
    assert len(chronicle.objectives) == 10
    assert len({(each.image, each.blink) for each in chronicle.characters}) == 8
    assert all(each.image and each.blink for each in chronicle.characters)
    assert len({each.card for each in chronicle.deaths}) == 8
    assert all(each.name and each.image and each.description for each in chronicle.deaths)


def test_random_reigns_are_balanced(views):
    endings = [view.just_ended for view in views if view.just_ended]
    assert 12 <= mean(ending.length for ending in endings) <= 25
    causes = Counter(ending.death.card for ending in endings)
    assert len(causes) == 8
    assert max(causes.values()) <= len(endings) / 3


def test_it_takes_thought_to_win(program):
    assert win_rate(program, lambda *_: 0, range(10)) == 0
    assert win_rate(program, lambda *_: 1, range(10)) == 0
    assert win_rate(program, coin, range(30)) <= 0.15
    assert win_rate(program, Careful(program), range(30)) >= 0.65


def test_every_card_has_a_name_of_its_own(program):
    reading = at_the_desk(program)
    names = [reading.card(card).name for card in reading.collection()[0].cards]
    assert len(set(names)) == len(names)
    assert all(name[0].isupper() for name in names)


def test_every_card_comes_up_and_every_objective_is_achieved(program, games, views):
    views = [*views, *islice(play(at_the_desk(program), 0, Careful(program)), 280)]
    deck = {card.id for card in program.cards.values() if card.deck}
    assert deck - {view.reign.card for view in views if view.reign} == set()
    assert {name for view in views for name in view.achieved} == set(program.objectives)
    assert not any(reading.diagnostics for reading, _ in games)


def test_a_card_is_short_and_only_the_last_has_two_answers_alike(views):
    for view in (view for view in views if view.reign):
        left, right = view.choices
        assert view.reign.speaker
        assert len(" ".join(paragraphs(view.reign.blocks))) <= LONGEST_CARD
        assert max(len(left), len(right)) <= LONGEST_ANSWER
        assert (left == right) == view.reign.is_last


def test_ten_minutes_bring_few_repeats(games):
    for _, views in games:
        cards = [view.reign.card for view in views if view.reign][:80]
        assert len(set(cards)) >= 65


def test_the_holiday_leads_to_the_finale(program):
    reading = at_the_desk(program)
    views = islice(play(reading, 0, Careful(program)), 280)
    finale = next(view for view in views if "“Enjoy your stay”" in view.choices)
    assert "holiday" in finale.achieved
    assert "It took ninety-nine years and" in " ".join(paragraphs(finale.blocks))
    assert "assets/finale.webp" in [block.source for block in reading.apply(Choose(0)).blocks]
    assert reading.apply(Choose("Tiptoe away")).waiting == "end"


@pytest.mark.parametrize(
    ("code", "speaker"), [("WHALE-1", "chef"), ("WHALE-2", "marjorie"), ("WHALE-3", "dot")]
)
def test_a_code_brings_a_caller_once_for_each_manager(program, code, speaker):
    reading = at_the_desk(program)
    before = reading.view
    assert reading.apply(Input("scan", code)).reign.speaker.id == speaker
    after = reading.apply(Choose(1))
    assert after.reign.card == before.reign.card
    assert after.meters != before.meters
    assert reading.apply(Input("scan", code)).result == "no_match"

    next(view for view in play(reading, 0, coin) if view.reign and view.reign.number == 2)
    assert reading.apply(Input("scan", code)).reign.speaker.id == speaker
