"""What was made up or left out in reading a track."""

from collections import Counter
from enum import Enum


class Remark(Enum):
    """In the order in which they are told. `{}` is how often it happened."""

    CUT_OFF = "The file is cut off. It is read as far as it goes."
    BROKEN = "The XML is broken at line {}. It is read as well as it can be."
    TRAILING = "What follows the end of the XML, from line {}, is left out."
    ROUTE = "There is no recorded track, so the route is walked."
    WAYPOINTS = "There is no track or route, so the waypoints are visited in turn."
    UNUSED_ROUTES = "The recorded track is used, and not the file's route."
    SEGMENTS = "Its {} parts are walked one after another, with no fix in between."
    SORTED = "The parts are put in the order of their times."
    NO_POSITION = "Points left out for having no position: {}."
    UNCHECKED = "The log has no checksums, so damage to it cannot be seen."
    DAMAGED = "Sentences left out as damaged or cut off: {}."
    VOID = "Reports left out because the receiver had no fix: {}."
    NEVER_FIXED = "The receiver never had a fix."
    IMPOSSIBLE_TIMES = "Times that nobody could keep are set aside."
    UNTIMED = "Points without times are walked at 1.3 metres a second."
    MISSING_TIMES = "Times made up where one was missing, repeated or out of order: {}."
    LONG_PAUSES = "Pauses shortened to one day: {}."
    FILLED = "Fixes filled in on straight lines between the points, one a second: {}."
    THINLY_FILLED = "It is so long that fixes are filled in only every {} seconds."
    LOSSES = "Gaps taken for a loss of fix, and not filled in: {}."
    JUMPS = "Jumps too wild to have been walked, and not filled in: {}."
    STOOD = "The walker stands for a second at each end, so that the ends are believed."


class Remarks(Counter[Remark]):
    def in_words(self) -> tuple[str, ...]:
        return tuple(each.value.format(f"{self[each]:,}") for each in Remark if self[each])
