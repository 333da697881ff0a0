"""The Chronicle: all that a visitor's reigns have come to, beside the day's longest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

from kiosk.engine.view import Chronicle, Death, Speaker
from kiosk.site.leaderboard import PLACES, Rank
from kiosk.ui.swipe.death import cause_words, death_title
from kiosk.ui.swipe.descriptions import length_words
from kiosk.ui.swipe.objectives import objective_line
from kiosk.ui.swipe.portrait import character_picture, death_picture
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, Tappable, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import Dialog, TitledPanel, gauge_heading, tally_words
from kiosk.ui.toolkit.widgets.text import headline, label


@dataclass(frozen=True)
class _Section:
    title: str
    found: Sequence[str]
    total: int
    parts: Callable[[float], list[Box]]


class ChronicleSheet(TitledPanel):
    """The Chronicle's sheet. `words` is all of it, for reading aloud."""

    def __init__(
        self,
        style: Style,
        size: Size,
        chronicle: Chronicle,
        today: Sequence[Rank],
        open_death: Callable[[Death], object],
    ) -> None:
        self._style, self._chronicle, self._open_death = style, chronicle, open_death
        played = (each for each in chronicle.longest if each.length)
        own = [(length_words(style, each.length, each.unit), False) for each in played]
        days = [(length_words(style, each.length, each.unit), each.is_own) for each in today]
        self._rankings = {style.tr("Your longest"): own, style.tr("Longest today"): days}
        super().__init__(style, size, style.tr("Chronicle"), self._body)

    @property
    def words(self) -> str:
        style, chronicle = self._style, self._chronicle
        said = [style.tr("Chronicle")]
        for title, lengths in self._rankings.items():
            said += [title, *(length for length, _ in lengths)] if lengths else []
        said += [
            style.tr("Cards found"),
            tally_words(style, chronicle.cards_found, chronicle.cards_total),
        ]
        for each in self._sections():
            said += [each.title, tally_words(style, len(each.found), each.total), *each.found]
        return "\n".join(said)

    def _sections(self) -> list[_Section]:
        style, chronicle = self._style, self._chronicle
        objectives, deaths = chronicle.objectives, chronicle.deaths
        characters = chronicle.characters
        achieved = [each.name for each in objectives if each.achieved]
        seen = [_name_of(style, each) for each in deaths if each.seen]
        met = [each.name for each in characters if each.met]
        sections = [
            _Section(style.tr("Endings"), seen, len(deaths), self._deaths),
            _Section(style.tr("Characters"), met, len(characters), self._characters),
            _Section(style.tr("Objectives"), achieved, len(objectives), self._objectives),
        ]
        return [each for each in sections if each.total]

    def _body(self, room: Size) -> Box:
        style, metrics, chronicle = self._style, self._style.metrics, self._chronicle
        width = room[0] + metrics.gap - 2 * metrics.margin
        half = self._share(width, 9 * metrics.label, most=2)
        rankings = [
            _ranking(style, title, lengths, half) for title, lengths in self._rankings.items()
        ]
        parts = flow(rankings, width, metrics.gap)
        if total := chronicle.cards_total:
            found = chronicle.cards_found
            parts.append(gauge_heading(style, style.tr("Cards found"), found, total, width))
        for each in self._sections():
            parts.append(gauge_heading(style, each.title, len(each.found), each.total, width))
            parts += each.parts(width)
        content = column(parts, metrics.gap, pad=metrics.gap)
        return Scroller(style, content, room[0], min(room[1], content.height), style.theme.page)

    def _objectives(self, width: float) -> list[Box]:
        style, size = self._style, self._style.metrics.label
        share = self._share(width, 18 * size, most=2)
        achieved_first = sorted(self._chronicle.objectives, key=lambda each: not each.achieved)
        return self._rows(
            [objective_line(style, each, share, size) for each in achieved_first], width
        )

    def _deaths(self, width: float) -> list[Box]:
        deaths = self._chronicle.deaths
        share = self._tile_width(width, len(deaths))
        return self._rows([self._death(each, share) for each in deaths], width)

    def _characters(self, width: float) -> list[Box]:
        characters = self._chronicle.characters
        share = self._tile_width(width, len(characters))
        return self._rows([self._character(each, share) for each in characters], width)

    def _death(self, death: Death, width: float) -> Box:
        style = self._style
        name = _name_of(style, death) if death.seen else death.meter_name
        open_death = partial(self._open_death, death) if death.seen else None
        return ChronicleTile(
            style, partial(death_picture, style, death), name, width, open_death, found=death.seen
        )

    def _character(self, character: Speaker, width: float) -> Box:
        style, met = self._style, character.met
        picture = partial(character_picture, style, character)
        return ChronicleTile(style, picture, character.name if met else "?", width, None, found=met)

    def _tile_width(self, width: float, count: int) -> int:
        """The width of a tile that makes the rows about as long as each other."""
        metrics = self._style.metrics
        least = max(metrics.touch, min(5.5 * metrics.caption, width / 2 - metrics.gap))
        rows = ceil(count / max(1, (width + metrics.gap) // (least + metrics.gap)))
        return self._share(width, least, most=max(4, ceil(count / rows)))

    def _share(self, width: float, least: float, *, most: int) -> int:
        gap = self._style.metrics.gap
        across = min(most, max(1, (width + gap) // (least + gap)))
        return int((width + gap) / across - gap)

    def _rows(self, cells: Sequence[Box], width: float) -> list[Box]:
        rows = flow(cells, width, self._style.metrics.gap)
        for line in rows:
            for cell in line.children:
                cell.y = line.height - cell.height
        return rows


class ChronicleTile(Tappable):
    """A picture over its name."""

    def __init__(
        self,
        style: Style,
        picture: Callable[[float], Box],
        name: str,
        width: float,
        action: Action | None,
        *,
        found: bool,
    ) -> None:
        theme, metrics = style.theme, style.metrics
        font, ink = Font(metrics.caption, "sans"), theme.ink if found else theme.quiet
        caption = label(style, name, font, ink, width, align="center")
        content = column(
            [picture(min(width, metrics.px(220))), caption], metrics.gap / 2, centred=True
        )
        super().__init__(width, content.height, action)
        self.text = name
        self.put(content)


class DeathSheet(Dialog):
    """A death, seen again."""

    def __init__(self, style: Style, size: Size, death: Death) -> None:
        super().__init__(style, size)
        theme, metrics, inner = style.theme, style.metrics, self.inner
        title, cause = death_title(style, death), cause_words(style, death)
        epitaph = death.description
        self.words = "\n".join([title, cause, epitaph or ""])
        font = Font(metrics.text(38), bold=True)
        parts: list[Box] = [
            death_picture(style, death, min(inner, self.height * 0.36)),
            headline(style, title, font, theme.accent, inner, align="center"),
            label(style, cause, Font(metrics.label, "sans"), theme.quiet, inner, align="center"),
        ]
        if epitaph:
            font = Font(metrics.text(30), italic=True)
            parts.append(label(style, epitaph, font, theme.ink, inner, align="center"))
        content = column([Box(inner, 0), *parts], metrics.gap / 2, centred=True)
        self.hold([content], [PushButton(style, style.tr("Close"), self.close)])


def _name_of(style: Style, death: Death) -> str:
    return death.name or cause_words(style, death)


def _ranking(style: Style, title: str, lengths: Sequence[tuple[str, bool]], width: float) -> Box:
    """Four places, of which the visitor's own among the day's are marked."""
    theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
    inner, size = width - 2 * gap, metrics.label
    lines: list[Box] = [label(style, title, Font(size, bold=True), theme.accent, inner)]
    vacant = [("–", False)] * (PLACES - len(lengths))
    for rank, (length, is_own) in enumerate([*lengths, *vacant], 1):
        number = _rank(style, rank)
        words = style.tr("{length} (you)").format(length=length) if is_own else length
        font, ink = Font(size, "sans", bold=is_own), theme.accent if is_own else theme.ink
        lines.append(row([number, label(style, words, font, ink, inner - number.width - gap)], gap))
    content = column(lines, gap / 3)
    table = Box(width, content.height + 2 * gap)
    with table.canvas:
        shapes.panel(theme.raised, table.rect, metrics.radius)
    table.put_leading(content, gap)
    return table


def _rank(style: Style, rank: int) -> Box:
    """Draws a rank in a disc, so that it is not read as a digit of the length beside it."""
    size = style.metrics.label
    disc = Box(size * 1.2, size * 1.2)
    with disc.canvas:
        shapes.panel(style.theme.page, disc.rect, size)
    disc.put(label(style, str(rank), Font(round(size * 0.75), "sans"), style.theme.quiet, size))
    return disc
