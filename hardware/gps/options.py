"""The `[gps]` table."""

from typing import Literal

from pydantic import Field

from hardware.options import DeviceOptions


class GpsOptions(DeviceOptions):
    host: str = Field(
        "127.0.0.1",
        title="Host of gpsd",
        min_length=1,
        description="the name or address of gpsd's host",
    )
    port: int = Field(
        2947, title="Port of gpsd", ge=1, le=65535, description="gpsd's port, from 1 to 65535"
    )
    serial: str | None = Field(
        None,
        title="Serial port",
        pattern="^/",
        description='a serial port to read in place of gpsd, such as "/dev/serial0"',
    )
    baud: Literal[4800, 9600, 19200, 38400, 57600, 115200] = Field(
        9600, title="Serial speed", description="4800, 9600, 19200, 38400, 57600 or 115200"
    )
