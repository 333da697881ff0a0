"""Tags held to an NFC reader."""

from hardware.nfc.adapter import NfcAdapter, NfcOptions
from hardware.nfc.writing import NotBlankError, WriteError

__all__ = ["NfcAdapter", "NfcOptions", "NotBlankError", "WriteError"]
