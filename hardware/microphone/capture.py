"""The sound card, through sounddevice. It records only between `start` and `stop`."""

import contextlib
import queue
import time
from typing import Any, NamedTuple

from hardware.health import DeviceHungError, DeviceMissingError

CHUNK_SECONDS = 0.1
BACKLOG_SECONDS = 10.0
"""If recognition falls further behind than this, sound is dropped."""
STALL_SECONDS = 5.0

_LOST = "The microphone was unplugged, or another program is using it. Check its cable."


class Chunk(NamedTuple):
    sound: bytes
    began_at: float
    """On `time.monotonic`, which all processes share."""


class Capture:
    """One microphone, read in chunks. Its methods raise `DeviceError`."""

    def __init__(self, name: str | None) -> None:
        try:
            import sounddevice
        except Exception as error:
            raise DeviceMissingError(
                "The sound library is missing. Install Wayside's `microphone` extra, "
                "and the system package libportaudio2."
            ) from error
        self._library = sounddevice
        device = self._find(name)
        # USB microphones often refuse 16 kHz, so take their own rate and let Vosk convert it.
        self.rate = round(device["default_samplerate"])
        self._format = {
            "device": device["index"],
            "samplerate": self.rate,
            "channels": 1,
            "dtype": "int16",
        }
        self._stream: Any = None
        self._chunks: queue.Queue[Chunk] = queue.Queue(round(BACKLOG_SECONDS / CHUNK_SECONDS))
        self.check()

    @property
    def recording(self) -> bool:
        return self._stream is not None

    def check(self) -> None:
        """Raise if the microphone has gone. It records nothing."""
        try:
            self._library.check_input_settings(**self._format)
        except self._library.PortAudioError as error:
            raise DeviceMissingError(_LOST) from error

    def start(self) -> None:
        try:
            self._stream = self._library.RawInputStream(
                **self._format, blocksize=round(self.rate * CHUNK_SECONDS), callback=self._keep
            )
            self._stream.start()
        except self._library.PortAudioError as error:
            raise DeviceMissingError(_LOST) from error

    def stop(self) -> None:
        """Stop recording. What has been recorded can still be read."""
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close()

    def discard(self) -> None:
        """Stop, and forget what has not been read."""
        self.stop()
        while self.read():
            pass

    def read(self) -> Chunk | None:
        """The next chunk, or None once it is stopped and all has been read."""
        if not self.recording:
            return None if self._chunks.empty() else self._chunks.get()
        for _ in range(round(STALL_SECONDS / CHUNK_SECONDS)):
            with contextlib.suppress(queue.Empty):
                return self._chunks.get(timeout=CHUNK_SECONDS)
            if not self._stream.active:  # Losing the device raises nothing.
                raise DeviceMissingError(_LOST)
        raise DeviceHungError("The microphone sends no sound. Unplug it and plug it in again.")

    def _keep(self, sound: Any, *_: object) -> None:
        with contextlib.suppress(queue.Full):
            self._chunks.put_nowait(Chunk(bytes(sound), time.monotonic() - CHUNK_SECONDS))

    def _find(self, name: str | None) -> Any:
        inputs = [each for each in self._library.query_devices() if each["max_input_channels"]]
        if not inputs:
            raise DeviceMissingError(
                "No microphone was found. Plug one in, and check that `arecord -l` lists it."
            )
        if name is None:
            default = self._library.default.device["input"]
            return next((each for each in inputs if each["index"] == default), inputs[0])
        for device in inputs:
            if name.casefold() in device["name"].casefold():
                return device
        raise DeviceMissingError(
            f"No microphone has “{name}” in its name. Plug it in, or set `device` under "
            f"[microphone] to one of: {', '.join(each['name'] for each in inputs)}."
        )
