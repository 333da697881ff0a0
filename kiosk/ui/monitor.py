"""The physical display: which graphics card it is on, its real size, and its light."""

import asyncio
import ctypes
import logging
import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from ctypes import POINTER, c_char, c_int, c_uint32, c_void_p
from pathlib import Path
from typing import Any

CARDS = Path("/sys/class/drm")
BACKLIGHTS = Path("/sys/class/backlight")

_SHAPES_NOT_SIZES = {(160, 90), (160, 100), (1600, 900), (1600, 1000)}
"""What some displays give in place of their millimetres."""
_SHAPE_TOLERANCE = 0.15
_CONNECTED = 1
_LIGHT_ON, _LIGHT_OFF = "0", "4"
_DPMS_ON, _DPMS_OFF = 0, 3

log = logging.getLogger(__name__)


def connected_card(drm: Path = CARDS) -> str | None:
    """The number of the graphics card with a display on it, a DSI panel first.

    On a Pi 5 the panel is a card of its own, whose number varies from boot to boot.
    """
    for status in sorted(drm.glob("card*-*/status"), key=lambda s: ("DSI" not in s.parent.name, s)):
        card, connector = status.parent.name.split("-", 1)
        with suppress(OSError):
            if "Writeback" not in connector and status.read_text().strip() == "connected":
                return card.removeprefix("card")
    return None


class Monitor:
    """The display that a window fills. A window that fills none has no real size and no light."""

    def __init__(self, window: Any, *, is_filled: bool) -> None:
        self._window, self._is_filled = window, is_filled
        self._millimetres = reported_millimetres() if is_filled else []
        self._is_lit, self._changed = True, asyncio.Event()

    @property
    def pixels(self) -> tuple[int, int]:
        """The picture's size as the visitor sees it, after rotation."""
        width, height = self._window.size
        return width, height

    @property
    def width_mm(self) -> float | None:
        """The picture's width after rotation, if the display gives a size that can be true."""
        width, height = self._window.system_size
        for across, down in self._millimetres:
            if min(across, down) < 40 or (across, down) in _SHAPES_NOT_SIZES:
                continue
            # Some panels give their sides the other way round.
            shape = max(across, down) / min(across, down) * min(width, height) / max(width, height)
            if abs(shape - 1) < _SHAPE_TOLERANCE:
                return self.width_for_diagonal(math.hypot(across, down))
        return None

    def width_for_diagonal(self, millimetres: float) -> float:
        return round(millimetres * self.pixels[0] / math.hypot(*self.pixels), 1)

    def light(self, on: bool) -> None:
        if on != self._is_lit:
            self._is_lit = on
            self._changed.set()

    async def run(self, redraw: Callable[[], Awaitable[None]]) -> None:
        """Keeps the light as it is wanted, until cancelled. A crash may have left it off."""
        if not self._is_filled:
            return
        try:
            while True:
                self._changed.clear()
                await asyncio.to_thread(_switch_light, on := self._is_lit)
                if on:
                    # A display on standby has refused whatever was drawn meanwhile.
                    await redraw()
                await self._changed.wait()
        finally:
            _switch_light(True)


def _switch_light(on: bool) -> None:
    """Switches a panel's backlight. An HDMI display has none, and is put on standby."""
    try:
        switches = list(BACKLIGHTS.glob("*/bl_power"))
        for switch in switches:
            switch.write_text(_LIGHT_ON if on else _LIGHT_OFF)
        if not switches:
            _set_dpms(_DPMS_ON if on else _DPMS_OFF)
    except OSError as error:
        if not on:
            log.warning("The backlight cannot be turned off: %s", error)


# The leading fields of libdrm's structures.


class _DrmResources(ctypes.Structure):
    _fields_ = (
        *(("count_fbs", c_int), ("fbs", c_void_p), ("count_crtcs", c_int), ("crtcs", c_void_p)),
        *(("count_connectors", c_int), ("connectors", POINTER(c_uint32))),
    )


class _DrmConnector(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("id", "encoder", "type", "type_id", "connection")),
        *(("width_mm", c_uint32), ("height_mm", c_uint32), ("subpixel", c_int)),
        *(("count_modes", c_int), ("modes", c_void_p)),
        *(("count_props", c_int), ("props", POINTER(c_uint32))),
    )


class _DrmProperty(ctypes.Structure):
    _fields_ = (("id", c_uint32), ("flags", c_uint32), ("name", c_char * 32))


def _libdrm() -> Any:
    drm = ctypes.CDLL("libdrm.so.2")
    drm.drmModeGetResources.restype = POINTER(_DrmResources)
    drm.drmModeGetConnectorCurrent.restype = POINTER(_DrmConnector)
    drm.drmModeGetProperty.restype = POINTER(_DrmProperty)
    return drm


def _connectors(drm: Any, card: int) -> Iterator[_DrmConnector]:
    """Yields a card's connectors that have a display. Each lasts until the next is asked for."""
    if not (resources := drm.drmModeGetResources(card)):
        return
    numbers = resources[0].connectors[: resources[0].count_connectors]
    drm.drmModeFreeResources(resources)
    for number in numbers:
        if connector := drm.drmModeGetConnectorCurrent(card, number):
            if connector[0].connection == _CONNECTED and connector[0].encoder:
                yield connector[0]
            drm.drmModeFreeConnector(connector)


def reported_millimetres() -> list[tuple[int, int]]:
    """The size that each display of the card gives. A DSI panel's is nowhere in /sys."""
    with suppress(OSError), Path(f"/dev/dri/card{connected_card()}").open("rb") as card:
        return [(each.width_mm, each.height_mm) for each in _connectors(_libdrm(), card.fileno())]
    return []


def _set_dpms(state: int) -> None:
    """Sets a display's standby through SDL's own descriptor. Under X11 nothing happens."""
    drm = _libdrm()
    for link in list(Path("/proc/self/fd").iterdir()):
        card = int(link.name)
        if link.resolve().match("/dev/dri/card*") and drm.drmIsMaster(card):
            for connector in _connectors(drm, card):
                for number in connector.props[: connector.count_props]:
                    found = drm.drmModeGetProperty(card, number)
                    if found and found[0].name == b"DPMS":
                        drm.drmModeConnectorSetProperty(card, connector.id, number, state)
                    drm.drmModeFreeProperty(found)
            return
