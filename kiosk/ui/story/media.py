"""A story's sounds and films on the screen, each with its caption and a way to stop it."""

from functools import partial
from typing import Any

from kivy.graphics import Color, Rectangle
from kivy.graphics.texture import Texture

from kiosk.engine.view import Block, Media
from kiosk.sound import FilmFrame, Sound
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Tappable
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.text import label

FILM_ASPECT = 9 / 16


class ClipCaption(Tappable):
    """A sound's or a film's caption. Where it can be played, a tap starts it and stops it."""

    def __init__(self, style: Style, sound: Sound | None, block: Block, width: float) -> None:
        theme, metrics = style.theme, style.metrics
        self._style, self._sound, self._block = style, sound, block
        is_film = block.kind == "video"
        self._caption = block.text or (style.tr("Film") if is_film else style.tr("Sound"))
        self._mark = Box(metrics.touch * 0.72, metrics.touch * 0.72)
        left = self._mark.width + 2 * metrics.gap
        font = Font(metrics.text(28), italic=True)
        words = label(style, self._caption, font, theme.ink, width - left - metrics.gap)
        strip = Box(width, max(metrics.touch + metrics.gap / 2, words.height + 2 * metrics.gap))
        strip.put(self._mark, metrics.gap)
        strip.put(words, left)
        self._screen = FilmPicture(style, block, width - 2 * metrics.gap) if is_film else None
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
        sound, block, style = self._sound, self._block, self._style
        if sound and sound.is_playing(block):
            icon, verb, self.action = "stop", style.tr("Stop"), partial(sound.stop, block)
        elif sound and sound.can_play(block):
            icon, verb, self.action = "play", style.tr("Play"), partial(sound.play, block)
        else:
            icon, verb, self.action = "picture" if self._screen else "sound", "", None
        if icon != self.icon:
            self.icon, self.spoken = icon, f"{verb}: {self._caption}"
            self._draw_mark()
        if sound and self._screen and self.on_screen:
            self._screen.show(sound.frame(block))

    def _draw_mark(self) -> None:
        theme, mark = self._style.theme, self._mark
        middle = mark.width / 2
        mark.canvas.clear()
        with mark.canvas:
            if self.action:
                shapes.panel(theme.accent, mark.rect, middle)
            ink = theme.on_accent if self.action else theme.quiet
            draw_icon(self.icon, ink, middle, middle, mark.width * 0.56)


class FilmPicture(Box):
    """A film's frame while it plays, and otherwise its poster, if it has one."""

    def __init__(self, style: Style, block: Block, width: float) -> None:
        tallest = style.metrics.px(340 if style.metrics.wide else 640)
        super().__init__(width, min(width * FILM_ASPECT, tallest))
        self._frame: FilmFrame | None = None
        self._poster: Any = None
        self._moving: Any = None
        with self.canvas:
            shapes.panel(style.theme.table, self.rect, style.metrics.radius / 2)
            self._blank = Color(1, 1, 1, 0)
            self._picture = Rectangle()
        self._placeholder = Icon("picture", style.theme.quiet, style.metrics.px(72))
        self.put(self._placeholder)
        media = block.media or Media()
        if poster := media.poster or media.fallback:
            style.pictures.fetch(poster, width, self._show_poster)

    def show(self, frame: FilmFrame | None) -> None:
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

    def _show_poster(self, poster: Any) -> None:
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

    def __init__(self, style: Style, sound: Sound, width: float) -> None:
        super().__init__(width, 0)
        self._style, self._sound = style, sound
        self._words: tuple[str, ...] = ()
        self._update()
        sound.watch(self._update)

    def _update(self) -> None:
        style, sound = self._style, self._sound
        plain = style.tr("Reading aloud") if sound.speaking else style.tr("Sound")
        words = (sound.caption or plain, plain) if sound.playing else ()
        if words != self._words:
            self._words = words
            self.clear_widgets()
            strip = self._strip(*words) if words else Box(self.width, 0)
            self.height = strip.height
            self.add_widget(strip)

    def _strip(self, words: str, plain: str) -> Box:
        style, theme, metrics = self._style, self._style.theme, self._style.metrics
        verb = style.tr("Stop")
        text = "" if metrics.cramped and not metrics.wide else verb
        stop = PushButton(style, text, self._sound.stop, icon="stop", weight="main", spoken=verb)
        icon = Icon("sound", theme.accent, metrics.px(36))
        left = metrics.margin + icon.width + metrics.gap
        room = self.width - left - stop.width - 2 * metrics.gap
        font = Font(metrics.label, italic=True)
        caption = label(style, words, font, theme.ink, room)
        if caption.height > 3 * font.size:
            # It would crowd out the page, where it stands in full.
            caption = label(style, plain, font, theme.ink, room)
        strip = Box(self.width, max(stop.height, caption.height) + metrics.gap)
        with strip.canvas:
            shapes.fill(theme.table, strip.rect)
            edge = mix(theme.line, theme.accent, 0.3)
            shapes.fill(edge, (0, 0, self.width, metrics.hairline))
        strip.put(icon, metrics.margin)
        strip.put(caption, left)
        strip.put(stop, self.width - stop.width - metrics.gap)
        return strip
