"""Measure the Studio with a long list of objects, in real Chromium.

Run it with `python -m tests.bench.studio [OBJECTS]`. Each object has two languages and a small
photograph of its own. A figure is the median of five tries. It leaves out the pause that the
Studio waits for after typing.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image

from kiosk.authoring.exhibit.media import ASSETS
from kiosk.authoring.exhibit.model import ExhibitObject, ObjectTrigger
from tests.rigs.studio import DeskStudio, StudioTab, chromium, stored_draft

TRIES = 5
SHOWS = "([selector, words]) => document.querySelector(selector)?.textContent.includes(words)"


def lamp(n):
    return ExhibitObject(
        id=f"lamp_{n}",
        title={"en": f"Lamp {n}", "cy": f"Llusern {n}"},
        text={"en": f"It is lamp {n}. " * 25, "cy": f"Dyma lusern {n}. " * 25},
        photo=f"{ASSETS}/{n:016x}.jpg",
        trigger=ObjectTrigger(value=f"1974.{n}"),
    )


class Stopwatch:
    """Counts the time that passes, and the CPU time of the Studio and of the page's thread."""

    def __init__(self, studio, page):
        self._page, self._clock = page, (~studio.process.pid << 3) | 2  # Linux's clock for a pid.
        self._tools = page.context.new_cdp_session(page)
        self._tools.send("Performance.enable")
        self.results = defaultdict(list)

    def _now(self):
        metrics = self._tools.send("Performance.getMetrics")["metrics"]
        in_page = next(each["value"] for each in metrics if each["name"] == "ThreadTime")
        return time.perf_counter(), time.clock_gettime(self._clock), in_page

    def measure(self, name, act, selector, words):
        before = self._now()
        act()
        self._page.wait_for_function(SHOWS, arg=[selector, words], polling=10)
        self.results[name].append([b - a for a, b in zip(before, self._now(), strict=True)])


def try_once(page, watch, n):
    def click(selector):
        return lambda: page.eval_on_selector(selector, "element => element.click()")

    def enter(label, text):
        script = """(field, text) => {
            field.value = text;
            for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind));
        }"""
        return lambda: page.eval_on_selector(f'[aria-label="{label}"]', script, text)

    watch.measure("Move an object", click('[title$=" down"]'), ".object", f"Lamp {(n + 1) % 2}")
    watch.measure("Search", enter("Search", f"1974.{100 + n}"), ".object", f"Lamp {100 + n}")
    watch.measure("Open an object", click(".object"), "h1", f"Lamp {100 + n}")
    watch.measure("Save an edit", enter("Title in English", "Davy lamp"), "h1", "Davy lamp")
    watch.measure("Undo", click('[title="Undo"]'), ".status", "Undone")
    watch.measure("Open the list", click("nav a"), "h1", "Objects")


def main(count=500):
    with TemporaryDirectory() as scratch, chromium() as window:
        folder = stored_draft(Path(scratch, "a"), [*map(lamp, range(int(count)))], ["en", "cy"])
        (folder / ASSETS).mkdir(parents=True)
        for n in range(int(count)):
            Image.new("RGB", (320, 240), (n % 256, n // 256, 90)).save(folder / lamp(n).photo)
        with DeskStudio(Path(scratch), folder) as studio:
            (tab := StudioTab(window)).open(studio.address)
            watch = Stopwatch(studio, tab.page)
            for n in range(TRIES):
                try_once(tab.page, watch, n)
    print(f"With {int(count):,} objects, in ms: in all, and CPU in the Studio and in the page")
    for name, tries in watch.results.items():
        figures = (f"{1000 * median(each):6.0f}" for each in zip(*tries, strict=True))
        print(f"{name:<16}", *figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
