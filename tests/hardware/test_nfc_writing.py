import contextlib

import ndef
import pytest

from hardware.bus import Bus
from hardware.nfc import NfcAdapter, NfcOptions, NotBlankError, WriteError
from tests.rigs.devices.nfc import UID, Classic, Ntag, message, radio_field, text
from tests.rigs.devices.supervised import on_loop, supervised, until, values


@pytest.fixture
def field(monkeypatch):
    with radio_field(monkeypatch) as field:
        yield field


@contextlib.asynccontextmanager
async def holding(field, tag):
    adapter, bus = NfcAdapter(NfcOptions(device=field.device)), Bus(clock=field.clock)
    async with supervised(bus, adapter):
        await field.shows(tag)
        yield adapter, bus


def blank(**faults):
    tag = Ntag(b"")
    vars(tag).update(faults)
    return tag


@pytest.mark.parametrize("octets", [b"", message(ndef.Record())], ids=["new", "erased"])
@on_loop
async def test_a_blank_tag_says_what_was_written_at_its_next_tap(field, octets):
    async with holding(field, tag := Ntag(octets)) as (adapter, bus):
        await adapter.write(UID, "https://example.org/t/mlýn", as_uri=True)
        await field.shows(*[None] * 20, tag)
        assert await values(bus) == [UID, "https://example.org/t/mlýn"]
    assert [type(record) for record in tag.records] == [ndef.UriRecord]


@pytest.mark.parametrize(
    "octets", [text("old"), message(ndef.Record("text/vcard", data=b"x")), b"\x01\x02"]
)
@on_loop
async def test_content_of_any_kind_is_overwritten_only_when_asked(field, octets):
    async with holding(field, tag := Ntag(octets)) as (adapter, _):
        before = bytes(tag.memory)
        with pytest.raises(NotBlankError):
            await adapter.write(UID, "new")
        assert tag.memory == before
        await adapter.write(UID, "new", overwrite=True)
        await adapter.write(UID, "new")
    assert tag.records == [ndef.TextRecord("new")]


@pytest.mark.parametrize(
    ("tag", "words", "reason"),
    [
        (blank().lock(), "key", "is locked"),
        (blank(has_password=True), "key", "is locked"),
        (blank(), "k" * 200, "too small: it holds 142 bytes, and 207 are needed"),
        (blank(leaves_after_writes=2), "a text of several pages", "may be blank now"),
        (blank(keeps_writes=False), "key", "did not keep"),
        (Ntag(), "key", "kind of tag"),
        (Classic(UID), "key", "kind of tag"),
        (Ntag(b"", uid="04000000000001"), "key", "left the reader too soon"),
        (None, "key", "left the reader too soon"),
    ],
)
@on_loop
async def test_a_write_that_fails_says_why(field, tag, words, reason):
    async with holding(field, tag) as (adapter, _):
        with pytest.raises(WriteError, match=reason):
            await adapter.write(UID, words)


@on_loop
async def test_a_phone_is_noticed_and_an_unplugged_reader_writes_nothing(field):
    async with holding(field, None) as (adapter, bus):
        noticed = []
        adapter.on_phone = lambda: noticed.append(True)
        field.tag = Ntag(uid="08112233")
        await until(lambda: noticed)
        assert await values(bus) == []
        field.plugged_in = False
        with pytest.raises(WriteError, match="not answering"):
            await adapter.write(UID, "key")
