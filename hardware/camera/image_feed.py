"""An image file in place of the camera."""

from pathlib import Path

from hardware.bus import Bus
from hardware.camera.decoder_process import DecoderProcess
from hardware.events import TriggerEvent


async def show_image(bus: Bus, path: str | Path) -> int:
    """Publish a scan for each code in the file, and count them. Raises `ImageError`."""
    shown_at = bus.clock()
    async with DecoderProcess() as decoder:
        values = await decoder.read_file(path)
    for value in values:
        bus.publish(TriggerEvent("scan", value, "image", shown_at))
    return len(values)
