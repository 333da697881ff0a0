"""A story's sounds and films on the screen, each with its caption and a way to stop it."""

from functools import partial
from typing import Any

from kivy.graphics import Color, Rectangle
from kivy.graphics.texture import Texture

from kiosk.engine.view import Block, Media
from kiosk.station.sound import Frame, Sound
from kiosk.ui.style import shapes
from kiosk.ui.style.icons import draw_icon
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import mix
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, Tappable
from kiosk.ui.widgets.buttons import Icon, PushButton
from kiosk.ui.widgets.text import label

FILM_ASPECT = 9 / 16


class Recording(Tappable):
    """A sound's or a film's caption. Where it can be played, a tap starts it and stops it."""

    def __init__(self, kit: Kit, sound: Sound | None, block: Block, width: float) -> None:
        theme, metrics = kit.theme, kit.metrics
        self._kit, self._sound, self._block = kit, sound, block
        is_film = block.kind == "video"
        self._caption = block.text or (kit.say("Film") if is_film else kit.say("Sound"))
        self._mark = Box(metrics.touch * 0.72, metrics.touch * 0.72)
        left = self._mark.width + 2 * metrics.gap
        font = Font(metrics.text(28), italic=True)
        words = label(kit, self._caption, font, theme.ink, width - left - metrics.gap)
        strip = Box(width, max(metrics.touch + metrics.gap / 2, words.height + 2 * metrics.gap))
        strip.put(self._mark, metrics.gap)
        strip.put(words, left)
        self._screen = Projection(kit, block, width - 2 * metrics.gap) if is_film else None
        above = self._screen.height + metrics.gap if self._screen else 0
        super().__init__(width, above + strip.height, None)
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
        if self._screen:
            self.put(self._screen, top=metrics.gap)
        self.put(strip, top=above)
        self.icon = ""
        self.reveal()
        if sound:
            sound.watch(self.reveal)

    def reveal(self) -> None:
        sound, block, kit = self._sound, self._block, self._kit
        if sound and sound.is_playing(block):
            icon, verb, self.action = "stop", kit.say("Stop"), partial(sound.stop, block)
        elif sound and sound.can_play(block):
            icon, verb, self.action = "play", kit.say("Play"), partial(sound.play, block)
        else:
            icon, verb, self.action = "picture" if self._screen else "sound", "", None
        if icon != self.icon:
            self.icon, self.spoken = icon, f"{verb}: {self._caption}"
            self._draw_mark()
        if sound and self._screen and self.on_screen:
            self._screen.show(sound.frame(block))

    def _draw_mark(self) -> None:
        theme, mark = self._kit.theme, self._mark
        middle = mark.width / 2
        mark.canvas.clear()
        with mark.canvas:
            if self.action:
                shapes.panel(theme.accent, mark.rect, middle)
            ink = theme.on_accent if self.action else theme.quiet
            draw_icon(self.icon, ink, middle, middle, mark.width * 0.56)


class Projection(Box):
    """A film's frame while it plays, and otherwise its poster, if it has one."""

    def __init__(self, kit: Kit, block: Block, width: float) -> None:
        tallest = kit.metrics.px(340 if kit.metrics.wide else 640)
        super().__init__(width, min(width * FILM_ASPECT, tallest))
        self._frame: Frame | None = None
        self._poster: Any = None
        self._moving: Any = None
        with self.canvas:
            shapes.panel(kit.theme.table, self.rect, kit.metrics.radius / 2)
            self._blank = Color(1, 1, 1, 0)
            self._picture = Rectangle()
        self._placeholder = Icon("picture", kit.theme.quiet, kit.metrics.px(72))
        self.put(self._placeholder)
        media = block.media or Media()
        if poster := media.poster or media.fallback:
            kit.pictures.fetch(poster, width, self._hang)

    def show(self, frame: Frame | None) -> None:
        if frame is self._frame:
            return
        self._frame = frame
        if frame is None:
            self._moving = None
        else:
            if self._moving is None or self._moving.size != frame.size:
                self._moving = Texture.create(size=frame.size)
                self._moving.flip_vertical()
            self._moving.blit_buffer(frame.rgba, colorfmt="rgba")
        self._fit()

    def _hang(self, poster: Any) -> None:
        self._poster = poster
        self._fit()

    def _fit(self) -> None:
        texture = self._moving or self._poster
        self._blank.a, self._placeholder.opacity = (1, 0) if texture else (0, 1)
        self._picture.texture = texture
        if texture:
            zoom = min(self.width / texture.width, self.height / texture.height)
            width, height = self._picture.size = texture.width * zoom, texture.height * zoom
            self._picture.pos = (self.width - width) / 2, (self.height - height) / 2


class NowPlaying(Box):
    """What is being heard, and a button that stops it. In silence it is empty, with no height."""

    def __init__(self, kit: Kit, sound: Sound, width: float) -> None:
        super().__init__(width, 0)
        self._kit, self._sound = kit, sound
        self._words: tuple[str, ...] = ()
        self._update()
        sound.watch(self._update)

    def _update(self) -> None:
        kit, sound = self._kit, self._sound
        plain = kit.say("Reading aloud") if sound.speaking else kit.say("Sound")
        words = (sound.caption or plain, plain) if sound.playing else ()
        if words != self._words:
            self._words = words
            self.clear_widgets()
            strip = self._strip(*words) if words else Box(self.width, 0)
            self.height = strip.height
            self.add_widget(strip)

    def _strip(self, words: str, plain: str) -> Box:
        kit, theme, metrics = self._kit, self._kit.theme, self._kit.metrics
        verb = kit.say("Stop")
        text = "" if metrics.cramped and not metrics.wide else verb
        stop = PushButton(kit, text, self._sound.stop, icon="stop", weight="main", spoken=verb)
        icon = Icon("sound", theme.accent, metrics.px(36))
        left = metrics.margin + icon.width + metrics.gap
        room = self.width - left - stop.width - 2 * metrics.gap
        font = Font(metrics.label, italic=True)
        caption = label(kit, words, font, theme.ink, room)
        if caption.height > 3 * font.size:
            # It would crowd out the page, where it stands in full.
            caption = label(kit, plain, font, theme.ink, room)
        strip = Box(self.width, max(stop.height, caption.height) + metrics.gap)
        with strip.canvas:
            shapes.fill(theme.table, strip.rect)
            edge = mix(theme.line, theme.accent, 0.3)
            shapes.fill(edge, (0, 0, self.width, metrics.hairline))
        strip.put(icon, metrics.margin)
        strip.put(caption, left)
        strip.put(stop, self.width - stop.width - metrics.gap)
        return strip
