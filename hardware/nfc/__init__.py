"""Tags held to an NFC reader."""

from hardware.nfc.adapter import NfcAdapter, NfcOptions

__all__ = ["NfcAdapter", "NfcOptions"]
