"""The names that a story only asks about. A wrong one costs nothing but a wrong answer."""

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import fixed_name
from kiosk.rea.instructions import Transfer
from kiosk.rea.program import Program
from kiosk.rea.syntax.lexical import identifier


def check_names(program: Program, reporter: Reporter) -> None:
    anchors = {name for routine in program.routines.values() for name in routine.anchors}
    known = dict.fromkeys(("visited", "visit_count"), ("link/unknown-anchor", anchors))
    gifts = [fixed_name(s.item) for s in program.steps() if isinstance(s, Transfer) and s.gives]
    if None not in gifts:  # An item whose name is worked out could be called anything.
        known["held"] = "link/unknown-card", {*program.cards, *filter(None, gifts)}
    for expression in program.usage.expressions:
        for call in expression.calls:
            if call.name in known and call.arguments and (text := fixed_name(call.arguments[0])):
                code, names = known[call.name]
                if (name := identifier(text).removeprefix("#")) not in names:
                    reporter.add(code, expression.position.at_word(text), name, among=names)
