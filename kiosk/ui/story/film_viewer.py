"""A film on the whole screen, with its subtitles."""

from functools import partial

from kiosk.engine.view import Block
from kiosk.sound import Sound
from kiosk.ui.story.media import FilmPicture, SubtitleBand
from kiosk.ui.story.seek_controls import SeekControls, toggle
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, Size, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.sheets import Sheet


class FilmViewer(Sheet):
    """A sheet that plays a film while it is open, and closes when the film ends."""

    def __init__(self, style: Style, size: Size, sound: Sound, block: Block) -> None:
        super().__init__(style, size, veil=1)
        self._style, self._sound, self._block = style, sound, block
        self.action = self._toggle = partial(toggle, sound, block)
        metrics, gap = style.metrics, style.metrics.gap
        close = PushButton(style, "", self.close, icon="close", spoken=style.tr("Close"))
        self._button, self._icon = Box(*close.size), ""
        seek_controls = SeekControls(style, sound, block, self.width - 2 * close.width - 4 * gap)
        controls = row([self._button, seek_controls, close], gap)
        lines = 2 if metrics.wide else 3
        self._subtitles = SubtitleBand(style, self.width - 2 * gap, lines)
        kept = self._subtitles.height if block.media and block.media.subtitles else 0
        self._picture = FilmPicture(
            style, block, self.width, self.height - controls.height - gap - kept
        )
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
        self.put(self._picture, top=0)
        self.put(self._subtitles)
        self.put(controls, top=self.height - controls.height - gap / 2)
        if not sound.is_playing(block):
            sound.play(block)
        self._update()
        sound.watch(self._update)

    def removed(self) -> None:
        if not (self._block.media and self._block.media.autoplay):
            self._sound.pause(self._block)

    def _update(self) -> None:
        style, sound = self._style, self._sound
        if (head := sound.playhead(self._block)) is None:
            self.close()
            return
        if self.parent:
            self._picture.show(head.frame)
            self._subtitles.show(head.subtitle)
            self._subtitles.y = self._picture.y + self._picture.foot - self._subtitles.height
        is_playing = sound.is_playing(self._block)
        icon, verb = ("pause", style.tr("Pause")) if is_playing else ("play", style.tr("Play"))
        if icon != self._icon:
            self._icon = icon
            self._button.clear_widgets()
            self._button.put(
                PushButton(style, "", self._toggle, icon=icon, weight="main", spoken=verb)
            )
