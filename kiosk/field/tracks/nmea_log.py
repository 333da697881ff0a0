"""Reads an NMEA log as the receiver said it, filled in only if it was thinned."""

import re
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import xor
from statistics import median_low

from hardware.gps import Fix, NmeaReader
from hardware.gps.filter import GAP_SECONDS
from kiosk.field.tracks.filling import filled
from kiosk.field.tracks.timing import timed
from kiosk.field.tracks.track import Remark, Remarks, Track, TrackError

_ANY_SENTENCE = re.compile(r"\$[A-Z]{4,6},")
_OF_USE = re.compile(
    r"\$(?!P)[A-Z]{2}(?:RMC|GGA|GNS|GLL|ZDA),(?:[\w ,.+-]{0,200}\*\w\w|[\w,.+-]{0,200})", re.ASCII
)
_COMMENT = re.compile(r"(?:\A|[\r\n])[ \t]*(?:#|//)[ -~]*")


def has_sentences(text: str) -> bool:
    return bool(_ANY_SENTENCE.search(text))


def read_nmea(text: str) -> Track:
    remarks, reader = Remarks(), NmeaReader()
    sentences = _OF_USE.findall(_COMMENT.sub("\n", text))
    if all(sentence[3:6] == "ZDA" for sentence in sentences):
        raise TrackError("has no positions: the log has no RMC, GGA, GNS or GLL sentence.")
    if len(sentences) > 1 and not any("*" in sentence for sentence in sentences):
        remarks[Remark.UNCHECKED] = 1
        sentences = [f"{each}*{reduce(xor, each[1:].encode()):02X}" for each in sentences]
    spells = _spells_with_a_fix(reader, sentences)
    fixes = [fix for spell in spells for fix in spell]
    if not reader.sentences:
        raise TrackError("has no positions: every one is cut off or fails its checksum.")
    remarks[Remark.DAMAGED] = len(sentences) - reader.sentences
    if not fixes:
        remarks[Remark.NEVER_FIXED] = 1
        return Track((), None, remarks.in_words())
    remarks[Remark.VOID] = reader.epochs - len(fixes)
    if _is_thinned(spells):
        walk = timed(spells, remarks, may_be_drawn=False)
        return walk.as_track(filled(walk.segments, remarks), remarks)
    walk = timed([fixes], remarks, may_be_drawn=False)
    return walk.as_track(walk.segments[0].fixes, remarks)


def _is_thinned(spells: list[list[Fix]]) -> bool:
    """Says whether a logger kept only a fix every so often, of the many that it got."""
    intervals = [b.at - a.at for spell in spells for a, b in pairwise(spell)]
    return median_low(intervals or [0]) >= GAP_SECONDS


def _spells_with_a_fix(reader: NmeaReader, sentences: list[str]) -> list[list[Fix]]:
    """Groups the fixes between losses, with dates, as a log may pause for over a day."""
    found: list[tuple[Fix, int, float | None]] = []
    for sentence in sentences:
        midnight, epoch = reader.midnight, reader.epochs
        for fix in reader.feed(f"{sentence}\n".encode()):
            # A fix that is let out by the next epoch has the date of its own.
            found.append((fix, epoch, reader.midnight if reader.epochs == epoch else midnight))
    found += [(fix, reader.epochs, reader.midnight) for fix in reader.finish()]
    first = next((midnight for *_, midnight in found if midnight), 0)
    by_voids_before: dict[int, list[Fix]] = {}
    for number, (fix, epoch, midnight) in enumerate(found):
        dated = replace(fix, at=fix.at + (midnight or first))
        by_voids_before.setdefault(epoch - number, []).append(dated)
    return list(by_voids_before.values())
