"""Seeded, so that a failure can be run again."""

from hypothesis import given, settings
from hypothesis import strategies as st

from kiosk.engine import commands
from kiosk.rea import limits
from tests.rigs.stories import damaged_stories, scraps, stories
from tests.rigs.visitor import Visitor

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def some_command(visitor, draw):
    cards = st.sampled_from(["a", "b", "c", "w", "key"])
    options = [
        st.builds(commands.Input, st.sampled_from(["scan", "shake"]), st.sampled_from(["a", "b"])),
        st.builds(commands.PlayFromBag, st.sampled_from(visitor.bag or ["a"])),
        st.builds(commands.Look, cards),
        st.builds(commands.Follow, st.just(0), st.none() | cards),
        st.sampled_from(
            [
                commands.Undo(),
                commands.Advance(40),
                commands.Locate(1, 1),
                commands.Locate(2, 2),
                commands.Answer("2"),
            ]
        ),
    ]
    if visitor.choices:
        options += [st.builds(commands.Choose, st.integers(0, len(visitor.choices) - 1))] * 4
    if hand := visitor.hand:
        options += [
            st.permutations(hand.cards).map(lambda c: commands.Pick(tuple(c[: hand.most])))
        ] * 4
    return draw(options[draw(st.integers(0, len(options) - 1))])


def wander(story, data, steps):
    """The visitor itself checks that a save and a restore at each step change no view."""
    budget, limits.INSTRUCTIONS_PER_STEP = limits.INSTRUCTIONS_PER_STEP, 3_000
    try:
        visitor = Visitor(story, data.draw(st.integers(0, 99)))
        for _ in range(steps):
            step, command = visitor.step, some_command(visitor, data.draw)
            said = isinstance(command, commands.Input) and visitor.reading.explain(command)
            if visitor.send(command) != "ok":
                assert (visitor.step, visitor.blocks) == (step, ())
            assert not said or visitor.result == ("ok" if said.took_effect else said.outcome)
            yield visitor
    finally:
        limits.INSTRUCTIONS_PER_STEP = budget


@seeded
@given(st.text() | scraps | damaged_stories(), st.data())
def test_any_text_parses_and_plays(text, data):
    for visitor in wander(text, data, 4):
        lines = len(text.split("\n"))
        assert all(1 <= r.line <= lines and r.column >= 1 for r in visitor.program.diagnostics)


@seeded
@given(stories(), st.data())
def test_saving_and_restoring_at_every_step_changes_no_view(story, data):
    for visitor in wander(story, data, 12):
        assert not set(visitor.words) & set("{}[]*")
        assert 0 <= visitor.decks["d"].remaining <= visitor.decks["d"].size
