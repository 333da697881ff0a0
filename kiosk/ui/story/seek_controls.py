"""The controls that move through a sound or a film."""

from functools import partial
from typing import Any

from kiosk.engine.view import Block
from kiosk.sound import Sound
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.fingers import may_tap
from kiosk.ui.toolkit.widgets.text import label

SKIP_SECONDS = 10


def toggle(sound: Sound, block: Block) -> None:
    """Pauses a clip that is playing, and plays one that is not."""
    (sound.pause if sound.is_playing(block) else sound.play)(block)


class SeekControls(Box):
    """A clip's timeline, between buttons that skip back and on. It never mirrors."""

    def __init__(self, style: Style, sound: Sound, block: Block, width: float) -> None:
        super().__init__(width, style.metrics.touch)
        self._sound, self._block = sound, block

        def button(icon: str, spoken: str, by: float) -> Box:
            action = partial(self._skip, by)
            return PushButton(style, "", action, icon=icon, weight="bare", spoken=spoken)

        back = button("rewind", style.tr("Back ten seconds"), -SKIP_SECONDS)
        on = button("forward", style.tr("Forward ten seconds"), SKIP_SECONDS)
        self.put(back, 0)
        self.put(Timeline(style, sound, block, self.width - back.width - on.width))
        self.put(on, self.width - on.width)

    def _skip(self, by: float) -> None:
        if head := self._sound.playhead(self._block):
            self._sound.seek(self._block, head.seconds + by)


class Timeline(Box):
    """How far a clip has got, as a line and in figures. A finger moves it along the line."""

    def __init__(self, style: Style, sound: Sound, block: Block, width: float) -> None:
        super().__init__(width, style.metrics.touch)
        self._style, self._sound, self._block = style, sound, block
        self._knob = style.metrics.px(26)
        self._held: float | None = None
        """The second that a finger is on."""
        self._shown: tuple[int, float] | None = None
        self._update()
        sound.watch(self._update)

    def on_touch_down(self, touch: Any) -> bool:
        if touch.is_mouse_scrolling or not self.collide_point(*touch.pos):
            return False
        self.grab(touch)
        self.on_touch_move(touch)
        return True

    def on_touch_move(self, touch: Any) -> None:
        head = self._sound.playhead(self._block)
        share = (touch.x - self.x - self._knob / 2) / (self.width - self._knob)
        length = head.length if head and may_tap(touch) else None
        self._held = length * min(max(share, 0), 1) if length else None
        self._update()

    def on_touch_up(self, touch: Any) -> None:
        held, self._held = self._held, None
        if held is not None and may_tap(touch):
            self._sound.seek(self._block, held)
        self._update()

    def _update(self) -> None:
        head = self._sound.playhead(self._block)
        seconds, length = (head.seconds, head.length or 0) if head else (0, 0)
        shown = int(seconds if self._held is None else self._held), length
        if shown != self._shown:
            self._shown = shown
            self._draw(*shown)

    def _draw(self, seconds: int, length: float) -> None:
        style, theme, knob = self._style, self._style.theme, self._knob
        font = Font(min(style.metrics.caption, round(self.height * 0.4)), "sans")
        figures = f"{_clock(seconds)} / {_clock(length)}"
        if not length or style.fonts.width(figures, font) > self.width:
            figures = _clock(seconds)
        done = (self.width - knob) * min(1, seconds / length) if length else 0
        thick, y = knob / 3, self.height * 0.68
        self.clear_widgets()
        self.canvas.clear()
        with self.canvas:
            shapes.panel(theme.line, (0, y - thick / 2, self.width, thick), thick)
            shapes.panel(theme.accent, (0, y - thick / 2, done + knob / 2, thick), thick)
            shapes.disc(theme.accent, (done, y - knob / 2, knob, knob))
        words = label(style, figures, font, theme.quiet, self.width, most_lines=1)
        self.put(words, top=self.height - y + knob / 2)


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
