"""A PN532 and a GPS receiver on serial cables, with nfcpy's real driver and real pyserial."""

import asyncio
import subprocess
import sys
import termios
from pathlib import Path

import pytest
import serial
from nfc.clf import pn532 as driver
from nfc.clf.transport import TTY

from hardware.bus import Bus
from hardware.gps import GpsAdapter, GpsOptions, search
from hardware.health import State
from hardware.nfc import NfcAdapter, NfcOptions, pn532
from tests.rigs.devices.cables import Cable, CabledReceiver, Pn532
from tests.rigs.devices.gps import Gpsd, Receiver
from tests.rigs.devices.nfc import Ntag, text
from tests.rigs.devices.supervised import on_loop, supervised, until

KIOSK = """
import sys
from hardware.nfc import pn532, reader

pn532.LISTEN_SECONDS = 0
nfc = reader.NfcReader(sys.argv[1], set())
nfc.open()
print("Open", flush=True)
while True:
    nfc.look(None)
"""


class PatientTty(TTY):
    """nfcpy's port, for a rig whose thread may be slow on a busy machine."""

    def read(self, timeout):
        return super().read(20_000)

    def close(self):
        # nfcpy would flush away its last frame, which tells the chip to change speed.
        if self.tty:
            self.tty.close()


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    monkeypatch.setattr(search, "DEVICES", tmp_path)
    monkeypatch.setattr(search, "LISTEN_SECONDS", 0.2)
    monkeypatch.setattr(pn532, "LISTEN_SECONDS", 0.2)
    monkeypatch.setattr(pn532, "FIRST_ANSWER_MS", 200)


@pytest.fixture
def gps(tmp_path):
    """With no port in its settings, and a gpsd that has no receiver."""
    gpsd = Gpsd(Receiver(tmp_path))
    gpsd.start()
    yield GpsAdapter(GpsOptions(port=gpsd.port))
    gpsd.stop()


def nfc_at(cable):
    return NfcAdapter(NfcOptions(device=str(cable.path)))


async def reaches(supervisor, name, state, advice=""):
    def has_reached():
        health = supervisor.health[name]
        return health.state is state and advice in health.advice

    await until(has_reached)


async def tag_read_by(chip):
    chip.tag, bus = Ntag(text("brass-key")), Bus()
    async with supervised(bus, nfc_at(chip)):
        return (await bus.receive()).event.value


@on_loop
async def test_a_pn532_reads_a_tag_after_the_kiosk_was_killed(tmp_path):
    with Pn532(tmp_path / "ttyUSB0") as chip:
        command, root = [sys.executable, "-c", KIOSK, chip.path], Path(__file__).parents[2]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=root) as kiosk:
            said = kiosk.stdout.readline()
            kiosk.kill()
        assert (said, chip.baud) == (b"Open\n", 115200)
        assert await tag_read_by(chip) == "brass-key"


@on_loop
async def test_a_pn532_that_nfcpy_left_at_a_high_speed_is_brought_back(tmp_path):
    with Pn532(tmp_path / "ttyUSB0") as chip:
        driver.init(port := PatientTty(str(chip.path)))
        port.close()
        assert chip.baud == 921600
        assert await tag_read_by(chip) == "brass-key"
        assert chip.baud == 115200


@on_loop
async def test_an_unplugged_pn532_comes_back_but_a_receiver_in_its_place_is_left_alone(
    tmp_path, caplog
):
    path = tmp_path / "ttyUSB0"
    async with supervised(Bus(), NfcAdapter(NfcOptions(device=str(path)))) as supervisor:
        for _ in range(2):
            with Pn532(path):
                await reaches(supervisor, "nfc", State.WORKING)
            await reaches(supervisor, "nfc", State.MISSING, "answers at")
        with CabledReceiver(path, 4800) as receiver:
            await reaches(supervisor, "nfc", State.FAILED, "may be a GPS receiver")
    assert "Traceback" not in caplog.text
    assert receiver.received == b""


@on_loop
async def test_a_port_that_is_held_is_not_written_to(tmp_path, monkeypatch):
    monkeypatch.setattr(pn532, "LOCK_SECONDS", 0)
    with Cable(tmp_path / "ttyUSB0") as cable, serial.Serial(str(cable.path), exclusive=True):
        async with supervised(Bus(), nfc_at(cable)) as supervisor:
            await reaches(supervisor, "nfc", State.FAILED, "Another program")
    assert cable.received == b""


@pytest.mark.parametrize("baud", [4800, 115200])
@on_loop
async def test_a_receiver_is_found_at_its_speed_and_nothing_is_written(tmp_path, gps, baud):
    with (
        Pn532(tmp_path / "ttyUSB0") as chip,
        CabledReceiver(tmp_path / "ttyUSB1", baud) as receiver,
    ):
        async with supervised(Bus(), gps) as supervisor:
            await until(lambda: supervisor.readings("gps").get("Fix") == "-41.28650, 174.77620")
    assert chip.received == receiver.received == b""


@on_loop
async def test_a_silent_cable_is_no_receiver_and_its_board_is_not_restarted(tmp_path, gps):
    with Cable(tmp_path / "ttyUSB0") as cable, serial.Serial(str(cable.path)) as port:
        modes = cable.modes
        modes[2] |= termios.HUPCL
        termios.tcsetattr(port, termios.TCSANOW, modes)
        async with supervised(Bus(), gps) as supervisor:
            await reaches(supervisor, "gps", State.MISSING, "no GPS receiver")
        assert not cable.modes[2] & termios.HUPCL


@on_loop
async def test_the_search_for_a_receiver_leaves_a_working_pn532_alone(tmp_path, gps):
    bus = Bus()
    with Pn532(tmp_path / "ttyUSB0") as chip:
        async with supervised(bus, nfc_at(chip)) as of_nfc:
            await reaches(of_nfc, "nfc", State.WORKING)
            async with supervised(Bus(), gps) as of_gps:
                await reaches(of_gps, "gps", State.MISSING, "no GPS receiver")
                assert chip.is_in_step
                chip.tag = Ntag(text("brass-key"))
                assert (await asyncio.wait_for(bus.receive(), 20)).event.value == "brass-key"
