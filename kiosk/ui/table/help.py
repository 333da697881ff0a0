"""How to play: the game in a few pictures, then what this world adds to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kiosk.ui.style.kit import Kit
from kiosk.ui.table.blurb import blurb_of
from kiosk.ui.table.help_figures import Figure, draw_figure
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.album import Album
from kiosk.ui.widgets.box import Box, Size, column, flow
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.text import Piece, Text, eyebrow
from kiosk.worlds.keywords import CONCEALED, COST_MODIFIERS, PERSISTENT, meaning
from kiosk.worlds.model import World
from kiosk.worlds.reach import keywords_in


@dataclass(frozen=True)
class _Point:
    title: str
    detail: str
    figure: Figure | None = None


class HelpSheet(Album):
    """`words` is all of it, for reading aloud."""

    def __init__(self, kit: Kit, size: Size, world: World) -> None:
        self._kit = kit
        sections = {
            "": _basics(kit),
            kit.say("In this world"): list(_mechanics(kit, world)),
            kit.say("Keywords"): list(_keywords(kit, keywords_in(world))),
        }
        self._sections = {title: points for title, points in sections.items() if points}
        super().__init__(kit, size, kit.say("How to play"), self._body)

    @property
    def words(self) -> str:
        said = [self._kit.say("How to play")]
        for title, points in self._sections.items():
            said += [title, *(words for each in points for words in (each.title, each.detail))]
        return "\n".join(filter(None, said))

    def _body(self, room: Size) -> Box:
        kit, metrics, gap = self._kit, self._kit.metrics, self._kit.metrics.gap
        width = room[0] + gap - 2 * metrics.margin
        across = 2 if width > 38 * metrics.label else 1
        share = (width + 2 * gap) // across - 2 * gap
        parts: list[Box] = []
        rtl = eyebrow(kit, kit.say("How to play"), width).rtl
        for title, points in self._sections.items():
            if title:
                parts += _rows(
                    [column([Box(0, gap / 2), eyebrow(kit, title, width)], 0)], width, 0, rtl
                )
            parts += _rows([_point(kit, each, share) for each in points], width, 2 * gap, rtl)
        content = column(parts, gap * 1.25, pad=gap)
        return Scroller(kit, content, room[0], min(room[1], content.height), kit.theme.page)


def _basics(kit: Kit) -> list[_Point]:
    return [
        _Point(
            kit.say("Play cards on hazards"),
            kit.say("Tap one of your cards, then a hazard. Each card adds progress to its ring."),
            "play",
        ),
        _Point(
            kit.say("Fill the ring in one turn"),
            kit.say("A full ring clears the hazard. When the turn ends, the rings empty."),
            "clear",
        ),
        _Point(
            kit.say("Mind your health"),
            kit.say(
                "Hazards stay, and many hurt you each turn. Some can be discarded, at a price."
            ),
            "hurt",
        ),
        _Point(
            kit.say("End the turn"),
            kit.say("You get new cards and 1 energy. Energy that you do not spend is kept."),
            "turn",
        ),
        _Point(
            kit.say("Find the Door"),
            kit.say("In act 3, discard The Walker to bring the Door. Clear the Door to win."),
            "door",
        ),
    ]


def _mechanics(kit: Kit, world: World) -> Iterator[_Point]:
    yield from (_Point(*each) for each in blurb_of(world).mechanics if any(each))
    if world.passive and world.passive.kind != "None":
        yield _Point(kit.say("At the end of each turn"), world.passive.words(world))


def _keywords(kit: Kit, names: Sequence[str]) -> Iterator[_Point]:
    if CONCEALED in names:
        yield _Point(CONCEALED, kit.say("Hidden while its number is above your Light."))
    stays = kit.say("It stays until a card removes it.")
    fades = kit.say("When it is put on a card, it fades by 1 each turn.")
    for name in (name for name in names if name in COST_MODIFIERS):
        yield _Point(name, f"{meaning(name)}\n{stays if name in PERSISTENT else fades}")
    if tags := [name for name in names if name not in (CONCEALED, *COST_MODIFIERS)]:
        yield _Point(", ".join(tags), kit.say("Some cards work better with these."))


def _point(kit: Kit, point: _Point, width: float) -> Box:
    """Its figure stands beside it, or above it where the words need the whole width."""
    theme, metrics = kit.theme, kit.metrics
    figure = draw_figure(kit, point.figure, metrics.px(170)) if point.figure else None
    taken = figure.width + 1.5 * metrics.gap if figure else 0
    is_beside = width - taken > 12 * metrics.label
    room = width - taken if is_beside else width
    pieces = (
        Piece(point.title, Font(metrics.text(28), bold=True), theme.ink),
        Piece(point.detail, Font(metrics.label), theme.ink),
    )
    texts = [Text(kit, [piece], room) for piece in pieces if piece.text]
    words = column(texts, 0)
    if not figure:
        return words
    if not is_beside:
        return column([figure, words], metrics.gap / 2, centred=True)
    box, rtl = Box(width, max(figure.height, words.height)), texts[0].rtl
    box.put(figure, width - figure.width if rtl else 0)
    box.put(words, 0 if rtl else taken)
    return box


def _rows(points: Sequence[Box], width: float, gap: float, rtl: bool) -> list[Box]:
    rows = flow(points, width, gap)
    for line in rows:
        line.width = width
        for point in line.children:
            point.pos = width - point.right if rtl else point.x, line.height - point.height
    return rows
