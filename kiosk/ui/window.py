"""Opens the window. Kivy reads its settings as it is imported, so this comes before any widget."""

import logging
import os
import sys
from itertools import count
from pathlib import Path
from typing import Any

from kiosk.site.settings.model import ScreenSettings
from kiosk.ui.memory import keep_heap_small
from kiosk.ui.monitor import connected_card


class NoDisplayError(Exception):
    """There is nothing to draw on."""


def open_window(screen: ScreenSettings) -> Any:
    keep_heap_small()
    os.environ.update(
        KIVY_NO_ARGS="1",
        KIVY_NO_CONFIG="1",
        KIVY_NO_FILELOG="1",
        KIVY_LOG_MODE="PYTHON",
        KIVY_WINDOW="sdl2",
        KIVY_TEXT="sdl2",
        KIVY_IMAGE="sdl2",
    )
    if sys.platform == "linux":
        # Left to itself, SDL falls back on a window that nobody can see or touch.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm")
        # Under X11 a finger would otherwise arrive twice: as itself, and as the mouse.
        os.environ.update(SDL_TOUCH_MOUSE_EVENTS="0", SDL_MOUSE_TOUCH_EVENTS="0")
        if card := connected_card():
            os.environ.setdefault("SDL_KMSDRM_DEVICE_INDEX", card)
    log = logging.getLogger("kivy")
    log.disabled = True

    from kivy.config import Config

    Config.setall("kivy", {"exit_on_escape": 0, "log_level": "error"})
    Config.setall(
        "graphics",
        {
            "width": screen.size[0],
            "height": screen.size[1],
            "rotation": screen.rotation,
            "fullscreen": "auto" if screen.fullscreen else 0,
            "show_cursor": int(not screen.fullscreen),
            "minimum_width": 320,
            "minimum_height": 320,
            "multisamples": 0,
            "vsync": 1,  # Without it a Pi flips in mid-frame, which can garble the picture.
            "maxfps": 0,  # `FrameLoop` sets the pace.
        },
    )
    for provider in Config.options("input"):
        Config.remove_option("input", provider)
    Config.set("input", "mouse", "mouse,disable_multitouch")
    _skip_widget_styles()

    from kivy.core.window import Window

    log.disabled = False
    log.setLevel(logging.ERROR)
    if Window is None:
        raise NoDisplayError(
            "Cannot open a window: there is no display, or it has no OpenGL. "
            "`wayside play` reads a story in the terminal."
        )
    Window.set_title("Wayside")
    if sys.platform == "linux":
        _take_fingers()
    if screen.fullscreen:
        _show_pointer_for_a_mouse(Window)
    return Window


def _skip_widget_styles() -> None:
    """Has Kivy find an empty file for the styles of its own widgets, of which we use none.

    It parses them as it is imported, which is a fifth of the time that a window takes to open.
    """
    from kivy import kivy_data_dir
    from kivy.resources import Cache

    Cache.append("kv.resourcefind", str(Path(kivy_data_dir, "style.kv")), os.devnull)


def _take_fingers() -> None:
    """Has Kivy pass on SDL's finger events, which are all that a panel gives on the console.

    Kivy drops them except on a phone. Once the window is open, that is its only test for iOS.
    """
    from kivy.core.window import window_sdl2

    window_sdl2.platform = "ios"


def _show_pointer_for_a_mouse(window: Any) -> None:
    """The pointer appears when a mouse moves, and goes at the next finger."""
    moves = count()

    def moved(*_: object) -> None:
        # The first is only where the pointer lay as the window opened.
        window.show_cursor = next(moves) > 0

    def touched(_: object, touch: Any) -> None:
        window.show_cursor = touch.device == "mouse"

    window.bind(mouse_pos=moved, on_touch_down=touched)
