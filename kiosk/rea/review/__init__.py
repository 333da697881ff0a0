"""The slower checks of a compiled story. They run when an author asks, never before a reading."""

from kiosk.rea.program import Program
from kiosk.rea.records import Reporter
from kiosk.rea.review.decks import check_decks
from kiosk.rea.review.fence import check_fence
from kiosk.rea.review.flow import Flow
from kiosk.rea.review.maps import check_maps
from kiosk.rea.review.names import check_names
from kiosk.rea.review.parts import check_part_variables
from kiosk.rea.review.plain_patterns import check_plain_patterns
from kiosk.rea.review.reigns import check_reigns
from kiosk.rea.review.shadows import check_shadows
from kiosk.rea.review.variables import check_variables


def review(program: Program, reporter: Reporter) -> None:
    check_names(program, reporter)
    check_variables(program, reporter)
    check_shadows(program, reporter)
    check_plain_patterns(program, reporter)
    check_maps(program, reporter)
    flow = Flow(program)
    check_part_variables(flow, reporter)
    check_fence(flow, reporter)
    check_decks(flow, reporter)
    check_reigns(flow, reporter)
