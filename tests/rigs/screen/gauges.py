"""What a kiosk's own process is using, and whether that has stopped growing."""

import gc
import os
from pathlib import Path
from statistics import median

from kiosk.ui.memory import give_back

MB, PAGE = 1024 * 1024, os.sysconf("SC_PAGE_SIZE")
SLACK = {
    "memory, MB": 10,
    "of it files, MB": 10,
    "Python objects": 5000,
    "textures": 30,
    "textures, MB": 4,
    "widgets": 30,
    "timers": 2,
    "threads": 1,
    "open fonts": 8,
    "other open files": 1,
    "disk, KB": 64,
}
"""How far a gauge may end above its earlier peak. Caches fill, and no two visits are alike."""


def read_gauges(data):
    from kivy.clock import Clock
    from kivy.graphics.texture import Texture

    from kiosk.ui.toolkit.widgets.node import Node

    gc.collect()
    give_back()  # As the kiosk does whenever it is left alone.
    objects = gc.get_objects()
    # By type, since a dead proxy raises when it is asked for its class.
    textures = [each for each in objects if type(each) is Texture]
    resident, shared = map(int, Path("/proc/self/statm").read_text().split()[1:3])
    files = [Path(os.path.realpath(each)) for each in Path("/proc/self/fd").iterdir()]
    # Kivy keeps a file open for each of the last 64 sizes and styles, and is slow to meet so many.
    fonts = sum(file.suffix == ".ttf" for file in files)
    return {
        "memory, MB": resident * PAGE / MB,
        "of it files, MB": shared * PAGE / MB,
        "Python objects": len(objects),
        "textures": len(textures),
        "textures, MB": sum(4 * each.width * each.height for each in textures) / MB,
        "widgets": sum(issubclass(type(each), Node) for each in objects),
        "timers": len(Clock.get_events()),
        "threads": len(list(Path("/proc/self/task").iterdir())),
        "open fonts": fonts,
        "other open files": len(files) - fonts,
        "disk, KB": sum(each.stat().st_size for each in data.rglob("*") if each.is_file()) / 1024,
    }


def quarters(readings, gauge):
    values, count = [reading[gauge] for reading in readings], len(readings)
    return [values[count * n // 4 : count * (n + 1) // 4] for n in range(4)]


def growing(readings):
    """The gauges that are usually higher in the last quarter than ever in the first half."""

    def grows(gauge):
        first, second, _, last = quarters(readings, gauge)
        return median(last) > max(first + second) + SLACK[gauge]

    return [gauge for gauge in SLACK if grows(gauge)]


def table(readings):
    """Each quarter's median."""
    heads = "".join(f"{head:>9}" for head in ("1st", "2nd", "3rd", "4th"))
    lines, risen = [f"{'Quarter':16}{heads}"], growing(readings)
    for gauge in SLACK:
        cells = "".join(f"{median(part):9,.0f}" for part in quarters(readings, gauge))
        lines.append(f"{gauge:16}{cells}  {'GROWS' if gauge in risen else 'level'}")
    return "\n".join(lines)
