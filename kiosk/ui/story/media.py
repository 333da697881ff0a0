"""A story's sounds and films on the screen, each with its caption and a way to stop it."""

import re
from functools import partial
from typing import Any

from kivy.graphics import Color, Rectangle
from kivy.graphics.texture import Texture

from kiosk.engine.view import Block, Media
from kiosk.sound import FilmFrame, Sound
from kiosk.ui.story.seek_controls import SeekControls, toggle
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Tappable, column
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.text import label

FILM_ASPECT = 9 / 16


class ClipCaption(Tappable):
    """A sound or a film on the page. A tap plays and pauses a sound, and opens a film."""

    def __init__(
        self, style: Style, sound: Sound | None, block: Block, width: float, open_film: Action
    ) -> None:
        theme, metrics, media = style.theme, style.metrics, block.media or Media()
        self._style, self._sound, self._block = style, sound, block
        is_film = block.kind == "video"
        self._press = open_film if is_film or not sound else partial(toggle, sound, block)
        self._caption = block.text or (style.tr("Film") if is_film else style.tr("Sound"))
        self._mark = Box(metrics.touch * 0.72, metrics.touch * 0.72)
        left, inner = self._mark.width + 2 * metrics.gap, width - 2 * metrics.gap
        font = Font(metrics.text(28), italic=True)
        self._words = label(style, self._caption, font, theme.ink, width - left - metrics.gap)
        strip = Box(width, max(metrics.touch + metrics.gap, self._words.height + 2 * metrics.gap))
        strip.put_leading(self._mark, metrics.gap)
        strip.put_leading(self._words, left)
        has_picture = is_film and (media.autoplay or media.poster or media.fallback)
        self._screen = FilmPicture(style, block, inner) if has_picture else None
        parts: list[Box] = [Box(0, metrics.gap), self._screen] if self._screen else []
        self._subtitles = SubtitleBand(style, inner)
        if is_film and media.autoplay and media.subtitles:
            parts.append(self._subtitles)
        parts.append(strip)
        self._seek_controls: Box | None = None
        if sound and not is_film:
            # It takes a short caption's place. A long one may be all that a deaf visitor gets.
            room = width - left - metrics.gap / 2
            self._shares_strip = strip.height <= 1.5 * metrics.touch and room >= 4 * metrics.touch
            self._seek_controls = SeekControls(
                style, sound, block, room if self._shares_strip else inner
            )
            if self._shares_strip:
                self._seek_controls.pos = left, (strip.height - self._seek_controls.height) // 2
            else:
                parts += [self._seek_controls, Box(0, metrics.gap / 2)]
        self._strip, content = strip, column(parts, 0, centred=True)
        super().__init__(width, content.height, None)
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
        self.put(content)
        self.icon = ""
        self.reveal()
        if sound:
            sound.watch(self.reveal)

    def reveal(self) -> None:
        sound, block, style = self._sound, self._block, self._style
        is_film, head = block.kind == "video", sound.playhead(block) if sound else None
        if not (sound and sound.can_play(block)):
            icon, verb = "film" if is_film else "sound", ""
        elif not sound.is_playing(block):
            icon, verb = "film" if is_film else "play", style.tr("Play")
        else:
            icon, verb = (
                ("enlarge", style.tr("Full screen")) if is_film else ("pause", style.tr("Pause"))
            )
        if (icon, bool(verb)) != (self.icon, bool(self.action)):
            self.icon, self.spoken = icon, f"{verb}: {self._caption}"
            self.action = self._press if verb else None
            self._draw_mark()
        if self._seek_controls and self._shares_strip:
            shown, hidden = (
                (self._seek_controls, self._words) if head else (self._words, self._seek_controls)
            )
            if shown.parent is None:
                hidden.detach()
                self._strip.add_widget(shown)
        if self._screen and self.on_screen and block.media and block.media.autoplay:
            self._screen.show(head.frame if head else None)
            self._subtitles.show(head.subtitle if head else "")

    def _draw_mark(self) -> None:
        theme, mark = self._style.theme, self._mark
        middle = mark.width / 2
        mark.canvas.clear()
        with mark.canvas:
            if self.action:
                shapes.panel(theme.accent, mark.rect, middle)
            ink = theme.on_accent if self.action else theme.quiet
            draw_icon(self.icon, ink, middle, middle, mark.width * 0.56)


class SubtitleBand(Box):
    """Room for a subtitle. One that is too long for it is set smaller."""

    def __init__(self, style: Style, width: float, lines: int = 2) -> None:
        super().__init__(width, lines * 1.25 * style.metrics.label + style.metrics.gap)
        self._style, self._text = style, ""

    def show(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.clear_widgets()
            if text:
                self._draw(text)

    def _draw(self, text: str) -> None:
        style, gap = self._style, self._style.metrics.gap
        usual, room = Font(style.metrics.label, "sans"), self.width - 2 * gap
        if any(style.fonts.width(line, usual) > room for line in text.splitlines()):
            # Its lines were broken for a wider screen. A dash begins another speaker's.
            text = re.sub(r"\n(?![-–])", " ", text)
        for share in (1, 0.85, 0.7, 0.5):
            font = Font(round(style.metrics.label * share), "sans")
            words = label(style, text, font, style.theme.ink, room, align="center")
            if words.height <= self.height:
                break
        self.put(words, top=min(gap / 2, self.height - words.height))


class FilmPicture(Box):
    """A film's frame while it plays, and otherwise its poster, if it has one."""

    def __init__(self, style: Style, block: Block, width: float, height: float = 0) -> None:
        tallest = style.metrics.px(340 if style.metrics.wide else 640)
        super().__init__(width, height or min(width * FILM_ASPECT, tallest))
        self._frame: FilmFrame | None = None
        self._poster: Any = None
        self._moving: Any = None
        with self.canvas:
            shapes.panel(style.theme.table, self.rect, style.metrics.radius / 2)
            self._blank = Color(1, 1, 1, 0)
            self._picture = Rectangle()
        self._placeholder = Icon("film", style.theme.quiet, style.metrics.px(72))
        self.put(self._placeholder)
        media = block.media or Media()
        if poster := media.poster or media.fallback:
            style.pictures.fetch(poster, width, self._show_poster)

    @property
    def foot(self) -> float:
        """The height of what is empty under the picture."""
        return float(self._picture.pos[1])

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
        strip.put_leading(icon, metrics.margin)
        strip.put_leading(caption, left)
        strip.put_leading(stop, self.width - stop.width - metrics.gap)
        return strip
