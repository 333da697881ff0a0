"""The `[microphone]` table."""

from pathlib import Path

from pydantic import Field

from hardware.options import DeviceOptions


class MicrophoneOptions(DeviceOptions):
    model: Path | None = Field(
        None,
        title="Speech model",
        description="the folder of an unpacked Vosk model, in place of the one installed last",
    )
    device: str | None = Field(
        None,
        min_length=1,
        description='part of a name that `arecord -l` lists, such as "USB"',
    )
    push_to_talk: bool = Field(True, description="true, or false to listen all the time")
    longest_seconds: float = Field(
        8,
        title="Longest utterance",
        ge=1,
        le=60,
        description="seconds after which an utterance ends, from 1 to 60",
    )
