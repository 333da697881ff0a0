import contextlib
import errno
import logging
import sys

import ndef
import pytest
import serial
from pydantic import ValidationError

from hardware.bus import Bus
from hardware.health import State
from hardware.nfc import NfcAdapter, NfcOptions
from tests.rigs.devices.nfc import UID, Classic, Ntag, Usb, message, radio_field, text
from tests.rigs.devices.supervised import drain, on_loop, supervised, values
from tests.rigs.site import FENCE, running_site

STORY = (
    "{define card key trigger=nfc, match=key, repeatable begin}A {event.value}.{end card}" + FENCE
)
LONG = "a text that takes the reader several reads to get through"
AWAY = [None] * 20


@pytest.fixture
def field(monkeypatch):
    with radio_field(monkeypatch) as field:
        yield field


@pytest.fixture
def usb(monkeypatch, field):
    return Usb(monkeypatch, field)


@contextlib.asynccontextmanager
async def reading(field):
    bus = Bus(clock=field.clock)
    async with supervised(bus, NfcAdapter(NfcOptions(device=field.device))):
        yield bus


def site_with(folder, field, device):
    return running_site(folder, STORY, NfcAdapter(NfcOptions(device=device)), clock=field.clock)


def weak(silent_from_page):
    tag = Ntag(text(LONG))
    tag.silent_from_page = silent_from_page
    return tag


def refusing(times):
    tag = Ntag(text(LONG))
    tag.refuses_from_page, tag.refusals = 8, times
    return tag


@on_loop
async def test_a_tag_wakes_a_card_unless_it_came_behind_the_fence(tmp_path, field):
    async with site_with(tmp_path, field, field.device) as site:
        await field.shows(Ntag(text("key")))
        await site.says("A key.")
        await site.choose("Sleep")
        await field.shows(None, *AWAY, Ntag(text("key")))
        await site.answers("fenced")
        await site.choose("Wake")
        await field.passes(3)
        assert site.said.count("A key.") == 1
        await field.shows(*AWAY, Ntag(text("key")))
        await site.says("A key.")


@on_loop
async def test_an_unplugged_reader_comes_back_and_a_resting_tag_stays_quiet(tmp_path, field):
    async with site_with(tmp_path, field, field.device) as site:
        await field.shows(Ntag(text("key")))
        field.plugged_in = False
        await site.health(State.MISSING, "Check its cable")
        await field.passes(3)
        field.plugged_in = True
        await site.health(State.WORKING)
        await field.shows(Ntag(text("second key"), uid="04000000000002"))
        await site.says("A second key.")
        assert site.said == ["A key.", "A second key."]


@pytest.mark.parametrize(
    ("tag", "value"),
    [
        pytest.param(Ntag(text("Kľúč 鍵")), "Kľúč 鍵", id="text"),
        pytest.param(Ntag(message(ndef.TextRecord("é", encoding="UTF-16"))), "é", id="utf-16"),
        pytest.param(Ntag(message(ndef.UriRecord("tel:123"))), "tel:123", id="uri"),
        pytest.param(Ntag(message(ndef.SmartposterRecord("tel:1", "Hi"))), "tel:1", id="poster"),
        pytest.param(
            Ntag(message(ndef.Record("image/png"), ndef.TextRecord(""), ndef.TextRecord("third"))),
            "third",
            id="first with text",
        ),
        pytest.param(Ntag(message(ndef.Record("image/png", data=b"1"))), UID, id="no text"),
        pytest.param(Ntag(b""), UID, id="blank"),
        pytest.param(Ntag(), UID, id="unformatted"),
        pytest.param(Ntag(text(LONG)[:20]), UID, id="cut-off record"),
        pytest.param(Ntag(b"\xd1\x01\x05T\x02en\xff\xfe"), UID, id="bad utf-8"),
        pytest.param(refusing(times=float("inf")), UID, id="locked"),
        pytest.param(refusing(times=2), LONG, id="refuses at first"),
        pytest.param(Classic("0abc00ef"), "0ABC00EF", id="classic"),
    ],
)
@on_loop
async def test_a_resting_tag_fires_once_with_its_value_and_uid(field, tag, value):
    async with reading(field) as bus:
        await field.shows(*[tag] * 20)
        events = [delivery.event for delivery in await drain(bus)]
    assert [(event.kind, event.value, event.details) for event in events] == [
        ("nfc", value, {"uid": tag.uid.hex().upper()})
    ]


@pytest.mark.parametrize("page", [0, 4, 8, 16])
@on_loop
async def test_a_half_read_tag_waits_until_it_can_be_read(field, page):
    async with reading(field) as bus:
        await field.shows(weak(page), None, *[weak(page)] * 6)
        assert await values(bus) == []
        await field.shows(Ntag(text(LONG)))
        assert await values(bus) == [LONG]


@on_loop
async def test_a_tag_at_the_edge_of_the_field_fires_once(field):
    tag = Ntag(text(LONG))
    async with reading(field) as bus:
        await field.shows(*[tag, None, weak(8), None, None] * 4, *[weak(4), None] * 12, tag)
        assert await values(bus) == [LONG]


@on_loop
async def test_a_tag_that_has_been_away_is_read_afresh(field):
    async with reading(field) as bus:
        await field.shows(Ntag(text("a")), *AWAY, Ntag(text("a")), *AWAY, Ntag(text("b")))
        assert await values(bus) == ["a", "a", "b"]


@on_loop
async def test_a_made_up_uid_is_never_used(field):
    async with reading(field) as bus:
        await field.shows(Ntag(uid="08112233"), Ntag(uid="08445566"))
        assert await values(bus) == []
        await field.shows(Ntag(text("a"), uid="08112233"), Ntag(text("a"), uid="08445566"))
        assert [delivery.event.details for delivery in await drain(bus)] == [{"uid": ""}]


@pytest.mark.parametrize("reader", [(0x054C, 0x06C1), (0x054C, 0x06C3), (0x072F, 0x2200)])
@on_loop
async def test_a_usb_reader_is_found_when_it_is_plugged_in(tmp_path, field, usb, reader, caplog):
    caplog.set_level(logging.DEBUG)
    usb.plug_in(0x1546, 0x01A7, "denied")  # Some other device.
    async with site_with(tmp_path, field, None) as site:
        await site.health(State.MISSING, "No NFC reader is plugged in")
        usb.plug_in(*reader)
        await field.shows(Ntag(text("key")))
        await site.says("A key.")
    assert not [record for record in caplog.records if record.name.startswith("nfc")]


@pytest.mark.parametrize(("fault", "advice"), [("denied", "no permission"), ("busy", "pcscd")])
@on_loop
async def test_a_usb_reader_that_will_not_open_is_explained(tmp_path, field, usb, fault, advice):
    usb.plug_in(0x054C, 0x06C3, fault)
    async with site_with(tmp_path, field, None) as site:
        assert "usb:054c:06c3" in (await site.health(State.FAILED, advice)).advice
        usb.plug_in(0x072F, 0x2200)
        await site.health(State.WORKING)


@pytest.mark.parametrize("device", ["/dev/ttyUSB7", "tty:USB7:pn532"])
@on_loop
async def test_only_the_named_serial_port_is_opened(tmp_path, field, monkeypatch, device):
    opened = set()

    def refuse(port):
        opened.add(port.port)
        raise serial.SerialException(errno.EACCES, "Permission denied")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    async with site_with(tmp_path, field, device) as site:
        await site.health(State.FAILED, "dialout")
    assert opened == {"/dev/ttyUSB7"}


@on_loop
async def test_a_port_or_library_that_is_not_there_is_explained(tmp_path, field, monkeypatch):
    async with site_with(tmp_path, field, str(tmp_path / "gone")) as site:
        await site.health(State.MISSING, "No NFC reader answers at")
        monkeypatch.setitem(sys.modules, "nfc", None)
        await site.health(State.MISSING, "`nfc` extra")


@pytest.mark.parametrize("device", ["usb", "tty", "", "usb:054c", "tty:USB:pn532", "tty:S0", "udp"])
def test_a_setting_must_name_one_device(device):
    with pytest.raises(ValidationError, match="device"):
        NfcOptions(device=device)
