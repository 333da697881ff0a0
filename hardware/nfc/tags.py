"""Reads the tag that is in the field.

nfcpy answers alike for a tag with no NDEF and for one that left mid-read. The first must fire
under its UID and the second must not, so the radio is watched for errors during the read.

This polls with `sense`, which raises when the reader is unplugged, where `connect` would not.
"""

import logging
from dataclasses import dataclass, field
from typing import Any

READS_TO_BE_SURE = 3
"""A tag with a weak signal may refuse a read, just as a locked one does every time."""

_SAK_CLASSIC = 0x18
_SAK_ISO_DEP = 0x20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tag:
    uid: str = field(repr=False)
    """Upper-case hex with no separators. It is empty if the tag makes one up for each tap."""
    value: str = field(repr=False)


PHONE = Tag("", "")
"""Something is there, but it has no UID of its own and says nothing."""


def read_tag(frontend: Any, known: Tag | None) -> Tag | None:
    """The tag that is there, if it can be read in full. `known` is not read again."""
    target = sense(frontend)
    if target is None:
        return None
    uid = uid_of(target)
    if known and uid and uid == known.uid:
        return known
    text = "" if is_classic(target) else _text(frontend, target)
    if not (text or uid):
        return PHONE
    return None if text is None else Tag(uid, text or uid)


def sense(frontend: Any) -> Any:
    from nfc.clf import RemoteTarget

    return frontend.sense(RemoteTarget("106A"), iterations=1)


def uid_of(target: Any) -> str:
    uid = bytes(target.sdd_res or target.rid_res[2:6])
    return "" if is_random_uid(uid) else uid.hex().upper()


def is_random_uid(uid: bytes) -> bool:
    return len(uid) == 4 and uid[0] == 0x08


def is_classic(target: Any) -> bool:
    """Whether the tag is a MIFARE Classic, which meets a read with silence, as if it had left."""
    sak = target.sel_res[0] if target.sel_res else 0
    return bool(sak & _SAK_CLASSIC) and not sak & _SAK_ISO_DEP


def _text(frontend: Any, target: Any) -> str | None:
    """What the tag says: "" for certainly nothing, and None if the read was cut short."""
    import nfc.tag

    uid = uid_of(target)
    for _ in range(READS_TO_BE_SURE):
        radio = WatchedRadio(frontend)
        try:
            tag = nfc.tag.activate(radio, target)
            if tag is None:
                return None
            radio.disturbed = False  # Activation tries commands that most tags ignore.
            if tag.ndef is not None:
                return _first_text(tag.ndef.records)
        except OSError:
            raise
        except Exception as error:  # Bad NDEF, and whatever else an odd tag sets off in nfcpy.
            log.debug("A tag could not be understood: %s", type(error).__name__)
        if radio.disturbed or (target := sense(frontend)) is None or uid_of(target) != uid:
            return None
    return ""


def _first_text(records: list[Any]) -> str:
    import ndef

    for record in records:
        match record:
            case ndef.TextRecord(text=text) | ndef.UriRecord(iri=text) if text:
                return str(text)
            case ndef.SmartposterRecord(resource=ndef.UriRecord(iri=text)) if text:
                return str(text)
    return ""


class WatchedRadio:
    """nfcpy's frontend, noting whether any command went unanswered."""

    def __init__(self, frontend: Any) -> None:
        self._frontend = frontend
        self.disturbed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._frontend, name)

    def exchange(self, command: bytes, timeout: float) -> Any:
        try:
            return self._frontend.exchange(command, timeout)
        except Exception:
            self.disturbed = True
            raise
