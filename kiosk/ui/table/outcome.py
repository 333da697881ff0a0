"""The end of a game: through the Door, or why not, and where to go from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from kiosk.engine.view import GameView
from kiosk.ui.style.kit import Kit
from kiosk.ui.table.look import Look
from kiosk.ui.table.outcome_plate import outcome_plate
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.leaf import Leaf, title_font
from kiosk.ui.widgets.text import headline, label
from kiosk.worlds.view import TableView


@dataclass(frozen=True)
class _Verdict:
    title: str
    cause: str
    tally: str
    tip: str = ""


def outcome_page(
    kit: Kit,
    room: Size,
    look: Look,
    game: GameView,
    carry_on: Action,
    *,
    again: Action | None,
    finish: Action,
) -> Box:
    """`carry_on` leads where the game's `then` says. `again` is for a game that was selected."""
    ways = _ways(kit, game, carry_on, again, finish)
    picture = partial(outcome_plate, kit, look, won=_is_won(game))
    words = partial(_words, kit, _verdict(kit, game))
    return Leaf(kit, room, picture, words, partial(_buttons, kit, ways), is_ornament=True)


def outcome_words(kit: Kit, game: GameView) -> str:
    verdict = _verdict(kit, game)
    return "\n".join(filter(None, (verdict.title, verdict.cause, verdict.tally, verdict.tip)))


def _is_won(game: GameView) -> bool:
    return bool(game.table.result and game.table.result.won)


def _verdict(kit: Kit, game: GameView) -> _Verdict:
    table = game.table
    if not table.result or table.result.won:
        cause = kit.say("You have left {world} behind you, safe and sound.")
        tally = kit.count("It took you {n} turn", "It took you {n} turns", table.turn)
        return _Verdict(kit.say("Through the Door!"), cause.format(world=game.world.name), tally)
    cause, tip = {
        "health": (
            kit.say("Your health ran out."),
            kit.say("Next time, start with the hazards that hurt you every turn."),
        ),
        "no_player_cards": _no_draw(kit, table),
        "exhausted": (kit.say("Every pile was empty, and nothing was left to play."), ""),
        "no_way_out": (kit.say("No card was left that could lead to the Door."), ""),
    }[table.result.cause]
    tally = kit.say("You reached turn {turn}, in act {act} of {acts}")
    tally = tally.format(turn=table.turn, act=table.act, acts=table.acts)
    return _Verdict(kit.say("Not this time"), cause, tally, tip)


def _no_draw(kit: Kit, table: TableView) -> tuple[str, str]:
    if not (table.player_deck or table.discards):
        return kit.say("You had no cards left to draw."), ""
    return (
        kit.say("Your hand was too full to draw a card."),
        kit.say("Next time, clear or discard hazards before they fill your hand."),
    )


def _ways(
    kit: Kit, game: GameView, carry_on: Action, again: Action | None, finish: Action
) -> list[tuple[str, Action]]:
    """The likeliest first."""
    replay = kit.say("Play again")
    if game.then == "story":
        return [(kit.say("Back to the story"), carry_on)]
    if game.then == "again":
        return [(replay, carry_on), (kit.say("Finish"), finish)]
    ways = [(kit.say("Another world"), carry_on)]
    if again:
        ways.insert(1 if _is_won(game) else 0, (replay, again))
    return ways


def _buttons(kit: Kit, ways: Sequence[tuple[str, Action]], width: float) -> list[Box]:
    first, *others = ways
    main = PushButton(kit, *first, weight="main", width=width)
    main.rank = FIRST
    return [main, *(PushButton(kit, *way, width=width) for way in others)]


def _words(kit: Kit, verdict: _Verdict, width: float) -> list[Box]:
    theme, metrics = kit.theme, kit.metrics
    lines = (
        (verdict.cause, Font(metrics.label if metrics.cramped else metrics.body), theme.ink),
        (verdict.tally, Font(metrics.label, "sans"), theme.quiet),
        (verdict.tip, Font(metrics.label, italic=True), theme.ink),
    )
    return [
        headline(kit, verdict.title, title_font(kit), theme.accent, width, align="center"),
        *(label(kit, *line, width, align="center") for line in lines if line[0]),
    ]
