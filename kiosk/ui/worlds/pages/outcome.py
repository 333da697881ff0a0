"""The end of a game: through the Door, or why not, and where to go from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from kiosk.engine.view import GameView
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE, Colour, faded, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.interstitial import InterstitialPage, title_font
from kiosk.ui.toolkit.widgets.text import headline, label
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.backdrop import world_picture
from kiosk.ui.worlds.art.inset import Inset
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.descriptions import harm_words
from kiosk.ui.worlds.board.hand_layout import Grid
from kiosk.worlds.turns import HAND_SIZE
from kiosk.worlds.view import BoardView


def _picture(style: Style, palette: WorldTheme, board: BoardView, side: float) -> Box:
    """The victory, or what lost the game: a full hand, or else the Door still shut."""
    panel = Box(side, side)
    if board.result and board.result.won:
        panel.put(_victory(style, palette, side))
        return Trimmed(style, panel)
    panel.put(world_picture(style, palette, (side, side), act=3))
    panel.put(drawing := Box(side, side))
    with drawing.canvas:
        shapes.fill(faded(style.theme.shade, 0.5), drawing.rect)
        shapes.fade(style.theme.shade, (0, 0, side, side * 0.4), "top")
        if not _is_full(board):
            _shut(style, side / 20)
    if _is_full(board):
        gap = side * 0.03
        grid = Grid(shapes.inset(panel.rect, 1.5 * gap), gap, 0, 1.5)
        for card, (x, y, *size) in zip(board.hand, grid.places(HAND_SIZE), strict=False):
            held = Trimmed(style, Inset(style, palette, card, (size[0], size[1])))
            held.pos = x, y
            panel.add_widget(held)
    return Trimmed(style, panel)


def _victory(style: Style, palette: WorldTheme, side: float) -> Box:
    picture = Box(side, side)

    def show(texture: Any) -> None:
        picture.canvas.clear()
        if texture:
            with picture.canvas:
                masks.tint(masks.cropped(texture, side, side), WHITE, picture.rect)

    if name := palette.asset("victory"):
        style.pictures.fetch(name, side, show)
    return picture


def _shut(style: Style, unit: float) -> None:
    """Draws the shut Door, with light round its edge."""
    theme, way = style.theme, (7.5 * unit, 5 * unit, 5 * unit, 9 * unit)
    shapes.shadow(faded(theme.accent, 0.45), way, 2.5 * unit)
    _arch(mix(theme.accent, WHITE, 0.5), way)
    _arch(theme.page, shapes.inset(way, max(1, unit / 7)))
    shapes.disc(theme.accent, (11.2 * unit, 8.6 * unit, unit / 2, unit / 2))


def _arch(colour: Colour, rect: Rect) -> None:
    left, bottom, width, height = map(round, rect)
    shapes.panel(colour, (left, bottom, width, height), width)
    shapes.fill(colour, (left, bottom, width, height // 2))


@dataclass(frozen=True)
class _Verdict:
    title: str
    cause: str
    tally: str
    tip: str = ""


def outcome_page(
    style: Style,
    room: Size,
    palette: WorldTheme,
    game: GameView,
    carry_on: Action,
    *,
    again: Action | None,
    finish: Action,
) -> Box:
    """Builds a game's last page. `again` is for a game whose world was selected."""
    ways = _exits(style, game, carry_on, again, finish)
    picture = partial(_picture, style, palette, game.table)
    words = partial(_words, style, _verdict(style, game))
    return InterstitialPage(
        style, room, picture, words, partial(_buttons, style, ways), is_ornament=True
    )


def outcome_words(style: Style, game: GameView) -> str:
    verdict = _verdict(style, game)
    return "\n".join(filter(None, (verdict.title, verdict.cause, verdict.tally, verdict.tip)))


def _is_won(game: GameView) -> bool:
    return bool(game.table.result and game.table.result.won)


def _verdict(style: Style, game: GameView) -> _Verdict:
    board = game.table
    if not board.result or board.result.won:
        cause = style.tr("You have left {world} behind you, safe and sound.")
        tally = style.count("It took you {n} turn", "It took you {n} turns", board.turn)
        return _Verdict(style.tr("Through the Door!"), cause.format(world=game.world.name), tally)
    cause, tip = {
        "health": (
            " ".join([*harm_words(style, game.world, board), style.tr("Your health ran out.")]),
            style.tr("Next time, start with the hazards that hurt you every turn."),
        ),
        "no_player_cards": _no_draw(style, board),
        "exhausted": (style.tr("Every pile was empty, and nothing was left to play."), ""),
        "no_way_out": (style.tr("No card was left that could lead to the Door."), ""),
    }[board.result.cause]
    tally = style.tr("You reached turn {turn}, in act {act} of {acts}")
    tally = tally.format(turn=board.turn, act=board.act, acts=board.acts)
    return _Verdict(style.tr("Not this time"), cause, tally, tip)


def _is_full(board: BoardView) -> bool:
    """Whether the game was lost for want of a place in the hand."""
    cause = board.result and board.result.cause
    return cause == "no_player_cards" and len(board.hand) >= HAND_SIZE


def _no_draw(style: Style, board: BoardView) -> tuple[str, str]:
    if not (board.player_deck or board.discards):
        return style.tr("You had no cards left to draw."), ""
    if all(card.kind == "world" for card in board.hand):
        cause = style.tr("Hazards took all {n} places in your hand, so you could draw no card.")
    else:
        cause = style.tr("Hazards and frozen cards took all {n} places, so you could draw no card.")
    tip = style.tr("Next time, clear or discard hazards before they fill your hand.")
    return cause.format(n=HAND_SIZE), tip


def _exits(
    style: Style, game: GameView, carry_on: Action, again: Action | None, finish: Action
) -> list[tuple[str, Action]]:
    """The ways on from a game, the likeliest first."""
    replay = style.tr("Play again")
    if game.then == "story":
        return [(style.tr("Back to the story"), carry_on)]
    if game.then == "again":
        return [(replay, carry_on), (style.tr("Finish"), finish)]
    ways = [(style.tr("Another world"), carry_on)]
    if again:
        ways.insert(1 if _is_won(game) else 0, (replay, again))
    return ways


def _buttons(style: Style, ways: Sequence[tuple[str, Action]], width: float) -> list[Box]:
    first, *others = ways
    main = PushButton(style, *first, weight="main", width=width)
    main.rank = FIRST
    return [main, *(PushButton(style, *way, width=width) for way in others)]


def _words(style: Style, verdict: _Verdict, width: float) -> list[Box]:
    theme, metrics = style.theme, style.metrics
    lines = (
        (verdict.cause, Font(metrics.label if metrics.cramped else metrics.body), theme.ink),
        (verdict.tally, Font(metrics.label, "sans"), theme.quiet),
        (verdict.tip, Font(metrics.label, italic=True), theme.ink),
    )
    return [
        headline(style, verdict.title, title_font(style), theme.accent, width, align="center"),
        *(label(style, *line, width, align="center") for line in lines if line[0]),
    ]
