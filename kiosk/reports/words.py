"""Figures, dates and the journal's subjects, in words for staff."""

import re
from datetime import date

from kiosk.rea.input_kinds import input_kind
from kiosk.rea.program import spoken_name
from kiosk.site.journal.trigger_history import TriggerHistory
from kiosk.site.journal.visit_counts import LENGTH_BANDS, OTHERS, UNDATED, Metric
from kiosk.site.languages import language_name

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_RESULTS = {
    "no_match": "Nothing answered to it",
    "fenced": "The fence was closed",
    "busy": "Another card was running",
}


def percent(part: float, whole: float) -> str:
    """A share as a percentage, which is never 0% for some, or 100% for less than all."""
    if not whole:
        return "–"
    share = round(100 * part / whole)
    return "<1%" if part and not share else f"{min(share, 99) if part < whole else share}%"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 10:
        return f"{round(seconds / 60):,} min"
    parts = (minutes, "min"), (rest, "s")
    return " ".join(f"{number} {unit}" for number, unit in parts if number) or "0 s"


def short_date(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}"


def long_date(day: date | str) -> str:
    if day == UNDATED:
        return "an unknown date"
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return f"{short_date(day)} {day.year}"


def describe(measure: str, subject: str, history: TriggerHistory) -> tuple[str, str]:
    """The name of a count's subject, and a few words on what sort of thing it is."""
    head, _, tail = subject.partition(":")
    if subject == OTHERS:
        return "All others", ""
    match measure:
        case Metric.LENGTH:
            return _band(int(subject)), ""
        case Metric.CARD:
            return _card(subject, history), ""
        case Metric.TRIGGER:
            return _card(tail, history) if tail else "The story itself", _kind(head)
        case Metric.MISSED:
            return _kind(tail), _RESULTS.get(head, head)
        case Metric.LANGUAGE:
            return language_name(subject, "en"), ""
        case Metric.GAME:
            return tail, _sentence(head)
        case Metric.ANSWER:
            card, question, answer = answer_parts(subject, history)
            return ": ".join(filter(None, (card, question))), answer
        case Metric.STOPPED:
            return _stop(head, tail, history)
    return subject, ""


def answer_parts(subject: str, history: TriggerHistory) -> tuple[str, str, str]:
    """The name of the card that asked, the question and the answer."""
    card, _, rest = subject.partition("\t")
    question, _, answer = rest.partition("\t")
    return card and _card(card, history), question or "A question", answer


def _stop(sort: str, name: str, history: TriggerHistory) -> tuple[str, str]:
    if sort == "start":
        return "The first page", ""
    if sort in ("reign", "death"):
        return f"{'The middle' if sort == 'reign' else 'The end'} of reign {name}", "Swipe play"
    if sort == "game":
        return name, "Game"
    if sort == "card":
        return _card(name, history), "Card"
    return _part(name) if sort == "part" else _sentence(name), sort.capitalize()


def _part(path: str) -> str:
    """A part's title, from its path: `story/0001-the-hall.rea` is "The hall"."""
    stem = re.sub(r"(?i)^\d+[-_ ]+(?=[^.])|\.rea$", "", path.rpartition("/")[2])
    return _sentence(stem.replace("-", " "))


def _band(start: int) -> str:
    end = next((minutes for minutes in LENGTH_BANDS if minutes > start), None)
    if end is None:
        return f"{start} min or more"
    return f"{start} to {end} min" if start else f"Under {end} min"


def _card(card: str, history: TriggerHistory) -> str:
    return history.names.get(card) or spoken_name(card)


def _kind(kind: str) -> str:
    return "On screen" if kind == "touch" else input_kind(kind).title or _sentence(kind)


def _sentence(name: str) -> str:
    words = spoken_name(name)
    return words[:1].upper() + words[1:]
