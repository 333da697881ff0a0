"""Opens the window. Kivy reads its settings as it is imported, so this comes before any widget."""

import logging
import os
import sys
from typing import Any


class NoDisplayError(Exception):
    """There is nothing to draw on."""


def open_window(size: tuple[int, int], *, fullscreen: bool) -> Any:
    os.environ.update(
        KIVY_NO_ARGS="1",
        KIVY_NO_CONFIG="1",
        KIVY_NO_FILELOG="1",
        KIVY_LOG_MODE="PYTHON",
        KIVY_WINDOW="sdl2",
        KIVY_TEXT="sdl2",
    )
    if sys.platform == "linux":
        # Left to itself, SDL falls back on a window that nobody can see or touch.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm")
    log = logging.getLogger("kivy")
    log.disabled = True

    from kivy.config import Config

    Config.setall("kivy", {"exit_on_escape": 0, "log_level": "error"})
    Config.setall(
        "graphics",
        {
            "width": size[0],
            "height": size[1],
            "fullscreen": "auto" if fullscreen else 0,
            "show_cursor": int(not fullscreen),
            "minimum_width": 320,
            "minimum_height": 320,
            "multisamples": 0,
        },
    )
    # SDL reports a finger as the mouse. Kivy's other providers would report it a second time.
    for provider in Config.options("input"):
        Config.remove_option("input", provider)
    Config.set("input", "mouse", "mouse,disable_multitouch")

    from kivy.core.window import Window

    log.disabled = False
    log.setLevel(logging.ERROR)
    if Window is None:
        raise NoDisplayError(
            "Cannot open a window: there is no display, or it has no OpenGL. "
            "`wayside play` reads a story in the terminal."
        )
    Window.set_title("Wayside")
    return Window
