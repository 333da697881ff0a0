"""What an input would do, tried on a visit that nobody sees."""

from dataclasses import dataclass

from kiosk.engine.bindings import Binding, Bindings, is_only_chosen
from kiosk.engine.commands import Input, Locate
from kiosk.engine.explanation import Explanation
from kiosk.engine.values.geometry import Point
from kiosk.package.story import Story
from kiosk.rea.definitions import CardDefinition
from kiosk.site.stories.library import opening_of
from kiosk.text import counted


@dataclass(frozen=True)
class DryRun:
    binding: Binding | None
    explanation: Explanation
    """At the start of a visit."""


def try_out(story: Story, bindings: Bindings, signal: Input, at: Point | None = None) -> DryRun:
    """Explains an input at a visit's start. `at` is where the kiosk is, if a condition asks."""
    reading = opening_of(story)
    if at:
        reading.apply(Locate(at.latitude, at.longitude))
    reading.bind(bindings)
    return DryRun(bindings.find(signal.kind, signal.value, signal.details), reading.explain(signal))


def places_by_nearness(bindings: Bindings, at: Point) -> list[tuple[float, str]]:
    """Metres outside each bound place, or less than 0 inside it, with its name."""
    return sorted((area.outside_by(at), name) for name, area in bindings.places.items())


def hindrances(card: CardDefinition) -> list[str]:
    """All that could stop a card from waking later in a visit."""
    found = ["Triggers being switched off (the fence), or another card playing"]
    if is_only_chosen(card):
        return ["Its choice not being on offer", *found]
    if card.when:
        found.append(f"This not being true: {card.when.source.strip()}")
    if not card.repeatable or card.play != "reusable":
        found.append("Having woken before in the same visit")
    elif card.cooldown:
        found.append(f"Cooling down, for {counted(card.cooldown, 'input')} after it wakes")
    return found
