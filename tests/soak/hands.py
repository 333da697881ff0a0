"""Fingers and keys inside the kiosk's own process, on clocks that skip ahead.

Import it once the window is open.
"""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from kivy.base import EventLoop
from kivy.clock import Clock
from kivy.input.motionevent import MotionEvent
from kivy.input.provider import MotionEventProvider

FRAME_SECONDS = 0.25
"""What each frame adds to Kivy's clock. Animations and timers run as on a very slow screen."""
STILL_FRAMES = 3


class Finger(MotionEvent):
    def __init__(self, number, point):
        super().__init__("soak", number, point, is_touch=True, type_id="touch")
        self.profile = ["pos"]

    def depack(self, point):
        width, height = EventLoop.window.size
        self.sx, self.sy = point[0] / (width - 1), point[1] / (height - 1)
        super().depack(point)


class Workers(ThreadPoolExecutor):
    """The event loop's threads, as many as a Pi gives it."""

    def __init__(self):
        super().__init__(max_workers=8)
        self.jobs = set()

    def submit(self, *job):
        self.jobs.add(future := super().submit(*job))
        future.add_done_callback(self.jobs.discard)
        return future


class Hands(MotionEventProvider):
    """Kivy polls it each frame, as it does a touchscreen. Points are from the bottom left."""

    def __init__(self, window):
        super().__init__("soak", None)
        self.window, self._touches, self._fingers = window, [], 0
        self.lately = deque(maxlen=12)
        """The names of the last deeds."""
        self._workers = Workers()
        self._frame = asyncio.Event()
        self._hurried = 0.0
        asyncio.get_running_loop().set_default_executor(self._workers)
        real_time = Clock.time
        Clock.time = lambda: real_time() + self._hurried
        EventLoop.add_input_provider(self)
        self._is_watched = False
        window.bind(on_draw=self._withhold, on_flip=self._withhold)

    def update(self, dispatch_fn):
        self._hurried += FRAME_SECONDS
        while self._touches:
            dispatch_fn(*self._touches.pop(0))
        self._frame.set()

    async def frame(self):
        self._frame.clear()
        await self._frame.wait()

    async def settle(self):
        """Until the disk and the pictures have caught up. Only the last frame is drawn."""
        still = 0
        while still < STILL_FRAMES:
            await self.frame()
            still = 0 if self._workers.jobs else still + 1
            while self._workers.jobs:
                time.sleep(0.0005)
        self._is_watched = True
        await self.frame()
        self._is_watched = False

    async def wait_until(self, is_done, seconds):
        """For what takes real time, as the camera and the server do."""
        deadline = time.monotonic() + seconds
        while not is_done() and time.monotonic() < deadline:
            time.sleep(0.005)  # Or frames would take all the time that the other threads need.
            await self.frame()
        return is_done()

    async def press(self, point):
        self._fingers += 1
        await self._report("begin", finger := Finger(self._fingers, point))
        return finger

    async def move(self, finger, point):
        finger.move(point)
        await self._report("update", finger)

    async def lift(self, finger):
        finger.update_time_end()
        await self._report("end", finger)

    async def stroke(self, start, *onwards):
        """With one point, it is a tap."""
        finger = await self.press(start)
        for point in onwards:
            await self.move(finger, point)
        await self.lift(finger)

    def key(self, code):
        self.window.dispatch("on_key_down", code, 0, None, [])
        self.window.dispatch("on_key_up", code, 0)

    def type(self, text):
        for letter in text:
            self.window.dispatch("on_textinput", letter)

    def _withhold(self, _):
        """Without a graphics card, the frames between would be a third of the cost."""
        return not self._is_watched

    async def _report(self, phase, finger):
        self._touches.append((phase, finger))
        await self.frame()
