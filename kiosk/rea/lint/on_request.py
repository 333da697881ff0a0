"""The slower checks of a compiled story, which run only when an author asks for them."""

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.lint.areas import check_areas
from kiosk.rea.lint.decks import check_decks
from kiosk.rea.lint.fence import check_fence
from kiosk.rea.lint.flow import StoryFlow
from kiosk.rea.lint.live_choices import check_live_choices
from kiosk.rea.lint.maps import check_maps
from kiosk.rea.lint.patterns import check_plain_patterns, check_shadows
from kiosk.rea.lint.spelling import check_names
from kiosk.rea.lint.swipe import check_reigns
from kiosk.rea.lint.times import check_times
from kiosk.rea.lint.variables import check_part_variables, check_variables
from kiosk.rea.program import Program


def lint(program: Program, reporter: Reporter) -> None:
    check_names(program, reporter)
    check_variables(program, reporter)
    check_shadows(program, reporter)
    check_plain_patterns(program, reporter)
    check_maps(program, reporter)
    check_areas(program, reporter)
    check_times(program, reporter)
    check_live_choices(program, reporter)
    flow = StoryFlow(program)
    check_part_variables(flow, reporter)
    check_fence(flow, reporter)
    check_decks(flow, reporter)
    check_reigns(flow, reporter)
