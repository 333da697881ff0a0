"""Visit after visit to the examples, by visitors who do anything at all, on the real window.

    python -m tests.soak.visits [VISITS] [--seed N] [--size 480x320] [--minutes N]

It exits with 1 on any exception, even one that the kiosk logs and carries on from, and if anything
that the kiosk uses is still growing in the last quarter of the run. There is no camera, the sound
card is faked, and the clocks skip ahead. A seed gives the same visitors and deals, but threads may
lead them other ways.
"""

import argparse
import logging
import math
import os
import sys
import threading
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest import mock

from hardware.bus import Bus
from kiosk.cli.run import run
from kiosk.site.settings.model import ScreenSettings, parse_size
from kiosk.ui.window import open_window
from tests.rigs.screen import gauges
from tests.rigs.screen.window import virtual_display

ENOUGH_TO_JUDGE = 200
"""Visits. In fewer, the caches are still filling."""
VISITS_TO_A_READING = 10


class Faults(logging.Handler):
    """Prints each kind of fault the first time that it is met."""

    def __init__(self, whereabouts):
        super().__init__()
        self.met, self._whereabouts = Counter(), whereabouts
        logging.getLogger().addHandler(self)
        threading.excepthook = sys.unraisablehook = lambda failure: self.note(failure.exc_value)

    def emit(self, record):
        if record.exc_info or record.levelno >= logging.ERROR:
            self.note(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def note(self, error):
        lines = traceback.format_exception(error)
        self.met[kind := "".join(lines[-2:])] += 1
        if self.met[kind] == 1:
            print(f"{self._whereabouts()}:\n{''.join(lines)}", flush=True)


class SoundCard:
    """It plays a hundred times too fast."""

    write_available = 48_000

    def __init__(self, _pcm):
        pass

    def start(self):
        pass

    close = start

    def write(self, _):
        time.sleep(0.0005)


class Soak:
    def __init__(self, options, data):
        self._options, self._data = options, data
        self._random = Random(options.seed)
        self._skipped = self._visits = 0
        self._readings, self._wanderer = [], None
        self._faults = Faults(self._whereabouts)

    def run(self):
        self._window = open_window(ScreenSettings(size=self._options.size))

        from kiosk.app import main as app
        from kiosk.tasks import running
        from kiosk.ui import frame_loop

        serve = app.Kiosk.run

        async def serve_visitors(kiosk, on_opened):
            async with running(self._visit(kiosk)):
                await serve(kiosk, on_opened)

        (settings := self._data / "settings.toml").write_text("camera.enabled = false")
        with (
            mock.patch.object(app.Kiosk, "run", serve_visitors),
            mock.patch.object(app, "Bus", return_value=Bus(clock=self._clock)),
            mock.patch.multiple(frame_loop, FRAME_SECONDS=0, BREATH_SECONDS=0, DOZE_SECONDS=0),
            mock.patch("kiosk.ui.window.open_window", return_value=self._window),
            mock.patch("kiosk.sound.loudspeaker.open_stream", SoundCard),
            mock.patch.dict("os.environ", PULSE_SERVER=""),
            mock.patch("secrets.randbits", Random(self._options.seed).getrandbits),
        ):
            run(settings_path=settings, data=self._data)

    def report(self):
        """Says whether all is well."""
        for what, count in sorted(self._wanderer.tally.items()):
            print(f"{count:9,} {what}")
        faults, is_judged = self._faults.met.total(), self._visits >= ENOUGH_TO_JUDGE
        print(gauges.table(self._readings) if is_judged else "Too few visits to judge growth.")
        print(f"{self._visits:,} visits, {faults} faults, {time.process_time():.0f} s of CPU")
        return not (faults or (is_judged and gauges.growing(self._readings)))

    async def _visit(self, kiosk):
        from kivy.base import stopTouchApp

        from tests.rigs.screen.hands import Hands
        from tests.rigs.screen.random_taps import Wanderer

        hands, deadline = Hands(self._window), time.monotonic() + 60 * self._options.minutes
        self._wanderer = Wanderer(self._window, kiosk, hands, self._random, self._skip)
        try:
            await hands.settle()
            while self._visits < self._options.visits and time.monotonic() < deadline:
                await self._wanderer.visit()
                self._visits += 1
                if self._visits % VISITS_TO_A_READING == 0:
                    await hands.settle()
                    self._readings.append(gauges.read_gauges(self._data))
                    self._show_progress()
        except Exception as error:
            self._faults.note(error)
        finally:
            stopTouchApp()

    def _show_progress(self):
        figures = "; ".join(f"{name} {value:.0f}" for name, value in self._readings[-1].items())
        print(f"{self._visits:,} visits: {figures}", file=sys.stderr)

    def _clock(self):
        return time.monotonic() + self._skipped

    def _skip(self, seconds):
        self._skipped += seconds

    def _whereabouts(self):
        deeds = ", ".join(self._wanderer.lately) if self._wanderer else "nothing"
        return f"In visit {self._visits + 1}, after {deeds}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("visits", nargs="?", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", default="480x320")
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop after so long")
    options = parser.parse_args()
    with TemporaryDirectory() as data, virtual_display(parse_size(options.size)) as display:
        os.environ.update(display)
        soak = Soak(options, Path(data))
        soak.run()
        return 0 if soak.report() else 1


if __name__ == "__main__":
    sys.exit(main())
