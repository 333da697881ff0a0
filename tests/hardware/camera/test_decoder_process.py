import asyncio
import contextlib
import os
import signal
import sys
from pathlib import Path

import pytest

from hardware.bus import Bus
from hardware.camera.decoder_process import DecoderProcess
from hardware.camera.image_feed import show_image
from hardware.events import Fenced
from hardware.images import ImageError
from hardware.requests import ChildError
from tests.rigs.devices.camera import qr, side_by_side
from tests.rigs.devices.supervised import Clock, on_loop, until, values

PARENT = """
import asyncio
from PIL import Image
from hardware.camera.decoder_process import DecoderProcess

async def main():
    async with DecoderProcess() as decoder:
        await decoder.read_frame(Image.new("L", (8, 8)))
        print(decoder._child.pid, flush=True)
        await asyncio.sleep(60)

asyncio.run(main())
"""


def frame(text):
    return qr(text, scale=16).convert("L")


def state_of(pid):
    """The kernel's letter for a process: T is stopped, and Z is dead."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


@pytest.mark.parametrize(("blow", "fate"), [(signal.SIGKILL, "crashed"), (signal.SIGSTOP, "hung")])
@on_loop
async def test_a_crash_or_a_hang_costs_one_frame(blow, fate):
    async with DecoderProcess(frame_seconds=2) as decoder:
        assert await decoder.read_frame(frame("café")) == ["café"]
        first = decoder._child.pid
        os.kill(first, blow)
        with pytest.raises(ChildError, match=fate):
            await decoder.read_frame(frame("lost"))
        assert await decoder.read_frame(frame("next")) == ["next"]
        second = decoder._child.pid
    assert [state_of(first), state_of(second)] == ["Z", "Z"]


@on_loop
async def test_a_cancelled_request_does_not_answer_the_next():
    async with DecoderProcess() as decoder:
        await decoder.read_frame(frame("first"))
        abandoned = asyncio.create_task(decoder.read_frame(frame("abandoned")))
        await asyncio.sleep(0)
        abandoned.cancel()
        assert await decoder.read_frame(frame("next")) == ["next"]


@on_loop
async def test_even_a_hung_child_dies_with_a_killed_parent():
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", PARENT, stdout=asyncio.subprocess.PIPE
    )
    child = int(await parent.stdout.readline())
    try:
        os.kill(child, signal.SIGSTOP)
        await until(lambda: state_of(child) == "T")
        parent.kill()
        await parent.wait()
        await until(lambda: state_of(child) == "Z")
    except BaseException:
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
        raise


@on_loop
async def test_each_showing_of_an_image_is_a_scan_of_each_code(tmp_path):
    bus = Bus()
    side_by_side(qr("a"), qr("b")).save(tmp_path / "two.png")
    assert [await show_image(bus, tmp_path / "two.png") for _ in range(2)] == [2, 2]
    assert sorted(await values(bus)) == ["a", "a", "b", "b"]
    with pytest.raises(ImageError, match="No such file"):
        await show_image(bus, tmp_path / "none.png")


@on_loop
async def test_an_image_shown_behind_the_fence_is_dropped_though_decoded_after(tmp_path):
    clock = Clock()
    bus = Bus(clock=clock)
    qr("a").save(tmp_path / "a.png")
    bus.set_fence(True)
    showing = asyncio.create_task(show_image(bus, tmp_path / "a.png"))
    await asyncio.sleep(0)
    clock.now = 1
    bus.set_fence(False)
    await showing
    assert await values(bus) == [Fenced("scan")]
