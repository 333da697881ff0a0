"""What an update does to the bindings, and to the labels on the wall."""

from collections.abc import Iterator, Sequence

from kiosk.package.story import Story
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.kept_codes import kept_codes
from kiosk.site.installs.printed_labels import (
    PrintedLabels,
    codes_of,
    label_changes,
    orphan_in_words,
    tied_codes,
)
from kiosk.site.stories.library import Edition
from kiosk.storage.store import Store


def orphans(store: Store, replaced: Sequence[Edition], new: Sequence[Edition]) -> list[str]:
    """The bindings that would have no card. They are kept, so a rollback finds them whole."""
    binding_store = BindingStore(store)
    lost = (
        each for pair in successions(replaced, new) for each in binding_store.orphaned_by(*pair)
    )
    return list(dict.fromkeys(map(orphan_in_words, lost)))


def changed_labels(store: Store, replaced: Sequence[Edition], new: Sequence[Edition]) -> list[str]:
    """A sentence for each printed code that would stop working, or do something else."""
    binding_store, kept = BindingStore(store), [*codes_of(replaced), *kept_codes(store)]
    pairs = list(successions([each for each in replaced if not each.is_example], new))
    changes = [
        change
        for old, story in pairs
        for change in label_changes(PrintedLabels.of(old, binding_store), story, kept)
    ]
    known = {old.package.id for old, _ in pairs}
    newcomers = (each.story for each in new if each.story.package.id not in known)
    return list(dict.fromkeys([*changes, *tied_codes(newcomers, kept)]))


def successions(
    replaced: Sequence[Edition], new: Sequence[Edition]
) -> Iterator[tuple[Story, Story]]:
    """Each story that goes, with its new version, or else with the first that comes."""
    for old in replaced:
        versions = [each for each in new if each.story.package.id == old.story.package.id]
        in_its_language = [each for each in versions if each.language == old.language]
        yield old.story, (in_its_language or versions or new)[0].story
