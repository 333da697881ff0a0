"""What a kiosk's process and its children are using, and whether that has stopped growing.

A cache of a fixed size may take weeks to fill, and looks like a leak until it has. So every such
cache is emptied before the gauges are read, and what it held is shown apart.
"""

import asyncio
import contextlib
import gc
import os
import sys
import threading
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from statistics import median_low

from kiosk.ui.memory import give_back

MB, PAGE = 1024 * 1024, os.sysconf("SC_PAGE_SIZE")
SLACK = {
    "memory, MB": 5,
    "mapped files, MB": None,
    "objects": 1000,
    "objects in caches": None,
    "small blocks": 4000,
    "small blocks in caches": None,
    "textures": 3,
    "textures in caches": None,
    "textures, MB": 2,
    "widgets": 10,
    "timers": 3,
    "tasks": 1,
    "threads": 1,
    "libraries' threads": None,
    "open fonts": None,
    "other open files": 1,
    "children": 0,
    "their memory, MB": 3,
    "their open files": 1,
    "disk, KB": 64,
}
"""How far a gauge may rise in a quarter of the run. One with None has a bound, and is not judged.

Small blocks are all that Python allocates, so they take in strings, which the collector does not
list. Kivy keeps a file open for each of the last 64 fonts, and PyAV keeps a few threads for each
worker that has scaled a film's frame.
"""
RIGS = ("Xvfb", "nats-server")
"""Children that are not the kiosk's."""

_Cache = type(lru_cache(print))


@dataclass
class Measure:
    gauges: dict
    types: Counter
    """The objects outside caches, by type."""


def bounded_caches():
    """Every `lru_cache` that has a fixed size."""
    caches = (each for each in gc.get_objects() if type(each) is _Cache)
    return [each for each in caches if each.cache_info().maxsize is not None]


def measure(data):
    from kivy.clock import Clock

    gc.unfreeze()  # The kiosk freezes all that it holds whenever its stories change.
    full, _ = _census()
    for cache in bounded_caches():
        cache.cache_clear()
    rest, types = _census()
    gc.freeze()
    give_back()  # As the kiosk does whenever it is left alone.
    own, mapped = _memory("self")
    files, children = _open_files("self"), list(_children())
    fonts = sum(file.endswith(".ttf") for file in files)
    gauges = rest | {f"{name} in caches": full[name] - rest[name] for name in rest}
    gauges |= {
        "memory, MB": own,
        "mapped files, MB": mapped,
        "timers": len(Clock.get_events()),
        "tasks": len(asyncio.all_tasks()),
        "threads": (threads := threading.active_count()),
        "libraries' threads": len(list(Path("/proc/self/task").iterdir())) - threads,
        "open fonts": fonts,
        "other open files": len(files) - fonts,
        "children": len(children),
        "their memory, MB": sum(memory for memory, _ in children),
        "their open files": sum(files for _, files in children),
        "disk, KB": _disk(data) / 1024,
    }
    return Measure({name: gauges[name] for name in SLACK}, types)


def _census():
    from kivy.graphics.texture import Texture

    from kiosk.ui.toolkit.widgets.node import Node

    # Some objects are let go only when others have been.
    gc.collect()
    gc.collect()
    blocks, objects = sys.getallocatedblocks(), gc.get_objects()
    # By type, since a dead proxy raises when it is asked for its class.
    types = Counter(map(type, objects))
    textures = [each for each in objects if type(each) is Texture]
    counts = {
        "objects": len(objects),
        "small blocks": blocks,
        "textures": len(textures),
        "textures, MB": sum(4 * each.width * each.height for each in textures) / MB,
        "widgets": sum(count for kind, count in types.items() if issubclass(kind, Node)),
    }
    names = Counter()
    for kind, count in types.items():
        names[kind.__name__] += count
    return counts, names


def _memory(process):
    """What is resident, in MB: its own, and the files that it has mapped."""
    resident, shared = map(int, Path(f"/proc/{process}/statm").read_text().split()[1:3])
    return (resident - shared) * PAGE / MB, shared * PAGE / MB


def _open_files(process):
    return [os.path.realpath(each) for each in Path(f"/proc/{process}/fd").iterdir()]


def _children():
    """The memory and the open files of each. One that has ended and not been waited for counts."""
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # It has just gone.
            name, _, rest = status.read_text().partition("(")[2].rpartition(")")
            if int(rest.split()[1]) == os.getpid() and name not in RIGS:
                yield _memory(status.parent.name)[0], len(_open_files(status.parent.name))


def _disk(folder):
    size = 0
    for place, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                size += Path(place, name).stat().st_size
    return size


def _medians(values):
    """Of each quarter of the run."""
    count = len(values)
    return [median_low(values[count * n // 4 : count * (n + 1) // 4]) for n in range(4)]


def growing(measures):
    """The gauges that rise in both of the last two quarters, to above any peak in the first half.

    One step is no leak: a page that is first opened late in the run brings its imports with it.
    """

    def grows(gauge, slack):
        values = [each.gauges[gauge] for each in measures]
        _, second, third, last = _medians(values)
        is_steady = third > second + slack and last > third + slack
        return is_steady and last > max(values[: len(values) // 2]) + slack

    return [gauge for gauge, slack in SLACK.items() if slack is not None and grows(gauge, slack)]


def table(measures):
    heads = "".join(f"{head:>10}" for head in ("1st", "2nd", "3rd", "4th"))
    lines, risen = [f"{'Median, by quarter':24}{heads}"], growing(measures)
    for gauge, slack in SLACK.items():
        medians = _medians([each.gauges[gauge] for each in measures])
        verdict = "GROWS" if gauge in risen else "" if slack is None else "level"
        lines.append(f"{gauge:24}{''.join(f'{each:10,.0f}' for each in medians)}  {verdict}")
    rises = Counter()
    for kind in measures[-1].types:
        *_, third, last = _medians([each.types[kind] for each in measures])
        rises[kind] = round(last - third)
    most = ", ".join(f"{count} {kind}" for kind, count in (+rises).most_common(8))
    return "\n".join([*lines, f"Objects that the last quarter added: {most or 'none'}"])
