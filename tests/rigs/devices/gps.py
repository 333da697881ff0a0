"""A receiver of our own making on a pseudo-terminal, and a real gpsd to read it."""

import asyncio
import contextlib
import math
import os
import pty
import socket
import subprocess
import time
import tty
from functools import reduce

METRES_PER_DEGREE = 111_195
MILL = (-41.2865, 174.7762)


def north_of(place, metres, east=0):
    lat, lng = place
    lng += east / METRES_PER_DEGREE / math.cos(math.radians(lat))
    return lat + metres / METRES_PER_DEGREE, (lng + 180) % 360 - 180


def sentence(body):
    return f"${body}*{reduce(int.__xor__, body.encode()):02X}\r\n".encode()


def epoch(second, place, *, hdop=1.0, void=False, talker="GN"):
    """One second's RMC and GGA. A void one still carries its place, as some receivers' do."""
    clock = time.strftime("%H%M%S.00", time.gmtime(second))
    where = f"{_angle(place[0], 2, 'NS')},{_angle(place[1], 3, 'EW')}" if place else ",,,"
    status, quality, mode = "V0N" if void or not place else "A1A"
    return [
        sentence(f"{talker}RMC,{clock},{status},{where},2.0,90.0,010625,,,{mode}"),
        sentence(f"{talker}GGA,{clock},{where},{quality},08,{hdop},12.5,M,20.0,M,,"),
    ]


def _angle(degrees, digits, sides):
    whole, minutes = divmod(round(abs(degrees) * 60, 5), 60)
    return f"{whole:0{digits}.0f}{minutes:08.5f},{sides[degrees < 0]}"


class Receiver:
    """Its seconds pass much faster than real ones. `path` outlasts an unplug, as udev's do."""

    def __init__(self, folder):
        self.path = folder / "receiver"
        self.place = None
        self.void = False
        self.second = 12 * 3600
        self._ends = ()

    def plug(self):
        self._ends = ours, theirs = pty.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        os.fchmod(theirs, 0o666)  # gpsd runs as nobody.
        self.path.symlink_to(os.ttyname(theirs))

    def unplug(self):
        self.path.unlink(missing_ok=True)
        for end in self._ends:
            os.close(end)
        self._ends = ()

    def write(self, data):
        if self._ends:
            with contextlib.suppress(BlockingIOError):
                os.write(self._ends[0], data)

    async def report(self, place):
        """One epoch, in pieces that ignore the ends of lines."""
        self.second += 1
        data = b"".join(epoch(self.second, place, void=self.void))
        for start in range(0, len(data), 53):
            self.write(data[start : start + 53])
            await asyncio.sleep(0.005)

    @contextlib.asynccontextmanager
    async def reporting(self, *, glitches=()):
        """Keep reporting `place`, but first whatever has been put into the list `glitches`."""

        async def keep_on():
            while True:
                await self.report(glitches.pop(0) if glitches else self.place)

        task = asyncio.create_task(keep_on())
        try:
            yield
        finally:
            task.cancel()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Gpsd:
    """It listens on loopback only."""

    def __init__(self, receiver):
        self.port = free_port()
        self._receiver = receiver
        self._process = None

    def start(self):
        device = self._receiver.path.resolve()
        # Short options only: gpsd 3.22 takes `--port N` for a device, and uses its default port.
        self._process = subprocess.Popen(
            ["/usr/sbin/gpsd", "-N", "-b", "-S", str(self.port), device],
            env=os.environ | {"GPSD_SHM_KEY": hex(0x57590000 + self.port)},  # Not the system's.
            user="nobody" if os.getuid() == 0 else None,
            stderr=subprocess.DEVNULL,
        )

    def stop(self):
        if self._process:
            self._process.terminate()
            try:
                self._process.wait(3)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
