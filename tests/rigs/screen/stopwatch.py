"""Runs `wayside ARGS` with its real animations, and times its frames for `tests.bench.screen`.

Each line on standard input names a method of `Laps`, and gets its answer as one line of JSON.
Nothing here runs while the screen is still.
"""

import asyncio
import importlib
import json
import sys
import time
from functools import wraps
from random import Random
from typing import NamedTuple

from hardware.events import Control, TriggerEvent
from kiosk.engine.commands import Choose, Pick
from tests.rigs.random_commands import any_command
from tests.rigs.screen.fingers import push_finger
from tests.rigs.screen.stuck_sensor import stuck_sensor

STILL_SECONDS = 0.15
DOUBLE_TAP_SECONDS = 0.3
"""With the wait for stillness, long enough for a tap not to be taken for a double one."""
LOOK_SECONDS = 0.005


class Frame(NamedTuple):
    """Seconds of the loop thread's CPU since the frame before, and when this one was shown."""

    work: float
    drawing: float
    at: float
    step: int | None


class Stopwatch:
    def __init__(self, window, step):
        self._shown = asyncio.Event()
        self.restart()
        flip = window.flip

        def flip_and_note():
            flip()
            began, self._since = self._since, time.thread_time()
            drawing = self._since - self._drawing_since
            work = self._drawing_since - began
            self.frames.append(Frame(work, drawing, time.monotonic(), step()))
            self.cpu_at_frame = time.process_time()
            self._shown.set()

        window.flip = flip_and_note
        window.bind(on_draw=self._note_drawing)
        self._count_lettering_as_work()

    def restart(self):
        self.frames, self._began = [], time.process_time()
        self._since = self._drawing_since = time.thread_time()

    def own_seconds(self):
        """The CPU of all threads since the restart, without the drawing."""
        return time.process_time() - self._began - sum(frame.drawing for frame in self.frames)

    async def frame(self):
        """Gives the step of the story that it showed."""
        self._shown.clear()
        await self._shown.wait()
        return self.frames[-1].step

    async def still(self):
        """Gives the frames since the restart."""
        from kivy.animation import Animation

        seen = None
        while seen != len(self.frames) or Animation._instances:
            seen = len(self.frames)
            await asyncio.sleep(STILL_SECONDS)
        return self.frames

    def _count_lettering_as_work(self):
        """Kivy makes a line's pixels as it first draws it, which no graphics card would do."""
        from kivy.core.text import LabelBase

        fill = LabelBase._texture_fill

        @wraps(fill)
        def fill_and_note(label, texture):
            began = time.thread_time()
            fill(label, texture)
            self._drawing_since += time.thread_time() - began

        LabelBase._texture_fill = fill_and_note

    def _note_drawing(self, _):
        self._drawing_since = time.thread_time()


class Laps:
    def __init__(self, window, kiosk):
        self._window, self._bus, self._display = window, kiosk.bus, kiosk.display
        self._store = kiosk.data.store
        self._watch = Stopwatch(
            window, lambda: self._display.visit and self._display.visit.view.step
        )

    async def rest(self):
        await self._watch.still()

    async def drawing(self):
        """The seconds of it since the stopwatch was last restarted."""
        return sum(frame.drawing for frame in self._watch.frames)

    async def press(self, words):
        """The first control whose spoken or drawn words begin with these. It must lead away."""

        def has_words(widget):
            return (getattr(widget, "spoken", "") or getattr(widget, "text", "")).startswith(words)

        while not (control := next(filter(has_words, self._widgets()), None)):
            await asyncio.sleep(STILL_SECONDS)
        while not getattr(control, "action", None):
            control = control.parent
        control.action()
        while control.on_screen:
            await asyncio.sleep(LOOK_SECONDS)
        await self.rest()

    async def pages(self, count):
        """Each is drawn, but its animations are not waited for."""
        for _ in range(int(count)):
            await self._turn_page()
        await self.rest()

    async def play(self, count, seed):
        """Moves of any kind, ten to a second."""
        visit, random = self._display.visit, Random(seed)
        for _ in range(count):
            if command := any_command(visit.reading, random):
                visit.send(command)
            await asyncio.sleep(0.1)

    async def deal(self):
        self._watch.restart()
        await self._turn_page()
        return await self._watch.still()

    async def flip(self):
        self._watch.restart()
        card = self._find("CardGrid")[0]._cards[0]
        for _ in ("over", "back"):
            card.turn_over()
            await self._watch.still()
        return self._watch.frames

    async def swipe(self):
        """The card leans, flies off, and the next is dealt."""
        self._watch.restart()
        for _ in ("lean", "play"):
            self._bus.control(Control("left", "bench"))
            await self._watch.still()
        return self._watch.frames

    async def tap(self):
        """A finger on the first choice. It is timed to its page and its save, and to stillness."""
        await asyncio.sleep(DOUBLE_TAP_SECONDS)
        choice = self._find("Option")[0]
        x, y = choice.to_window(*choice.center)

        def touch():
            for phase in ("down", "up"):
                push_finger(self._window, phase, 0, x, self._window.height - y)

        began = time.process_time()
        lap = await self._to_page_and_save(touch)
        drawing = sum(frame.drawing for frame in await self._watch.still())
        return lap | {"until still": time.process_time() - began - drawing}

    async def scan(self, code, pause):
        """A page is turned, and the scan is due so long after its first frame.

        It is timed from then, so it includes the wait for whatever the loop is in the middle of.
        """
        await self._turn_page()
        due = time.monotonic() + pause
        self._watch.restart()
        while (left := due - time.monotonic()) > 0:
            spent = self._watch.own_seconds()
            await asyncio.sleep(min(left, LOOK_SECONDS))
        waited = self._watch.own_seconds() - spent if pause else 0
        event = TriggerEvent("scan", code, "bench")
        lap = await self._to_page_and_save(lambda: self._bus.publish(event))
        lap |= {"wall": time.monotonic() - due, "work": lap["work"] + waited}
        assert self._display.visit.view.interrupted
        await self._turn_page()
        await self.press("Back to the story")
        return lap

    async def _to_page_and_save(self, cause):
        """Seconds of CPU, in all threads, until the next step is both shown and on disk."""
        store, saves, loop = self._store, asyncio.Queue(), asyncio.get_running_loop()
        save_visit, step = store.save_visit, self._display.visit.view.step

        def save_and_tell(*arguments):
            is_saved = save_visit(*arguments)
            loop.call_soon_threadsafe(saves.put_nowait, time.process_time())
            return is_saved

        store.save_visit = save_and_tell
        self._watch.restart()
        began = time.process_time()
        cause()
        await self._frame_after(step)
        shown, drawing = self._watch.cpu_at_frame, await self.drawing()
        saved = await saves.get()
        del store.save_visit
        if saved > shown:
            drawing = await self.drawing()
        return {"work": max(shown, saved) - began - drawing, "drawing": drawing}

    async def flooded_taps(self, rate, count):
        """From each tap to its page, by the clock and in CPU, at `rate` stray events a second."""
        waits = []
        with stuck_sensor(self._bus, int(rate)):
            for _ in range(int(count)):
                await asyncio.sleep(0.3)
                began, spent = time.monotonic(), time.thread_time()
                await self._turn_page()
                waits.append((time.monotonic() - began, time.thread_time() - spent))
        return waits

    async def _turn_page(self):
        visit = self._display.visit
        view = visit.view
        visit.send(Pick(view.hand.cards[:1]) if view.hand else Choose(0))
        await self._frame_after(view.step)

    async def _frame_after(self, step):
        while await self._watch.frame() == step:
            pass

    def _find(self, kind):
        return [each for each in self._widgets() if type(each).__name__ == kind]

    def _widgets(self):
        return self._window.children[0].root.walk()


async def _obey(laps):
    lines = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(lines)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    while line := await lines.readline():
        name, *arguments = json.loads(line)
        print(json.dumps({"answer": await getattr(laps, name)(*arguments)}), flush=True)


def main():
    sys.argv.pop(1)  # The scene, for a camera that is not there.
    module = importlib.import_module("kiosk.ui.window")
    open_window = module.open_window

    def open_and_time(*arguments):
        window = open_window(*arguments)
        kiosk_class = importlib.import_module("kiosk.app.main").Kiosk
        run = kiosk_class.run

        async def run_and_obey(kiosk, on_opened):
            async with asyncio.TaskGroup() as group:
                obeying = group.create_task(_obey(Laps(window, kiosk)))
                await run(kiosk, on_opened)
                obeying.cancel()

        kiosk_class.run = run_and_obey
        return window

    module.open_window = open_and_time
    importlib.import_module("kiosk.cli").main()


if __name__ == "__main__":
    main()
