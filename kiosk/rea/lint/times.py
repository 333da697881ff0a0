"""Finds a datetime that cannot be read, and a pattern that no moment fits."""

from datetime import date, datetime, timedelta
from fnmatch import fnmatchcase

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Call, InfixOperation, Term, fixed_name, terms_in
from kiosk.rea.program import Program

_LONGEST = 40


def check_times(program: Program, reporter: Reporter) -> None:
    for handler in program.handlers.get(("time_match", None), ()):
        if moment := handler.moment:
            text = _written_in(moment.term, fixed_name(moment))
            if text is not None and not _is_pattern(text):
                reporter.add("eval/invalid-datetime", moment.position, text)
    for expression in program.usage.expressions:
        for term in terms_in(expression.term) if expression.calls else ():
            match term:
                case InfixOperation("matches", (_, pattern)):
                    text, is_right = _written_in(pattern), _is_pattern
                case _:
                    text, is_right = _written_in(term), _is_readable
            if text is not None and not is_right(text):
                reporter.add("eval/invalid-datetime", expression.position, text)


def _written_in(term: Term, otherwise: str | None = None) -> str | None:
    match term:
        case Call("datetime", (argument,)):
            return fixed_name(argument)
    return otherwise


def _is_readable(text: str) -> bool:
    try:
        datetime.fromisoformat(text.strip())
    except ValueError:
        return "*" in text and len(text) <= _LONGEST
    return True


def _is_pattern(text: str) -> bool:
    """Whether some moment starts as it says. Each field in turn takes what it can off its front."""
    if not _is_readable(text):
        return False
    rests = {f"{text}*"}
    for field in _fields():
        rests = {
            rest[cut - (rest[cut - 1] == "*") :]
            for rest in rests
            for cut in range(1, len(rest) + 1)
            if any(fnmatchcase(each, rest[:cut]) for each in field)
        }
    return "*" in rests


def _fields() -> list[list[str]]:
    """All that each part of a moment in ISO 8601 can be."""
    sixty = [f":{number:02}" for number in range(60)]
    offsets = [f"{sign}{h:02}:{m:02}" for sign in "+-" for h in range(15) for m in (0, 30, 45)]
    return [
        [str(year) for year in range(1900, 2200)],
        [f"{date(2000, 1, 1) + timedelta(day):-%m-%d}" for day in range(366)],
        [f"T{hour:02}" for hour in range(24)],
        sixty,
        sixty,
        ["Z", *offsets],
    ]
