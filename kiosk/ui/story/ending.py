"""The last screen of a story: what this reader met, and where to go from here."""

from collections.abc import Sequence

from kiosk.engine.view import CollectionSection
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Tappable, column
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.text import label


class CollectionProgress(Tappable):
    """How much of the Collection has been met, in words and as a bar. It opens the Collection."""

    def __init__(self, style: Style, met: int, total: int, width: float, action: Action) -> None:
        theme, metrics = style.theme, style.metrics
        gap, thick = metrics.gap, metrics.px(10)
        icon = Icon("cards", theme.accent, metrics.px(44))
        arrow = Icon("next", theme.accent, metrics.px(28))
        room = width - icon.width - arrow.width - 4 * gap
        words = style.count(
            "You met {met} of {n} card", "You met {met} of {n} cards", total, met=met
        )
        said = label(style, words, Font(metrics.label, "sans"), theme.ink, room)
        super().__init__(width, max(metrics.touch, said.height + thick + 2.5 * gap), action)
        self.text = self.spoken = words
        left, top = icon.width + 2 * gap, (self.height - said.height - thick - gap / 2) / 2
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            shapes.panel(theme.line, self.rect, metrics.radius, outline=metrics.hairline)
            shapes.panel(theme.shade, (left, top, room, thick), thick)
            if met:
                shapes.panel(
                    theme.accent, (left, top, max(thick, room * met / total), thick), thick
                )
        self.put(icon, gap)
        self.put(said, left, top)
        self.put(arrow, width - arrow.width - gap)


def ending(
    style: Style,
    width: float,
    shelves: Sequence[CollectionSection],
    *,
    open_collection: Action,
    again: Action,
    finish: Action,
) -> Box:
    font = Font(style.metrics.title, italic=True)
    parts: list[Box] = [label(style, style.tr("The End"), font, style.theme.accent, width)]
    if cards := {card for shelf in shelves for card in shelf.cards}:
        met = cards & {card for shelf in shelves for card in shelf.met}
        parts.append(CollectionProgress(style, len(met), len(cards), width, open_collection))
    parts += [
        PushButton(style, style.tr("Begin again"), again, icon="again", weight="main", width=width),
        PushButton(style, style.tr("Finish"), finish, width=width),
    ]
    return column(parts, style.metrics.gap * 0.8, centred=True)
