"""Writes one text or URI record to the tag that is in the field, and reads it back."""

from typing import Any

from hardware.nfc.tags import WatchedRadio, is_classic, sense, uid_of

_GONE = "The tag left the reader too soon. Hold it still, and try again."
_CUT_SHORT = (
    "The tag left the reader while it was being written, so it may be blank now. "
    "Hold it still, and try again."
)
_LOCKED = "This tag is locked, so it cannot be written. It can still be bound by tapping it."
_WRONG_KIND = (
    "This kind of tag cannot be written. Use an NTAG213, 215 or 216, or bind it by tapping it."
)
_TOO_SMALL = (
    "This tag is too small: it holds {room} bytes, and {needed} are needed. "
    "Use a shorter text, or an NTAG215 or 216."
)
_NOT_KEPT = "The tag did not keep what was written. Try another tag."


class WriteError(Exception):
    """The tag does not hold what was asked for. The text says why, in words for staff."""


class NotBlankError(WriteError):
    """Nothing was written, because something would have been lost."""


def write_tag(frontend: Any, uid: str, text: str, *, as_uri: bool, overwrite: bool) -> None:
    """Write to the tag with this UID, and never to another that has taken its place."""
    import ndef
    import nfc.tag

    record = ndef.UriRecord(text) if as_uri else ndef.TextRecord(text)
    octets = b"".join(ndef.message_encoder([record]))
    area, radio = _open(frontend, uid)
    if area.octets == octets:
        return
    if not area.is_writeable:
        raise WriteError(_LOCKED)
    if len(octets) > area.capacity:
        raise WriteError(_TOO_SMALL.format(room=area.capacity, needed=len(octets)))
    if _has_content(area.octets) and not overwrite:
        raise NotBlankError("This tag is not blank")
    try:
        area.octets = octets
    except nfc.tag.TagCommandError as error:
        # A tag with a password, or with its lock bits set, claims to be writeable and then refuses.
        raise WriteError(_CUT_SHORT if radio.disturbed else _LOCKED) from error
    if _open(frontend, uid)[0].octets != octets:
        raise WriteError(_NOT_KEPT)


def _open(frontend: Any, uid: str) -> tuple[Any, WatchedRadio]:
    """The tag's NDEF area, read afresh."""
    import nfc.tag

    target = sense(frontend)
    if target is None or uid_of(target) != uid:
        raise WriteError(_GONE)
    if is_classic(target):
        raise WriteError(_WRONG_KIND)
    radio = WatchedRadio(frontend)
    try:
        tag = nfc.tag.activate(radio, target)
        radio.disturbed = tag is None
        area = tag and tag.ndef
    except OSError:
        raise
    except Exception:  # Whatever an odd tag sets off in nfcpy.
        area = None
    if area is None:
        raise WriteError(_GONE if radio.disturbed else _WRONG_KIND)
    return area, radio


def _has_content(octets: bytes) -> bool:
    """Whether the tag holds anything. Phone apps erase one by writing an empty record."""
    return octets not in (b"", b"\xd0\x00\x00", b"\xd8\x00\x00\x00")
