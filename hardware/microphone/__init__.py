"""Spoken words, recognised offline. No sound is ever stored."""

from hardware.microphone.adapter import MicrophoneAdapter
from hardware.microphone.options import MicrophoneOptions

__all__ = ["MicrophoneAdapter", "MicrophoneOptions"]
