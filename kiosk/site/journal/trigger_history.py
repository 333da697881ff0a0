"""A story's names, and how each of its triggers has fared. It counts visits, and trusts no date."""

from dataclasses import dataclass, field
from math import lgamma, log

from kiosk.site.journal.visit_counts import FORMAT, VisitCounts

MOST_ENTRIES = 2000
"""Of names, and of triggers."""
CHANCE = 1 / 1000
"""A silence is news when it is less likely than this."""


@dataclass
class TriggerUsage:
    """How often one trigger was used, over the visits to which it was offered."""

    visits: int = 0
    uses: int = 0
    silence: int = 0
    """The visits since it was last used."""
    last_day: str = ""
    offered: bool = True
    """Whether the latest visit could have used it."""

    @property
    def is_quiet(self) -> bool:
        """Whether it has gone unused for longer than chance would explain."""
        before = self.visits - self.silence
        if not 0 < self.uses <= before:
            return False
        return _log_ways(before, self.uses) - _log_ways(self.visits, self.uses) < log(CHANCE)


@dataclass
class TriggerHistory:
    title: str = ""
    names: dict[str, str] = field(default_factory=dict)
    triggers: dict[str, TriggerUsage] = field(default_factory=dict)
    format: int = FORMAT

    def add(self, visit: VisitCounts) -> None:
        """Adds a visit. What the story has lost stays while there is room, for a rollback."""
        story, used = visit.story, set(visit.triggers)
        self.title = story.title
        former = [each for each in self.names.items() if each[0] not in story.names]
        self.names = dict([*story.names.items(), *former][:MOST_ENTRIES])
        offered = {*story.triggers, *used}
        for key in sorted(offered):
            usage = self.triggers.setdefault(key, TriggerUsage())
            usage.visits += 1
            usage.silence += 1
            if key in used:
                usage.uses, usage.silence, usage.last_day = usage.uses + 1, 0, visit.day
        for key, usage in self.triggers.items():
            usage.offered = key in offered
        ranked = sorted(self.triggers.items(), key=lambda each: not each[1].offered)
        self.triggers = dict(ranked[:MOST_ENTRIES])


def _log_ways(among: int, taken: int) -> float:
    return lgamma(among + 1) - lgamma(among - taken + 1)
