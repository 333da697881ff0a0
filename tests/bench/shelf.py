"""From the start of the process to the shelf with its covers. Run `python -m tests.bench.shelf`.

It is `wayside run --kiosk` with the settings that the installer ships, beside the first frame of an
empty Kivy window. Python's bytecode is in place. The sides take turns, and the medians are given.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from kiosk.examples import examples
from kiosk.package import open_package
from kiosk.site.pin import Pin
from kiosk.storage.store import DATABASE, Store
from tests.rigs.screen.window import PATIENCE, ROOT, virtual_display

SIZE = 720, 1280
RUNS = 5
LATER = 2
"""Seconds from the shelf to a tap that is not at once."""
EMPTY_WINDOW = """\
import os, time
os.environ.update(KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1")
from kivy.config import Config
Config.setall("graphics", {"width": %d, "height": %d, "multisamples": 0})
from kivy.app import App
from kivy.core.window import Window
def flip(flip=Window.flip):
    flip()
    print([[time.monotonic(), time.process_time()]], flush=True)
    os._exit(0)
Window.flip = flip
App().run()
"""


def wayside(data, pause, *stories):
    with closing(Store(data / DATABASE)) as store:
        Pin(store).set("2580")
    options = "--kiosk", "--size", "{}x{}".format(*SIZE), "--data", data
    settings = "--settings", ROOT / "systemd/settings.toml"
    return "-m", "tests.rigs.screen.first_tap", str(pause), "run", *stories, *options, *settings


def timed(arguments, environment):
    """Seconds by the clock and of CPU: to the shelf, and then from any tap to its page."""
    began = time.monotonic()
    printed = subprocess.check_output(
        [sys.executable, *arguments],
        env=environment,
        cwd=ROOT,
        stderr=subprocess.DEVNULL,
        timeout=PATIENCE,
    )
    (clock, cpu), *tap = json.loads(printed)
    return clock - began, cpu, *(after - before for before, after in zip(*tap, strict=True))


def measure(folder, display):
    environment = os.environ | display | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    sides = {
        "An empty Kivy window": lambda _: ("-c", EMPTY_WINDOW % SIZE),
        "The examples, tapped at once": lambda data: wayside(data, 0),
        f"The examples, tapped after {LATER} s": lambda data: wayside(data, LATER),
        "The same stories, as the site's own": lambda data: wayside(data, LATER, *examples()),
    }
    runs = {name: [] for name in sides}
    for _ in range(1 + RUNS):
        for number, (name, side) in enumerate(sides.items()):
            data = folder / str(number)
            runs[name].append(timed(side(data), environment))
            with closing(Store(data / DATABASE)) as store:  # Or the next start would resume.
                store.erase_visit("")
                store.erase_visit(open_package(examples()[0]).id)
    # The first run writes the bytecode and the last good copies.
    return {name: [*map(median, zip(*each[1:], strict=True))] for name, each in runs.items()}


def main():
    with TemporaryDirectory() as folder, virtual_display(SIZE) as display:
        figures = measure(Path(folder), display)
    empty_clock, empty_cpu = next(iter(figures.values()))
    print(f"{'Start to the shelf, in seconds':38}clock  ratio    CPU  ratio   tap: clock    CPU")
    for name, (clock, cpu, *tap) in figures.items():
        start = f"{clock:7.2f}{clock / empty_clock:7.1f}{cpu:7.2f}{cpu / empty_cpu:7.1f}"
        print(f"{name:36}{start}      {''.join(f'{each:7.2f}' for each in tap)}")


if __name__ == "__main__":
    main()
