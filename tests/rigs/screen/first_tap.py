"""Runs `wayside ARGS` as far as the first page of a story, for `tests.bench.shelf`.

The first argument is the seconds from the shelf to a tap on its first cover. It prints the clock
and the CPU time at the shelf with its covers, at the tap and at the page.
"""

import gc
import json
import os
import sys
import time
from importlib import import_module


def note():
    return time.monotonic(), time.process_time()


async def tap_first_cover(display, pause):
    import asyncio

    async def first(kind):
        while not (found := [w for w in display.root.walk() if type(w).__name__ == kind]):
            await asyncio.sleep(0.002)
        return found[0]

    await (await first("Lobby")).covers_decoded()
    await display.frames.next_drawn()
    shelf = note()
    await asyncio.sleep(pause)
    tap = note()
    (await first("StoryCover")).action()
    await first("VisitScreen")
    await display.frames.next_drawn()
    print(json.dumps([shelf, tap, note()]), flush=True)
    os._exit(0)


def main():
    gc.disable()  # As `wayside` does before it imports anything.
    pause, module = float(sys.argv.pop(1)), import_module("kiosk.ui.window")
    open_window = module.open_window

    def open_and_follow(*arguments):
        window = open_window(*arguments)
        kiosk_class = import_module("kiosk.app.main").Kiosk
        run = kiosk_class.run

        async def run_and_tap(kiosk, on_opened):
            both = run(kiosk, on_opened), tap_first_cover(kiosk.display, pause)
            await import_module("asyncio").gather(*both)

        kiosk_class.run = run_and_tap
        return window

    module.open_window = open_and_follow
    import_module("kiosk.cli").main()


if __name__ == "__main__":
    main()
