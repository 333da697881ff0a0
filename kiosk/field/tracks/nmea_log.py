"""An NMEA log to a track. It is what the receiver said, so nothing is filled in."""

import re
from dataclasses import replace
from functools import reduce
from operator import xor

from hardware.gps import Fix, NmeaReader
from kiosk.field.tracks.remarks import Remark, Remarks
from kiosk.field.tracks.timing import timed
from kiosk.field.tracks.track import Track, TrackError

_ANY_SENTENCE = re.compile(r"\$[A-Z]{4,6},")
_OF_USE = re.compile(
    r"\$(?!P)[A-Z]{2}(?:RMC|GGA|GLL|ZDA),(?:[\w ,.+-]{0,200}\*\w\w|[\w,.+-]{0,200})", re.ASCII
)
_COMMENT = re.compile(r"(?:\A|[\r\n])[ \t]*(?:#|//)[ -~]*")


def has_sentences(text: str) -> bool:
    return bool(_ANY_SENTENCE.search(text))


def read_nmea(text: str) -> Track:
    remarks, reader = Remarks(), NmeaReader()
    sentences = _OF_USE.findall(_COMMENT.sub("\n", text))
    if all(sentence[3:6] == "ZDA" for sentence in sentences):
        raise TrackError("has no positions: the log has no RMC, GGA or GLL sentence.")
    if len(sentences) > 1 and not any("*" in sentence for sentence in sentences):
        remarks[Remark.UNCHECKED] = 1
        sentences = [f"{each}*{reduce(xor, each[1:].encode()):02X}" for each in sentences]
    fixes = _dated_fixes(reader, sentences)
    if not reader.sentences:
        raise TrackError("has no positions: every one is cut off or fails its checksum.")
    remarks[Remark.DAMAGED] = len(sentences) - reader.sentences
    if not fixes:
        remarks[Remark.NEVER_FIXED] = 1
        return Track((), None, remarks.in_words())
    remarks[Remark.VOID] = reader.epochs - len(fixes)
    walk = timed([fixes], remarks, may_be_drawn=False)
    return walk.as_track(walk.segments[0].fixes, remarks)


def _dated_fixes(reader: NmeaReader, sentences: list[str]) -> list[Fix]:
    """A log may pause for longer than the time of day can tell."""
    found: list[tuple[Fix, float | None]] = []
    for sentence in sentences:
        midnight, epochs = reader.midnight, reader.epochs
        for fix in reader.feed(f"{sentence}\n".encode()):
            # A fix that is let out by the next epoch has the date of its own.
            found.append((fix, reader.midnight if reader.epochs == epochs else midnight))
    found += [(fix, reader.midnight) for fix in reader.finish()]
    first = next((midnight for _, midnight in found if midnight), 0)
    return [replace(fix, at=fix.at + (midnight or first)) for fix, midnight in found]
