"""Changes to an exhibit. Each says what it expects to find, so no tab undoes another's work."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.merge import code_of, new_id
from kiosk.authoring.exhibit.model import (
    Exhibit,
    ExhibitObject,
    ExhibitRecord,
    ObjectPlace,
    ObjectTrigger,
)
from kiosk.package.files import composed
from kiosk.rea.patterns.pattern import folded

_LONGEST = dict.fromkeys(("title", "room", "alt", "credit", "question"), 1_000) | {"text": 30_000}
"""Characters, as in a spreadsheet that is imported."""


class EditConflictError(Exception):
    """Something else has changed the value since this tab showed it."""

    def __init__(self, theirs: Any) -> None:
        self.theirs = theirs


class UnfitValueError(ExhibitError):
    """A value that an exhibit cannot hold, such as no title at all."""


@dataclass(frozen=True)
class ValueAddress:
    """Where one value is: in the object with an id, or with no id, in the exhibit itself."""

    object_id: str
    keys: tuple[str, ...]

    def read(self, exhibit: Exhibit) -> Any:
        holder = object_with_id(exhibit, self.object_id) if self.object_id else exhibit
        value: Any = holder.model_dump(mode="json", include={self.keys[0]})
        for key in self.keys:
            value = (value or {}).get(key)
        return value

    def write(self, record: ExhibitRecord, old: Any, new: Any) -> None:
        """Replaces `old` with `new`. Raises `EditConflictError` or `ExhibitError`."""
        exhibit = record.exhibit
        if ((present := self.read(exhibit)) or None) not in (old or None, new or None):
            raise EditConflictError(present)
        holder = object_with_id(exhibit, self.object_id) if self.object_id else exhibit
        inner = values = holder.model_dump(exclude={"objects"})
        for key in self.keys[:-1]:
            inner = inner.setdefault(key, {})
        inner[self.keys[-1]] = new
        if not new:
            del inner[self.keys[-1]]
        try:
            checked = type(holder).model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            why = "It cannot be empty" if first["type"] == "too_short" else first["msg"]
            raise UnfitValueError(f"Not saved. {why.replace('Input', 'It')}.") from None
        setattr(holder, self.keys[0], getattr(checked, self.keys[0]))


def object_with_id(exhibit: Exhibit, object_id: str) -> ExhibitObject:
    if found := next((each for each in exhibit.objects if each.id == object_id), None):
        return found
    raise ExhibitError("This object has been removed. Undo brings it back.")


def clean_text(text: str) -> str:
    """Typed text, without the control characters that pasting can bring."""
    lines = (line.replace("\t", " ") for line in composed(text).splitlines())
    kept = ("".join(c for c in line if unicodedata.category(c) != "Cc") for line in lines)
    return "\n".join(line.strip() for line in kept).strip()


def clean_code(text: str) -> str:
    """A typed code, without the invisible characters that would keep it from matching a label."""
    return "".join(filter(str.isprintable, clean_text(text).replace("\xa0", " "))).strip()


def add_object(record: ExhibitRecord, title: str, place: ObjectPlace | None = None) -> str:
    """Adds a stop, or else an object with a code. Returns its id. No other has had either."""
    exhibit, last = record.exhibit, record.imported
    if not (title := clean_text(title)):
        raise ExhibitError("Give it a title first.")
    known = [*exhibit.objects, *last.objects, *last.removed]
    name = new_id(title, {each.id for each in known})
    added = ExhibitObject(id=name, title={exhibit.languages[0]: title}, place=place)
    if not place:
        last.highest_number += 1
        while any(code_of(each).endswith(str(last.highest_number)) for each in known):
            last.highest_number += 1
        added.trigger = ObjectTrigger(value=f"OBJECT-{last.highest_number}")
    exhibit.objects.append(added)
    return name


def remove_object(record: ExhibitRecord, seen: ExhibitObject) -> None:
    if (present := object_with_id(record.exhibit, seen.id)) != seen:
        raise ExhibitError("It has just been changed in another tab. Look at it again first.")
    record.exhibit.objects.remove(present)
    # Its id stays taken, or a new object could get its bindings and counts.
    if all(each.id != seen.id for each in record.imported.objects):
        record.imported.removed += [
            ExhibitObject(id=seen.id, title=seen.title, trigger=seen.trigger)
        ]


def move_object(
    record: ExhibitRecord, object_id: str, *, by: int = 0, to: int | None = None
) -> None:
    objects = record.exhibit.objects
    index = objects.index(object_with_id(record.exhibit, object_id))
    objects.insert(max(0, index + by if to is None else to), objects.pop(index))


def unfinished(exhibit: Exhibit) -> Iterator[tuple[ExhibitObject, str]]:
    """Each object that a draft may hold but a published exhibit may not, and why."""
    users: dict[tuple[str, str], ExhibitObject] = {}
    for each in exhibit.objects:
        trigger = each.trigger
        if not (each.has_input or each.place):
            yield each, "Nothing wakes its card. Give it a code, a tag, a phrase or a place."
        elif trigger and trigger.kind in ("code", "tag", "phrase"):
            first = users.setdefault((trigger.kind, folded(trigger.value)), each)
            if not trigger.value:
                yield each, f"Its {trigger.kind} is empty."
            elif first is not each:
                yield each, f"“{exhibit.first(first.title)}” has the same {trigger.kind}."
        counts = {len(answers) for answers in each.answers.values()}
        if bool(each.question) != bool(counts) or not counts <= set(range(2, 9)):
            yield each, "It needs a question with two to eight answers, or neither."
        elif len(counts) > 1:
            yield each, "Its question needs the same number of answers in each language."
        elif any(len({*map(folded, given)}) < len(given) for given in each.answers.values()):
            yield each, "Two of its answers are the same."
        for field, most in _LONGEST.items():
            if any(len(words) > most for words in getattr(each, field).values()):
                name = "description" if field == "alt" else field
                yield each, f"Its {name} is longer than the limit of {most:,} characters."
