"""The camera loop's CPU beside pyzbar's on every frame. Run `python -m tests.bench.camera`."""

import asyncio
import logging
import time
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

from PIL import Image
from pyzbar import pyzbar

from hardware.bus import Bus
from hardware.camera.adapter import CameraAdapter
from tests.rigs.devices.camera import CameraRig, qr
from tests.rigs.devices.supervised import supervised, values

FRAMES = 600
SIZE = 640, 480
CODES = 60
FRAMES_SHOWN = 3
"""A third of a second, at the usual rate."""


class Film(CameraRig):
    """Its frames are made beforehand, since a real camera makes them at no cost to us."""

    def frames_of(self, scene, count):
        self.scene = scene
        return [self._lay_out(self._expose(*SIZE), "YUV420") for _ in range(count)]

    def play(self, frames):
        self._reel = cycle(frames)

    def _capture_request(self, wait=None):
        return SimpleNamespace(make_array=self._next_frame, release=lambda: None)

    def _next_frame(self, _):
        self.frames += 1
        return next(self._reel)

    async def run_on(self, frames):
        """In one sleep where it can, since polling would be counted too."""
        enough = self.frames + frames
        while (left := enough - self.frames) > 0:
            await asyncio.sleep(left / 200)


def cpu_with_children():
    children = " ".join(each.read_text() for each in Path("/proc/self/task").glob("*/children"))
    tasks = (task for pid in children.split() for task in Path(f"/proc/{pid}/task").iterdir())
    nanoseconds = sum(int((task / "schedstat").read_text().split()[0]) for task in tasks)
    return time.process_time() + nanoseconds / 1e9


async def ours(film, empty):
    """Seconds a frame, and how many codes it then reads of those that are held up briefly."""
    bus = Bus(capacity=2 * CODES)
    camera = CameraAdapter(CameraAdapter.Options(size=SIZE, frames_per_second=200))
    shown = [f"BENCH-{number}" for number in range(CODES)]
    reel = []
    for number, code in enumerate(shown):
        reel += empty[: 10 + number % 17]
        reel += film.frames_of(qr(code, scale=2 + number % 5), FRAMES_SHOWN)
    film.play(empty)
    async with supervised(bus, camera):
        await film.run_on(20)
        first, began = film.frames, cpu_with_children()
        await film.run_on(FRAMES)
        seconds = (cpu_with_children() - began) / (film.frames - first)
        film.play([*reel, *empty])
        await film.run_on(len(reel) + 2)
    return seconds, len(set(shown).intersection(await values(bus)))


def theirs(empty, **options):
    greys = [Image.fromarray(frame[: SIZE[1], : SIZE[0]]) for frame in empty]
    began = time.process_time()
    for number in range(FRAMES // 3):
        pyzbar.decode(greys[number % len(greys)], **options)
    return (time.process_time() - began) / (FRAMES // 3)


def main():
    logging.disable()  # picamera2 complains as the rig copies its signatures.
    with Film() as film:
        empty = film.frames_of(None, 30)
        seconds, read = asyncio.run(ours(film, empty))
    print(f"An empty, still scene at {SIZE[0]}x{SIZE[1]}, in CPU time a frame")
    print(f"{'Our loop, with its decoder':30}{seconds * 1000:6.2f} ms")
    peers = {"pyzbar": {}, "pyzbar, QR only": {"symbols": [pyzbar.ZBarSymbol.QRCODE]}}
    for name, options in peers.items():
        peer = theirs(empty, **options)
        print(f"{name:30}{peer * 1000:6.2f} ms   ours is {seconds / peer:.2f} of it")
    print(f"Codes read of those shown for {FRAMES_SHOWN} frames: {read} of {CODES}")


if __name__ == "__main__":
    main()
