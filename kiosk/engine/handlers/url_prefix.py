"""A site's URL prefix, which lets one code open on a phone and also wake a card."""

from dataclasses import replace

from kiosk.engine.commands import Input
from kiosk.engine.handlers.triggers import block_for, bound_card
from kiosk.engine.vm.machine import Machine
from kiosk.engine.vm.matching import matcher_for
from kiosk.rea.patterns.pattern import folded, trimmed


def as_meant(machine: Machine, signal: Input) -> Input:
    """Without the site's URL prefix, unless it is only the whole URL that the story knows."""
    signal = replace(signal, value=trimmed(signal.value))
    bare = replace(signal, value=machine.bindings.bare(signal.kind, signal.value))
    if bare == signal or _is_known(machine, bare) or not _is_known(machine, signal):
        return bare
    return bare if bound_card(machine, signal) else signal


def _is_known(machine: Machine, signal: Input) -> bool:
    """A word that happens to be in the site's address does not count."""
    prefix, stop = machine.bindings.url_prefix, block_for(machine, signal)
    handlers = machine.program.handlers.get((signal.kind, None), ())
    patterns = matcher_for(machine.program, signal.kind).patterns(signal.value)
    if stop and stop.block.pattern and stop.block.pattern.search(signal.value):
        patterns.append(stop.block.pattern)
    return (
        bool(stop and stop.block.target)
        or any(each.value and folded(each.value) == folded(signal.value) for each in handlers)
        or any("/" in pattern.source or not pattern.search(prefix) for pattern in patterns)
    )
