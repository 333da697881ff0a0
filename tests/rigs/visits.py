"""Visits for tests: one with a loop and a store, and a way to drive one with neither."""

from kiosk.visit.loop import VisitLoop
from kiosk.visit.visit import Visit


class StoredVisit(Visit):
    """A visit that resumes from a store, with its loop's `run`, `saved` and `erase`."""

    def __init__(self, story, store, bus, **options):
        super().__init__(story, store.load_visit(story.package.id), bus, **options)
        loop = VisitLoop(self, bus, store)
        self.run, self.saved, self.erase = loop.run, loop.saved, loop.erase


def handle(visit, message):
    """Does for one command or arrival what the loop does, but saves nothing."""
    for due in visit.commands_for(message):
        visit.publish(visit.apply(due))
