"""How to play: the game in a few pictures, then what this world adds to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from kivy.graphics import Color

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, column, flow
from kiosk.ui.toolkit.widgets.drawings import around
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import TitledPanel
from kiosk.ui.toolkit.widgets.text import Piece, Text, eyebrow
from kiosk.ui.worlds.art.theme import description_of
from kiosk.worlds.keywords import CONCEALED, COST_MODIFIERS, PERSISTENT, meaning
from kiosk.worlds.model import World
from kiosk.worlds.reachable_cards import keywords_in

Figure = Literal["play", "clear", "hurt", "full", "turn", "door"]
_Part = Callable[[Style, float, float], None]
"""Draws about this middle, in units of this size."""

MIDDLE = 7


def draw_figure(style: Style, figure: Figure, width: float) -> Box:
    unit = width / 24
    box, (cause, effect) = Box(width, 2 * MIDDLE * unit), _FIGURES[figure]
    with box.canvas:
        cause(style, 4.5 * unit, unit)
        draw_icon("next", style.theme.quiet, 12 * unit, MIDDLE * unit, 4.5 * unit)
        effect(style, 19.5 * unit, unit)
    return box


def _card(icon: str, style: Style, x: float, unit: float) -> None:
    shapes.panel(style.theme.paper, _face(x, unit), unit)
    draw_icon(icon, style.theme.paper_accent, x, MIDDLE * unit, 6 * unit)


def _hazard(icon: str | None, filled: int | None, style: Style, x: float, unit: float) -> None:
    """Draws a hazard, with so many degrees of its ring `filled` if it has one."""
    theme, middle = style.theme, (x, MIDDLE * unit)
    shapes.panel(theme.raised, _face(x, unit), unit)
    shapes.panel(theme.accent, _face(x, unit), unit, outline=style.metrics.hairline)
    if filled is not None:
        for colour, degrees in ((theme.line, 360), (theme.accent, filled)):
            Color(*colour)
            for start in range(0, degrees, 15):
                ends = (around(*middle, 2.9 * unit, turn) for turn in (start, start + 15))
                shapes.stroke(next(ends), next(ends), 0.9 * unit)
    if icon:
        draw_icon(icon, theme.accent, *middle, (6.5 if filled is None else 3.6) * unit)


def _sign(icon: str, style: Style, x: float, unit: float) -> None:
    draw_icon(icon, style.theme.accent, x, MIDDLE * unit, 8 * unit)


def _face(x: float, unit: float) -> shapes.Rect:
    return x - 4.5 * unit, (MIDDLE - 6.3) * unit, 9 * unit, 12.6 * unit


_FIGURES: dict[Figure, tuple[_Part, _Part]] = {
    "play": (partial(_card, "spark"), partial(_hazard, None, 135)),
    "clear": (partial(_hazard, None, 360), partial(_sign, "tick")),
    "hurt": (partial(_hazard, "alert", 0), partial(_sign, "heart")),
    "full": (partial(_hazard, "alert", None), partial(_sign, "cards")),
    "turn": (partial(_sign, "again"), partial(_card, "bolt")),
    "door": (partial(_hazard, "walker", None), partial(_hazard, "door", None)),
}


@dataclass(frozen=True)
class _Point:
    title: str
    detail: str
    figure: Figure | None = None


class HelpSheet(TitledPanel):
    """The rules of the game. `words` is all of it, for reading aloud."""

    def __init__(self, style: Style, size: Size, world: World) -> None:
        self._style = style
        sections = {
            "": _basics(style),
            style.tr("In this world"): list(_mechanics(style, world)),
            style.tr("Keywords"): list(_keywords(style, keywords_in(world))),
        }
        self._sections = {title: points for title, points in sections.items() if points}
        super().__init__(style, size, style.tr("How to play"), self._body)

    @property
    def words(self) -> str:
        said = [self._style.tr("How to play")]
        for title, points in self._sections.items():
            said += [title, *(words for each in points for words in (each.title, each.detail))]
        return "\n".join(filter(None, said))

    def _body(self, room: Size) -> Box:
        style, metrics, gap = self._style, self._style.metrics, self._style.metrics.gap
        width = room[0] + gap - 2 * metrics.margin
        across = 2 if width > 38 * metrics.label else 1
        share = (width + 2 * gap) // across - 2 * gap
        parts: list[Box] = []
        for title, points in self._sections.items():
            if title:
                parts += _rows(
                    [column([Box(0, gap / 2), eyebrow(style, title, width)], 0)], width, 0
                )
            parts += _rows([_point(style, each, share) for each in points], width, 2 * gap)
        content = column(parts, gap * 1.25, pad=gap)
        return Scroller(style, content, room[0], min(room[1], content.height), style.theme.page)


def _basics(style: Style) -> list[_Point]:
    return [
        _Point(
            style.tr("Play cards on hazards"),
            style.tr("Drag a card onto a hazard, or tap one and then the other. Its ring fills."),
            "play",
        ),
        _Point(
            style.tr("Fill the ring in one turn"),
            style.tr("A full ring clears the hazard. When the turn ends, the rings empty."),
            "clear",
        ),
        _Point(
            style.tr("Mind your health"),
            style.tr(
                "Hazards stay, and many hurt you each turn. Some can be discarded, at a price."
            ),
            "hurt",
        ),
        _Point(
            style.tr("Keep room in your hand"),
            style.tr("Hazards share its 6 places with your cards. If they take all 6, you lose."),
            "full",
        ),
        _Point(
            style.tr("End the turn"),
            style.tr("You get new cards and 1 energy. Energy that you do not spend is kept."),
            "turn",
        ),
        _Point(
            style.tr("Find the Door"),
            style.tr("In act 3, discard The Walker to bring the Door. Clear the Door to win."),
            "door",
        ),
    ]


def _mechanics(style: Style, world: World) -> Iterator[_Point]:
    yield from (_Point(*each) for each in description_of(world).mechanics if any(each))
    if world.passive and world.passive.kind != "None":
        yield _Point(style.tr("At the end of each turn"), world.passive.words(world))


def _keywords(style: Style, names: Sequence[str]) -> Iterator[_Point]:
    if CONCEALED in names:
        yield _Point(CONCEALED, style.tr("Hidden while its number is above your Light."))
    stays = style.tr("It stays until a card removes it.")
    fades = style.tr("When it is put on a card, it fades by 1 each turn.")
    for name in (name for name in names if name in COST_MODIFIERS):
        yield _Point(
            style.rules_words(name),
            f"{style.rules_words(meaning(name))}\n{stays if name in PERSISTENT else fades}",
        )
    if tags := [name for name in names if name not in (CONCEALED, *COST_MODIFIERS)]:
        yield _Point(", ".join(tags), style.tr("Some cards work better with these."))


def _point(style: Style, point: _Point, width: float) -> Box:
    """Draws one rule, with its figure beside it, or above it where room is short."""
    theme, metrics = style.theme, style.metrics
    figure = draw_figure(style, point.figure, metrics.px(170)) if point.figure else None
    taken = figure.width + 1.5 * metrics.gap if figure else 0
    is_beside = width - taken > 12 * metrics.label
    room = width - taken if is_beside else width
    pieces = (
        Piece(point.title, Font(metrics.text(28), bold=True), theme.ink),
        Piece(point.detail, Font(metrics.label), theme.ink),
    )
    texts = [Text(style, [piece], room) for piece in pieces if piece.text]
    words = column(texts, 0)
    if not figure:
        return words
    if not is_beside:
        return column([figure, words], metrics.gap / 2, centred=True)
    box, rtl = Box(width, max(figure.height, words.height)), texts[0].rtl
    box.put(figure, width - figure.width if rtl else 0)
    box.put(words, 0 if rtl else taken)
    return box


def _rows(points: Sequence[Box], width: float, gap: float) -> list[Box]:
    rows = flow(points, width, gap)
    for line in rows:
        shift, line.width = width - line.width if line.mirrored else 0, width
        for point in line.children:
            point.pos = point.x + shift, line.height - point.height
    return rows
