"""The words that the engine itself puts on a page. The screen translates them, by their label."""

from kiosk.engine.view import Block, Link, Span

SKIP = Link("Skip this stop", "skip:")
"""The way past a waypoint."""
SKIP_OFFER, SKIPPED = "notice:skip", "notice:skipped"


def skip_offer(*, aside: bool) -> Block:
    return Block(spans=(Span(SKIP.label, link=SKIP, label=SKIP_OFFER),), aside=aside)


def skipped(name: str, *, aside: bool) -> Block:
    span = Span(f"This stop was skipped: {name}", ("italic",), label=SKIPPED)
    return Block(spans=(span,), source=name, aside=aside)
