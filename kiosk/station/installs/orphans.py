"""What an update does to the bindings."""

from collections.abc import Iterator, Sequence

from kiosk.package.story import Story
from kiosk.station.bindings import BindingBook
from kiosk.station.bindings.words import described
from kiosk.station.library import Edition
from kiosk.station.store import Store


def orphans(store: Store, replaced: Sequence[Edition], new: Sequence[Edition]) -> list[str]:
    """The bindings that would have no card. They are kept, so a rollback finds them whole."""
    book = BindingBook(store)
    lost = (each for pair in successions(replaced, new) for each in book.orphaned_by(*pair))
    return list(dict.fromkeys(f"{described(each)}, for the card {each.card}" for each in lost))


def successions(
    replaced: Sequence[Edition], new: Sequence[Edition]
) -> Iterator[tuple[Story, Story]]:
    """Each story that goes, with its new version, or else with the first that comes."""
    for old in replaced:
        versions = (each for each in new if each.story.package.id == old.story.package.id)
        yield old.story, next(versions, new[0]).story
