"""Visit after visit to a whole kiosk, by visitors and staff who do anything at all.

    python -m tests.soak.visits [VISITS] [--seed N] [--size 480x320]

The window, the camera's adapter and decoder, the mixer and the fleet's server are real. The
camera's library and the sound card are faked, and the clocks skip ahead. A seed gives the same
visitors and deals, but threads may lead them other ways.

It exits with 1 on any exception, even one that the kiosk logs and carries on from. A run that is
long enough also fails if something that the kiosk uses keeps growing, or if any of `MUST_HAPPEN`
never did.
"""

import argparse
import logging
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
from tests.rigs.screen.window import virtual_display
from tests.soak import gauges
from tests.soak.venue import ON_THE_SERVER, Venue

ENOUGH_TO_JUDGE = 400
"""Visits. In fewer, too much is still being met for the first time."""
VISITS_TO_A_STAY, VISITS_TO_A_MEASURE, VISITS_TO_A_ROUND = 7, 20, 100
"""Each round has a push, a server that is down for a while, and a camera that is pulled out."""
PATIENCE = 120
MUST_HAPPEN = (
    *("deeds on a page", "deeds in a reign", "deeds at a table"),
    *("visits finished", "visits left to the idle reset"),
    *("codes read by the camera", "returns of the camera", "photographs opened"),
    *("stays in staff mode", "settings that staff changed", "files that staff saved"),
    *("clips heard", "interface sounds heard", "speeches heard"),
    *("changes of language in a story", "changes to a story's translation"),
    *(*ON_THE_SERVER, "pushes taken", "returns of the server", "visits in a group"),
)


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


class SkippingBus(Bus):
    """A bus whose clock skips ahead, and which counts what the camera reads."""

    def __init__(self, tally):
        super().__init__(clock=lambda: time.monotonic() + self._skipped)
        self._skipped, self._tally = 0, tally
        self.last_code = None

    def skip(self, seconds):
        self._skipped += seconds

    def publish(self, event):
        if event.source == "camera":
            self._tally["codes read by the camera"] += 1
            self.last_code = event.value
        super().publish(event)


class Soak:
    def __init__(self, options, venue, tally):
        self._options, self._venue, self._tally = options, venue, tally
        self._visits, self._measures = 0, []
        self._visitor = self._staff = None
        self._faults = Faults(self._whereabouts)

    def run(self):
        self._window = open_window(ScreenSettings(size=self._options.size))

        from kiosk.app import main as app
        from kiosk.tasks import running
        from kiosk.ui import frame_loop

        serve, venue = app.Kiosk.run, self._venue

        async def serve_visitors(kiosk, on_opened):
            async with running(self._use(kiosk)):
                await serve(kiosk, on_opened)

        with (
            mock.patch.object(app.Kiosk, "run", serve_visitors),
            mock.patch.object(app, "Bus", return_value=SkippingBus(self._tally)),
            mock.patch.multiple(frame_loop, FRAME_SECONDS=0, BREATH_SECONDS=0, DOZE_SECONDS=0),
            # Or collecting would be nearly half of the cost.
            mock.patch.multiple("kiosk.ui.memory", WORTH_COLLECTING=40_000, TOO_MANY=40_000),
            mock.patch("kiosk.ui.window.open_window", return_value=self._window),
            mock.patch("secrets.randbits", Random(self._options.seed).getrandbits),
        ):
            run(venue.stories, settings_path=venue.settings, data=venue.data, fullscreen=True)

    def report(self):
        """Says whether all is well."""
        tally, faults = self._tally, self._faults.met.total()
        never = [what for what in MUST_HAPPEN if not tally[what]]
        for what in sorted({*tally, *MUST_HAPPEN}):
            print(f"{tally[what]:9,} {what}")
        if self._staff:
            print(f"Staff's pages: {', '.join(sorted(self._staff.pages))}")
        if is_judged := self._visits >= ENOUGH_TO_JUDGE:
            print(gauges.table(self._measures))
            print(f"Never happened: {', '.join(never) or 'nothing'}")
        else:
            print("Too few visits to judge growth, or what never happened.")
        print(f"{self._visits:,} visits, {faults} faults, {sum(os.times()[:4]):.0f} s of CPU")
        is_whole = self._visits == self._options.visits
        return is_whole and not (
            faults or (is_judged and (never or gauges.growing(self._measures)))
        )

    async def _use(self, kiosk):
        from kivy.base import stopTouchApp

        from tests.soak.hands import Hands
        from tests.soak.random_staff import RandomStaff
        from tests.soak.random_visitor import RandomVisitor

        self._kiosk, self._hands = kiosk, Hands(self._window)
        try:
            await self._hands.settle()
            scene = kiosk, self._hands, self._venue, Random(self._options.seed), self._tally
            self._visitor, self._staff = RandomVisitor(*scene), RandomStaff(*scene)
            while self._visits < self._options.visits:
                await self._visit()
                self._visits += 1
                await self._have_mishap()
                if self._visits % VISITS_TO_A_MEASURE == 0:
                    await self._measure()
        except Exception as error:
            self._faults.note(error)
        finally:
            stopTouchApp()

    async def _visit(self):
        """Staff come in turn during a visit and before one."""
        stays, rest = divmod(self._visits, VISITS_TO_A_STAY)
        if rest == 0 and stays % 2:
            await self._staff.stay()
            await self._visitor.go_away()
        await self._visitor.visit(self._staff.stay if rest == stays % 2 == 0 else None)

    async def _have_mishap(self):
        """Each is over before the gauges are next read."""
        venue, library = self._venue, self._kiosk.data.live_library
        match self._visits % VISITS_TO_A_ROUND:
            case 11:
                self._turn = library.state.turn
                venue.begin_push()
            case 18:
                await self._count("pushes taken", lambda: library.state.turn > self._turn)
                venue.end_push()
            case 31:
                venue.server.kill()
            case 35:
                venue.server.start()
            case 38:
                await self._count(
                    "returns of the server", lambda: self._kiosk._network.tokens.is_up
                )
            case 51:
                self._opens, venue.camera.plugged = venue.camera.opens, False
            case 54:
                venue.camera.plugged = True
            case 58:
                await self._count("returns of the camera", lambda: venue.camera.opens > self._opens)

    async def _count(self, what, has_happened):
        assert await self._hands.wait_until(has_happened, PATIENCE), f"Waited for one of the {what}"
        self._tally[what] += 1
        await self._hands.settle()

    async def _measure(self):
        await self._hands.settle()
        # A sound that has been stopped is decoded for a moment more.
        await self._hands.wait_until(
            lambda: all(t.name != "track" for t in threading.enumerate()), 5
        )
        self._venue.camera.forget_calls()
        # These have a bound too, but each may hold a story that a push has since replaced.
        self._kiosk.data.recent.clear()
        self._measures.append(measure := gauges.measure(self._venue.data))
        figures = "; ".join(f"{name} {value:.0f}" for name, value in measure.gauges.items())
        print(f"{self._visits:,} visits: {figures}", file=sys.stderr)

    def _whereabouts(self):
        deeds = ", ".join(self._hands.lately) if self._visitor else "nothing"
        return f"In visit {self._visits + 1}, after {deeds}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("visits", nargs="?", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", default="480x320")
    options, tally = parser.parse_args(), Counter()
    with (
        TemporaryDirectory() as folder,
        virtual_display(parse_size(options.size)) as display,
        Venue(Path(folder), tally) as venue,
    ):
        os.environ.update(display)
        venue.open()
        soak = Soak(options, venue, tally)
        soak.run()
        venue.count_on_server()
    return 0 if soak.report() else 1


if __name__ == "__main__":
    sys.exit(main())
