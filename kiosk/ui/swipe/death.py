"""The end of a reign: how it came, and how long the reign was."""

from functools import partial

from kiosk.engine.court import Death, Ending
from kiosk.station.podium import Podium
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import Colour
from kiosk.ui.swipe.lengths import length_words
from kiosk.ui.swipe.plate import death_plate
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size, row
from kiosk.ui.widgets.buttons import Icon, PushButton
from kiosk.ui.widgets.leaf import Leaf, title_font
from kiosk.ui.widgets.text import headline, label


def death_page(
    kit: Kit, room: Size, ended: Ending, carry_on: Action, *, podium: Podium, open_chronicle: Action
) -> Box:
    def buttons(width: float) -> list[Box]:
        onwards = PushButton(kit, kit.say("Continue"), carry_on, weight="main", width=width)
        onwards.rank = FIRST
        chronicle = PushButton(kit, kit.say("Chronicle"), open_chronicle, icon="crown", width=width)
        return [onwards, chronicle]

    words = partial(_words, kit, ended, _record(kit, ended, podium))
    return Leaf(kit, room, partial(death_plate, kit, ended.death), words, buttons)


def death_words(kit: Kit, ended: Ending, podium: Podium) -> str:
    said = (
        death_title(kit, ended.death),
        ended.death.description if ended.death else None,
        _cause(kit, ended),
        _lasted(kit, ended),
        _record(kit, ended, podium),
    )
    return "\n".join(filter(None, said))


def death_title(kit: Kit, death: Death | None) -> str:
    return (death and death.name) or kit.say("Your time is over")


def cause_words(kit: Kit, death: Death) -> str:
    cause = kit.say("{meter}: too high") if death.side == "high" else kit.say("{meter}: too low")
    return cause.format(meter=death.meter_name)


def _words(kit: Kit, ended: Ending, record: str, width: float) -> list[Box]:
    theme, metrics, death = kit.theme, kit.metrics, ended.death
    title = headline(
        kit, death_title(kit, death), title_font(kit), theme.accent, width, align="center"
    )
    epitaph: list[Box] = []
    if death and death.description:
        font = Font(metrics.label if metrics.cramped else metrics.text(30), italic=True)
        epitaph.append(label(kit, death.description, font, theme.ink, width, align="center"))
    icon = "cards" if death is None else "up" if death.side == "high" else "down"
    font = Font(metrics.text(28 if metrics.cramped else 36), bold=True)
    facts = [
        _ribbon(kit, icon, _cause(kit, ended), width, theme.raised, theme.ink),
        headline(kit, _lasted(kit, ended), font, theme.ink, width, align="center"),
    ]
    if record:
        facts.append(_ribbon(kit, "crown", record, width, theme.paper, theme.paper_ink))
    # Where the page may scroll, the epitaph must not push the facts out of sight.
    return [title, *facts, *epitaph] if metrics.cramped else [title, *epitaph, *facts]


def _cause(kit: Kit, ended: Ending) -> str:
    return cause_words(kit, ended.death) if ended.death else kit.say("The cards ran out")


def _lasted(kit: Kit, ended: Ending) -> str:
    return kit.say("You lasted {length}").format(length=length_words(kit, ended.length, ended.unit))


def _record(kit: Kit, ended: Ending, podium: Podium) -> str:
    words = {"today": kit.say("The longest here today!"), "own": kit.say("Your longest yet!")}
    return words.get(podium.record_set_by(ended) or "", "")


def _ribbon(kit: Kit, icon: str, text: str, width: float, ground: Colour, ink: Colour) -> Box:
    metrics, gap = kit.metrics, kit.metrics.gap
    mark, font = Icon(icon, ink, metrics.label), Font(metrics.label, "sans")
    content = row([mark, label(kit, text, font, ink, width - mark.width - 3 * gap)], gap / 2)
    ribbon = Box(content.width + 2 * gap, content.height + gap)
    with ribbon.canvas:
        shapes.panel(ground, ribbon.rect, metrics.radius / 2)
    ribbon.put(content)
    return ribbon
