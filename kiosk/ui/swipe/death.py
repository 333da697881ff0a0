"""The end of a reign: how it came, and how long the reign was."""

from functools import partial

from kiosk.engine.view import Death, Ending
from kiosk.site.leaderboard import Leaderboard
from kiosk.ui.swipe.descriptions import length_words
from kiosk.ui.swipe.portrait import death_picture
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, row
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.interstitial import InterstitialPage, title_font
from kiosk.ui.toolkit.widgets.text import headline, label


def death_page(
    style: Style,
    room: Size,
    ended: Ending,
    carry_on: Action,
    leaderboard: Leaderboard,
    open_chronicle: Action,
) -> Box:
    def buttons(width: float) -> list[Box]:
        onwards = PushButton(style, style.tr("Continue"), carry_on, weight="main", width=width)
        onwards.rank = FIRST
        chronicle = PushButton(
            style, style.tr("Chronicle"), open_chronicle, icon="crown", width=width
        )
        return [onwards, chronicle]

    words = partial(_words, style, ended, _record(style, ended, leaderboard))
    return InterstitialPage(style, room, partial(death_picture, style, ended.death), words, buttons)


def death_words(style: Style, ended: Ending, leaderboard: Leaderboard) -> str:
    said = (
        death_title(style, ended.death),
        ended.death.description if ended.death else None,
        _cause(style, ended),
        _lasted(style, ended),
        _record(style, ended, leaderboard),
    )
    return "\n".join(filter(None, said))


def death_title(style: Style, death: Death | None) -> str:
    return (death and death.name) or style.tr("Your time is over")


def cause_words(style: Style, death: Death) -> str:
    cause = style.tr("{meter}: too high") if death.side == "high" else style.tr("{meter}: too low")
    return cause.format(meter=death.meter_name)


def _words(style: Style, ended: Ending, record: str, width: float) -> list[Box]:
    theme, metrics, death = style.theme, style.metrics, ended.death
    title = headline(
        style, death_title(style, death), title_font(style), theme.accent, width, align="center"
    )
    epitaph: list[Box] = []
    if death and death.description:
        font = Font(metrics.label if metrics.cramped else metrics.text(30), italic=True)
        epitaph.append(label(style, death.description, font, theme.ink, width, align="center"))
    icon = "cards" if death is None else "up" if death.side == "high" else "down"
    font = Font(metrics.text(28 if metrics.cramped else 36), bold=True)
    facts = [
        _ribbon(style, icon, _cause(style, ended), width, theme.raised, theme.ink),
        headline(style, _lasted(style, ended), font, theme.ink, width, align="center"),
    ]
    if record:
        facts.append(_ribbon(style, "crown", record, width, theme.paper, theme.paper_ink))
    # Where the page may scroll, the epitaph must not push the facts out of sight.
    return [title, *facts, *epitaph] if metrics.cramped else [title, *epitaph, *facts]


def _cause(style: Style, ended: Ending) -> str:
    return cause_words(style, ended.death) if ended.death else style.tr("The cards ran out")


def _lasted(style: Style, ended: Ending) -> str:
    return style.tr("You lasted {length}").format(
        length=length_words(style, ended.length, ended.unit)
    )


def _record(style: Style, ended: Ending, leaderboard: Leaderboard) -> str:
    words = {"today": style.tr("The longest here today!"), "own": style.tr("Your longest yet!")}
    return words.get(leaderboard.record_set_by(ended) or "", "")


def _ribbon(style: Style, icon: str, text: str, width: float, ground: Colour, ink: Colour) -> Box:
    metrics, gap = style.metrics, style.metrics.gap
    mark, font = Icon(icon, ink, metrics.label), Font(metrics.label, "sans")
    content = row([mark, label(style, text, font, ink, width - mark.width - 3 * gap)], gap / 2)
    ribbon = Box(content.width + 2 * gap, content.height + gap)
    with ribbon.canvas:
        shapes.panel(ground, ribbon.rect, metrics.radius / 2)
    ribbon.put(content)
    return ribbon
