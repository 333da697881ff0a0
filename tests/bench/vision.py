"""What a look for things costs, how well our cards are told apart, and whether codes wait for it.

Run `python -m tests.bench.vision`. It fetches the model, once, as the tests do.
"""

import asyncio
import io
import logging
import os
import statistics
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from hardware.bus import Bus
from hardware.camera import CameraAdapter
from hardware.health import State
from hardware.vision.adapter import RecogniserAdapter
from hardware.vision.model import model_file
from hardware.vision.process import RecogniserProcess
from tests.rigs.devices.camera import CameraRig, qr
from tests.rigs.devices.supervised import supervised, until
from tests.rigs.devices.vision import ART, card, held_up, with_model

THINGS, VIEWS = 200, 3
STILL_FRAMES = 50
CODES, FRAMES_SHOWN = 20, 3
NOT_CARDS = ("back", "badge", "cleared", "cover", "frame", "scene")
NAMES = sorted(path.stem for path in ART.glob("*.webp") if not path.stem.startswith(NOT_CARDS))
TAUGHT, STRANGERS = NAMES[::2], NAMES[1::2]


def view(name, seed, wall=None):
    frame = held_up(card(name, framed=True), f"{name} {seed}", wall=wall)
    frame.save(content := io.BytesIO(), "JPEG", quality=80)
    return content.getvalue()


def cpu_seconds(process):
    tasks = Path(f"/proc/{process._child.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def peak_megabytes(process):
    status = Path(f"/proc/{process._child.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


async def looks(process):
    room, results = card("scene-gallery"), Counter()
    taught = {name: [view(name, seed) for seed in range(VIEWS)] for name in TAUGHT}
    for name, views in taught.items():
        for each in views:
            await process.learn(name, each)
    for name in NAMES:
        thing = (await process.look(view(name, "later", room))).thing
        results[name in TAUGHT, "right" if thing == name else "wrong" if thing else "none"] += 1
    print(
        f"Our cards, in one frame: {results[True, 'right']} of {len(TAUGHT)} named, "
        f"{results[True, 'wrong']} wrongly. Others: "
        f"{results[False, 'wrong']} of {len(STRANGERS)} woke"
    )

    # Copies fill the shortlist with things that match, which is the most work that a look can be.
    for number, name in enumerate(islice(cycle(TAUGHT), THINGS - len(TAUGHT))):
        for each in taught[name]:
            await process.learn(f"copy {number}", each)
    seconds = []
    for name in TAUGHT:
        picture, began = view(name, "again", room), cpu_seconds(process)
        await process.look(picture)
        seconds.append(cpu_seconds(process) - began)
    print(
        f"A look at {THINGS} things: {statistics.median(seconds) * 1000:.0f} ms of CPU, "
        f"at most {max(seconds) * 1000:.0f}; "
        f"{peak_megabytes(process):.0f} MB at its peak"
    )


class OneThing(list):
    cache = None


async def still_scene():
    bus, camera = Bus(), CameraAdapter()
    recogniser = RecogniserAdapter(camera)
    recogniser.things = OneThing([("hamper", view("hamper", 0))])
    with CameraRig(held_up(card("hamper", framed=True), 1)) as rig:
        async with supervised(bus, camera, recogniser):
            await bus.receive()
            began, last = cpu_seconds(recogniser._process), rig.frames + STILL_FRAMES
            await until(lambda: rig.frames >= last)
            seconds = cpu_seconds(recogniser._process) - began
    print(f"The recogniser's CPU over {STILL_FRAMES} still frames: {seconds * 1000:.0f} ms")


async def codes(*, is_looking):
    """Shows codes briefly, each after a card, in real time. Every frame of a card is a new one."""
    bus, camera = Bus(capacity=4 * CODES), CameraAdapter()
    recogniser, delays = RecogniserAdapter(camera), []
    recogniser.things = OneThing([("hamper", view("hamper", 0))])
    cards = [held_up(card("hamper", framed=True), seed) for seed in range(FRAMES_SHOWN)]

    async def receive():
        while event := (await bus.receive()).event:
            if event.kind == "scan":
                delays.append(bus.clock() - event.captured_at)

    with CameraRig() as rig:
        async with supervised(bus, camera, *[recogniser] * is_looking) as supervisor:
            await until(lambda: all(h.state is State.WORKING for h in supervisor.health.values()))
            receiving = asyncio.create_task(receive())
            for number in range(CODES):
                for rig.scene in *cards, *[qr(f"BENCH-{number}")] * FRAMES_SHOWN:
                    await camera.next_frame()
            await camera.next_frame()
            receiving.cancel()
    print(
        f"Codes, {'while the recogniser looks' if is_looking else 'with no recogniser'}: "
        f"{len(delays)} of {CODES} read, {statistics.median(delays) * 1000:.0f} ms after the frame"
    )


async def measure():
    with TemporaryDirectory() as cache:
        async with RecogniserProcess(model_file(), Path(cache)) as process:
            await looks(process)
    await still_scene()
    for is_looking in False, True:
        await codes(is_looking=is_looking)


if __name__ == "__main__":
    logging.disable()  # picamera2 complains as the rig copies its signatures.
    os.environ.update(with_model())
    asyncio.run(measure())
