"""The `[microphone]` table."""

from pathlib import Path

from pydantic import Field

from hardware.options import DeviceOptions


class MicrophoneOptions(DeviceOptions):
    model: Path = Field(
        Path("/var/lib/wayside/speech-model"),
        title="Speech model",
        description="the folder of an unpacked Vosk model for the story's language",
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
