"""An ordinary page in a reign, with its speaker's portrait in the room that the words leave."""

from collections.abc import Callable

from kiosk.engine.view import Speaker
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.story.layout import FlexiblePart, PageLayout
from kiosk.ui.swipe.card import ASPECT, speaker_face
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, Parts, Size
from kiosk.ui.toolkit.widgets.text import eyebrow


def speaker_page(
    style: Style, room: Size, speaker: Speaker, words: Parts, panel: Callable[[Size], Box]
) -> PageLayout:
    """Builds the page. Where a portrait would make it scroll, the speaker is only named."""
    metrics = style.metrics

    def portrait(height: float) -> Box:
        size = round(height / ASPECT), round(height)
        return Trimmed(style, speaker_face(style, speaker, size, is_last=False))

    def with_speaker(width: float) -> list[Box]:
        name = eyebrow(style, speaker.name, width)

        def make(height: float) -> Box:
            return portrait(height) if height >= metrics.px(200) else name

        most = width * 0.8 * ASPECT
        return [FlexiblePart(width, make, name.height, name.height, most), *words(width)]

    if metrics.wide and not metrics.cramped:
        poster = portrait(min(room[1] - 2 * metrics.margin, room[0] * 0.3 * ASPECT))
        return PageLayout(style, room, words, panel, cards=False, poster=poster)
    return PageLayout(style, room, with_speaker, panel, cards=False)
