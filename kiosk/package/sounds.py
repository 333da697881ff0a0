"""The interface sounds that a story's theme replaces or silences."""

import json
from contextlib import suppress
from typing import Literal, get_args

from kiosk.package.errors import PackageError
from kiosk.package.references import THEME, Find
from kiosk.package.text import read_text

SoundName = Literal["deal", "flip", "swipe", "find", "arrive", "hit", "clear", "win"]
SOUND_NAMES: tuple[SoundName, ...] = get_args(SoundName)


def themed_sounds(find: Find) -> dict[str, object]:
    """The theme's `sounds`, as written: by name, a file's path or False. `check` finds faults."""
    with suppress(PackageError, OSError, ValueError, RecursionError):
        theme = find(THEME)
        match theme and json.loads(read_text(theme).text):
            case {"sounds": False}:
                return dict.fromkeys(SOUND_NAMES, False)
            case {"sounds": dict(sounds)}:
                return sounds
    return {}
