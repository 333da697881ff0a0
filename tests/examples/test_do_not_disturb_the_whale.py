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


@pytest.fixture(scope="module")
def program():
    return load_story(FOLDER).program


def at_the_desk(program, seed=0):
    reading = Reading.start(program, seed, datetime(2026, 7, 4, 11, tzinfo=UTC))
    reading.apply(Choose("Take the job"))
    return reading


def toss_coins(reading, seed):
    """Gives each view of a game that is answered at random, and never given up."""
    chance = random.Random(seed)
    while True:
        view = reading.view
        yield view
        if view.reign:
            reading.apply(Choose(chance.randrange(2)))
        else:
            reading.apply(Choose("Stay on as manager" if "Tiptoe away" in view.choices else 0))


@pytest.fixture(scope="module")
def games(program):
    """Six long visits, each as its reading and its views."""
    readings = [at_the_desk(program, seed) for seed in range(6)]
    return [
        (reading, list(islice(toss_coins(reading, seed), 280)))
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


def test_every_card_comes_up_and_every_objective_is_achieved(program, games, views):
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
    views = islice(toss_coins(reading, 0), 280)
    finale = next(view for view in views if "“Enjoy your stay”" in view.choices)
    assert "holiday" in finale.achieved
    assert "managers, all of them you" in " ".join(paragraphs(finale.blocks))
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

    next(view for view in toss_coins(reading, 0) if view.reign and view.reign.number == 2)
    assert reading.apply(Input("scan", code)).reign.speaker.id == speaker
