"""A site's URL prefix, which lets one code open on a phone and also wake a card."""

from collections.abc import Iterator
from dataclasses import replace

from kiosk.engine.bindings import folded
from kiosk.engine.commands import Input
from kiosk.engine.machine import Machine
from kiosk.engine.triggers import block_for, bound_card
from kiosk.rea.patterns import Pattern


def as_meant(machine: Machine, signal: Input) -> Input:
    """Without the site's URL prefix, unless it is only the whole URL that the story knows."""
    bare = replace(signal, value=machine.bindings.bare(signal.kind, signal.value))
    if bare == signal or _is_known(machine, bare) or not _is_known(machine, signal):
        return bare
    return bare if bound_card(machine, signal) else signal


def _is_known(machine: Machine, signal: Input) -> bool:
    """A word that happens to be in the site's address does not count."""
    prefix, stop = machine.bindings.url_prefix, block_for(machine, signal)
    handlers = machine.program.handlers.get((signal.kind, None), ())
    return (
        bool(stop and stop.block.target)
        or any(each.value and folded(each.value) == folded(signal.value) for each in handlers)
        or any(
            pattern
            and pattern.search(signal.value)
            and ("/" in pattern.source or not pattern.search(prefix))
            for pattern in (stop and stop.block.pattern, *_patterns(machine, signal.kind))
        )
    )


def _patterns(machine: Machine, kind: str) -> Iterator[Pattern | None]:
    program = machine.program
    yield from (card.match for card in program.triggered.get(kind, ()))
    yield from (card.activations.get(kind) for card in program.loose_cards)
    yield from (handler.match for handler in program.handlers.get((kind, None), ()))
