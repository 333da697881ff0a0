"""Publishes a draft by the ordinary checked install, and tells whether visitors see it.

Every call blocks.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from kiosk.authoring.exhibit.media import ASSET_NAME
from kiosk.authoring.exhibit.model import RECORD
from kiosk.site.drafts import LAST_PUBLISHED
from kiosk.site.installs import Installs, Update, names_of
from kiosk.site.stories.library import Edition
from kiosk.storage.files import write_atomically
from kiosk.studio.draft import StoryDraft

_OVERTAKEN = (
    "The story on the kiosk has changed since this draft was made or last published. "
    "Visitors will no longer see anything that is only in that version."
)


class LastPublished(BaseModel):
    """Hashes of a draft and of the installed story, from when the two were last the same."""

    draft: str = ""
    installed: str = ""


@dataclass(frozen=True)
class CheckedDraft:
    """A copy of a draft that has passed the check, with what staff should know of it."""

    draft: StoryDraft
    content_hash: str
    update: Update
    notes: list[str]


def check_draft(installs: Installs, draft: StoryDraft) -> CheckedDraft:
    """Copies and checks a draft. Nothing is switched."""
    with draft.built() as folder:
        update, content_hash = installs.prepare(folder), draft.content_hash()
    story_id = update.editions[0].story.package.id
    same_story = [each for each in update.replaces if each.story.package.id == story_id]
    notes = [f"It replaces {_in_words(update.replaces)}."] if update.replaces else []
    if same_story and not any(is_draft_of(draft, each) for each in same_story):
        notes.append(_OVERTAKEN)
    notes += update.labels
    notes += [f"Left without a card: the {orphan}" for orphan in update.orphans]
    # Staff do not know the Studio's own copies of their files by name.
    left_out = (note for note in update.left_out if not ASSET_NAME.search(note))
    return CheckedDraft(draft, content_hash, update, [*notes, *update.warnings, *left_out])


def publish(installs: Installs, checked: CheckedDraft) -> None:
    installs.switch(checked.update, how="Published")
    note_published(checked.draft, checked.update.editions[0], checked.content_hash)


def note_published(draft: StoryDraft, edition: Edition, content_hash: str) -> None:
    last = LastPublished(draft=content_hash, installed=_hash_of(edition))
    draft.notes.mkdir(exist_ok=True)
    write_atomically(draft.folder / LAST_PUBLISHED, last.model_dump_json().encode())


def is_draft_of(draft: StoryDraft, edition: Edition) -> bool:
    """Whether the draft was made from this very version, or last published as it."""
    return _last_published(draft).installed == _hash_of(edition)


def own_stories(installs: Installs) -> list[Edition]:
    """What visitors are offered, but for the examples, which are slow to open."""
    has_any = installs.state().current.copies or installs.own.named
    return [each for each in installs.shown() if not each.is_example] if has_any else []


def standing_of(draft: StoryDraft, shown: Sequence[Edition]) -> str:
    """A sentence on whether visitors see the draft."""
    if not (last := _last_published(draft)).installed:
        return "This draft has not been published."
    if not any(is_draft_of(draft, each) for each in shown):
        return "Visitors see another version, or another story."
    if last.draft != draft.content_hash():
        return "This draft has changes that visitors do not see yet."
    return "Visitors see this draft just as it is."


def _in_words(editions: Sequence[Edition]) -> str:
    is_examples = all(each.is_example for each in editions)
    return "the example stories" if is_examples else names_of(editions)


def _last_published(draft: StoryDraft) -> LastPublished:
    try:
        return LastPublished.model_validate_json((draft.folder / LAST_PUBLISHED).read_bytes())
    except (OSError, ValidationError):
        return LastPublished()


def _hash_of(edition: Edition) -> str:
    """A hash of its words, which holds on a spare kiosk too."""
    story = (edition.original or edition).story
    digest = hashlib.sha256("".join(file.text for file in story.files).encode(errors="replace"))
    if record := story.package.file(RECORD):
        digest.update(record.read(record.size))
    return digest.hexdigest()
