"""The adapter that polls the NFC reader, and publishes one event for each tap."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import replace

from pydantic import Field

from hardware.adapter import Link
from hardware.bus import ABSENCE_SECONDS
from hardware.health import DeviceError
from hardware.nfc.reader import DEVICE_PATTERN, NfcReader
from hardware.nfc.tags import PHONE, Tag
from hardware.nfc.writing import WriteError
from hardware.options import DeviceOptions

OPEN_SECONDS = 20.0
LOOK_SECONDS = 10.0
PAUSE_SECONDS = 0.1

_NO_READER = "The NFC reader is not answering. Check its cable, and try again."


class NfcOptions(DeviceOptions):
    device: str | None = Field(
        default=None,
        pattern=DEVICE_PATTERN,
        description='a USB reader such as "usb:054c:06c1", or a PN532\'s serial port such as '
        '"/dev/serial0" or "tty:AMA0:pn532"; leave it out to find a USB reader',
    )


class NfcAdapter:
    name = "nfc"
    kinds = frozenset({"nfc"})
    Options = NfcOptions

    def __init__(self, options: NfcOptions) -> None:
        self.on_phone: Callable[[], None] = lambda: None
        """Called while a phone is held there. It makes no event, but staff are told why."""
        self._options = options
        self._running: tuple[Link, NfcReader] | None = None
        self._known_ports: set[object] = set()
        # These outlast a run, so that a tag left lying there does not fire at each restart.
        self._last_tag: Tag | None = None
        self._last_seen_at = -math.inf
        self._still_there = False

    async def run(self, link: Link) -> None:
        reader = NfcReader(self._options.device, self._known_ports)
        link.on_exit(reader.close)
        await link.call(reader.open, OPEN_SECONDS)

        def look() -> tuple[float, Tag | None]:
            return link.bus.clock(), reader.look(self._last_tag)

        self._running = link, reader
        try:
            while True:
                self._report(link, *await link.call(look, LOOK_SECONDS))
                link.working()
                await asyncio.sleep(PAUSE_SECONDS)
        finally:
            self._running = None

    async def write(
        self, uid: str, text: str, *, as_uri: bool = False, overwrite: bool = False
    ) -> None:
        """Write to the tag that is on the reader, between two looks. Raises `WriteError`."""
        if not self._running:
            raise WriteError(_NO_READER)
        link, reader = self._running
        try:
            await link.call(
                lambda: reader.write(uid, text, as_uri=as_uri, overwrite=overwrite), LOOK_SECONDS
            )
        except (DeviceError, TimeoutError) as error:
            raise WriteError(_NO_READER) from error

    def _report(self, link: Link, at: float, tag: Tag | None) -> None:
        if tag is PHONE:
            self.on_phone()
            tag = None
        if tag:
            event = replace(link.event("nfc", tag.value, at), details={"uid": tag.uid})
            link.bus.sight(event, unbroken=self._still_there and tag == self._last_tag)
            self._last_tag, self._last_seen_at = tag, at
        elif at - self._last_seen_at > ABSENCE_SECONDS:
            self._last_tag = None  # It may be rewritten before it comes back.
        self._still_there = tag is not None
