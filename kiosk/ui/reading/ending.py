"""The last screen of a story: what this reader met, and where to go from here."""

from collections.abc import Sequence

from kiosk.engine.atlas import Shelf
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Tappable, column
from kiosk.ui.widgets.buttons import Icon, PushButton
from kiosk.ui.widgets.text import label


class Tally(Tappable):
    """How much of the Collection has been met, in words and as a bar. It opens the Collection."""

    def __init__(self, kit: Kit, met: int, total: int, width: float, action: Action) -> None:
        theme, metrics = kit.theme, kit.metrics
        gap, thick = metrics.gap, metrics.px(10)
        icon = Icon("cards", theme.accent, metrics.px(44))
        arrow = Icon("next", theme.accent, metrics.px(28))
        room = width - icon.width - arrow.width - 4 * gap
        words = kit.count("You met {met} of {n} card", "You met {met} of {n} cards", total, met=met)
        said = label(kit, words, Font(metrics.label, "sans"), theme.ink, room)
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
    kit: Kit,
    width: float,
    shelves: Sequence[Shelf],
    *,
    open_collection: Action,
    again: Action,
    finish: Action,
) -> Box:
    font = Font(kit.metrics.title, italic=True)
    parts: list[Box] = [label(kit, kit.say("The End"), font, kit.theme.accent, width)]
    if cards := {card for shelf in shelves for card in shelf.cards}:
        met = cards & {card for shelf in shelves for card in shelf.met}
        parts.append(Tally(kit, len(met), len(cards), width, open_collection))
    parts += [
        PushButton(kit, kit.say("Begin again"), again, icon="again", weight="main", width=width),
        PushButton(kit, kit.say("Finish"), finish, width=width),
    ]
    return column(parts, kit.metrics.gap * 0.8, centred=True)
