"""A group's code, its people and its votes, drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from kiosk.ui.base.gauge import GaugeBar
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, column, flow, row
from kiosk.ui.toolkit.widgets.text import label

MOST_AVATARS = 8


@dataclass(frozen=True)
class Person:
    name: str
    is_me: bool = False
    role: str = ""


def code_tiles(style: Style, code: str, length: int, width: float, *, refused: bool = False) -> Box:
    """A tile for each digit, to be read across a room. The next empty one is lit."""
    theme, metrics = style.theme, style.metrics
    side = min((width - (length - 1) * metrics.gap) / length, metrics.px(140))
    font = Font(round(side * 0.9), "sans", bold=True)
    tiles = [Box(side, side * 1.3) for _ in range(length)]
    for place, tile in enumerate(tiles):
        is_filled = place < len(code)
        is_lit = is_filled and not refused
        with tile.canvas:
            shapes.panel(theme.paper if is_lit else theme.table, tile.rect, metrics.radius)
            edge = theme.accent if is_lit or place == len(code) else theme.line
            shapes.panel(edge, tile.rect, metrics.radius, outline=2 * metrics.hairline)
        if is_filled:
            ink = theme.paper_ink if is_lit else theme.quiet
            tile.put(label(style, code[place], font, ink, side, most_lines=1))
    return row(tiles, metrics.gap, fixed=True)


def avatar_rows(style: Style, people: Sequence[Person], width: float) -> Box:
    """Each person over their name. In a crowd, the last avatar stands for all the rest."""
    shown = people if len(people) <= MOST_AVATARS else people[: MOST_AVATARS - 1]
    figures = [_named(style, person, width) for person in shown]
    if rest := len(people) - len(shown):
        figures.append(_named(style, Person(f"+{rest}"), width))
    gap = style.metrics.gap
    return column(flow(figures, width, style.metrics.label), gap, centred=True)


def sender_line(style: Style, name: str, width: float) -> Box:
    """An avatar beside a name, so that the name is not taken for a heading."""
    avatar, gap = _disc(style, "person", style.metrics.px(56), lit=False), style.metrics.px(14)
    font = Font(style.metrics.label, "sans", bold=True)
    return row([avatar, label(style, name, font, style.theme.ink, width - avatar.width - gap)], gap)


def trouble_note(style: Style, words: str, font: Font, width: float) -> Box:
    """What went wrong, on paper, so that it stands out from the words that it replaces."""
    theme, pad = style.theme, style.metrics.gap
    said = label(style, words, font, theme.paper_ink, width - 2 * pad, align="center")
    paper = Box(width, said.height + 2 * pad)
    with paper.canvas:
        shapes.panel(theme.paper, paper.rect, style.metrics.radius)
    paper.put(said)
    return paper


def ready_marks(style: Style, done: int, total: int, width: float) -> Box:
    """A tick for each reader who is ready, and an empty seat for each who is not."""
    gap = style.metrics.gap / 2
    if total > MOST_AVATARS:
        return GaugeBar(style, (width, style.metrics.px(14)), done / total)
    side = min(style.metrics.px(72), (width + gap) / max(total, 1) - gap)
    icons = ["tick"] * done + ["person"] * (total - done)
    return row([_disc(style, icon, side, lit=icon == "tick") for icon in icons], gap)


def _named(style: Style, person: Person, width: float) -> Box:
    theme, metrics = style.theme, style.metrics
    room = min(width, 9 * metrics.label)
    font = Font(metrics.label, "sans", bold=person.is_me)
    parts = [
        _disc(style, "person", metrics.px(88), lit=person.is_me),
        label(style, person.name, font, theme.ink, room, align="center", most_lines=2),
    ]
    if person.role:
        font = Font(metrics.label, italic=True)
        parts.append(label(style, person.role, font, theme.accent, room, align="center"))
    return column(parts, metrics.px(6), centred=True)


def _disc(style: Style, icon: str, side: float, *, lit: bool) -> Box:
    theme, disc = style.theme, Box(side, side)
    with disc.canvas:
        shapes.panel(theme.accent if lit else theme.raised, disc.rect, side)
        if not lit:
            shapes.panel(theme.line, disc.rect, side, outline=style.metrics.hairline)
        draw_icon(icon, theme.on_accent if lit else theme.quiet, side / 2, side / 2, side * 0.56)
    return disc


def person(style: Style, name: str, *, is_me: bool, role: str | None = None) -> Person:
    return Person(style.tr("You") if is_me else name, is_me, role or "")


def head_count(style: Style, readers: int) -> str:
    return style.count("{n} reader is here", "{n} readers are here", readers)


def code_title(style: Style) -> str:
    return style.tr("Your group's code")


def spelt(code: str) -> str:
    """Separates a code's digits, so that a voice says them one by one."""
    return ", ".join(code)


def away(style: Style) -> str:
    return style.tr("The other screens are out of reach. Waiting for them…")
