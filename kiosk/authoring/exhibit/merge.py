"""Updates an exhibit's objects from a new import, and keeps their ids, codes and edits."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, count
from typing import Any

from kiosk.authoring.exhibit.headings import plain
from kiosk.authoring.exhibit.model import ExhibitObject, LastImport, ObjectTrigger
from kiosk.package.files import composed
from kiosk.rea.patterns.pattern import folded

_RESERVED = frozenset(
    """
    and begin card context deck event false finds finds_told goal in matches meta meter
    not objective or part reader reign shared story total true undefined when world
    """.split()
)
"""Words of Rea, and names under `story.`, where a place's id also stands."""
_LONGEST_ID = 40
_LONGEST_PLACEHOLDER = 100
"""Characters. A text that is no longer may be such as "Text to follow"."""

_Sign = Callable[[ExhibitObject], Hashable]


@dataclass
class MergedObjects:
    objects: list[ExhibitObject] = field(default_factory=list)
    overwritten: list[str] = field(default_factory=list)
    """The edits that the import has undone."""
    notes: list[str] = field(default_factory=list)


def code_of(each: ExhibitObject) -> str:
    return each.trigger.value if each.trigger and each.trigger.kind == "code" else ""


def title_of(each: ExhibitObject) -> str:
    return next(iter(each.title.values()))


def new_id(title: str, taken: set[str]) -> str:
    """An id that an author can read, which is added to `taken`."""
    words = composed(plain(re.sub("['’]", "", title)))[:_LONGEST_ID].split()
    stem = "_".join(words if words and not words[0][0].isdigit() else ["object", *words])
    names = chain([stem], (f"{stem}_{number}" for number in count(2)))
    name = next(name for name in names if name not in taken and name not in _RESERVED)
    taken.add(name)
    return name


def matches(
    new: Sequence[ExhibitObject],
    old: Sequence[ExhibitObject],
    removed: Sequence[ExhibitObject],
    *,
    only_adds: bool = False,
) -> dict[int, ExhibitObject]:
    """The earlier object that each new one is, by its index. The surest signs are tried first.

    A title counts for more than a code, since rows may have been numbered afresh.
    One that was removed comes back only by its code, or by its title in a row that has no code.
    A file that `only_adds` may be of other objects, so it takes the same code, or the same title.
    """
    found: dict[int, ExhibitObject] = {}

    def pair(
        sign: _Sign,
        candidates: Sequence[ExhibitObject],
        *,
        uncoded: bool = False,
        like_titles: bool = False,
    ) -> None:
        claimed = {each.id for each in found.values()}
        waiting: dict[Hashable, list[ExhibitObject]] = {}
        for each in reversed(candidates):
            if each.id not in claimed and (key := sign(each)):
                waiting.setdefault(key, []).append(each)
        for index, each in enumerate(new):
            is_open = index not in found and not (uncoded and each.trigger)
            alike = waiting.get(sign(each)) if is_open else None
            if alike and (not like_titles or _have_like_titles(each, alike[-1])):
                found[index] = alike.pop()

    def unshared(sign: _Sign) -> _Sign:
        uses = Counter(map(sign, old)) | Counter(map(sign, new))
        return lambda each: uses[sign(each)] == 1 and sign(each)

    renumbered = _renumbered(new, old)
    pair(_both(_code, _content), old)
    pair(_content, renumbered)
    pair(_both(_code, _title), [*old, *removed])
    for sign in _SIGNS_OF_TITLE:
        pair(sign, old, uncoded=only_adds)
        if only_adds:
            pair(sign, renumbered)
            pair(sign, [each for each in old if not each.trigger])
    pair(_code, old)
    pair(_code, removed, like_titles=True)
    if not only_adds:
        text, photo = unshared(partial(_first, "text")), unshared(lambda each: each.photo)
        for sign in unshared(_point), _both(text, photo), _both(text, _has_long_text):
            pair(sign, old, uncoded=True)
        for sign in text, photo:
            pair(sign, old, uncoded=True, like_titles=True)
    pair(_title, removed, uncoded=True)
    return found


def _renumbered(new: Sequence[ExhibitObject], old: Sequence[ExhibitObject]) -> list[ExhibitObject]:
    """The old objects whose title has lost a code to another title, or has taken one from it."""
    was = {_code(each): _title(each) for each in old if _code(each)}
    changes = ((was[_code(each)], _title(each)) for each in new if _code(each) in was)
    titles = {title for change in changes if change[0] != change[1] for title in change}
    return [each for each in old if _title(each) in titles]


def _have_like_titles(one: ExhibitObject, other: ExhibitObject) -> bool:
    """Whether one title only adds words to the other, or mends its spelling."""
    a, b = _title(one), _title(other)
    fewer, more = sorted((set(a.split()), set(b.split())), key=len)
    return fewer <= more or SequenceMatcher(None, a, b).ratio() >= 0.75


def _code(each: ExhibitObject) -> str:
    return folded(code_of(each))


def _title(each: ExhibitObject) -> str:
    return plain(title_of(each)) or title_of(each)


def _content(each: ExhibitObject) -> str:
    return each.model_dump_json(exclude={"id", "trigger"})


def _has_long_text(each: ExhibitObject) -> bool:
    return any(len(text) > _LONGEST_PLACEHOLDER for text in each.text.values())


def _point(each: ExhibitObject) -> Hashable:
    return each.place and (each.place.latitude, each.place.longitude)


def _first(name: str, each: ExhibitObject) -> Hashable:
    return next(iter(getattr(each, name).values()), "")


def _both(one: _Sign, other: _Sign) -> _Sign:
    return lambda each: one(each) and other(each) and (one(each), other(each))


_TELLING = "text", "audio", "film", "question", "alt", "room", "credit"
"""The fields that tell apart objects of the same title."""
_SIGNS_OF_TITLE: tuple[_Sign, ...] = (
    _content,
    _both(
        title_of,
        lambda each: (each.photo, *each.text.values(), _point(each)) if each.text else None,
    ),
    _both(title_of, lambda each: each.photo),
    _both(title_of, _point),
    *(_both(title_of, partial(_first, name)) for name in _TELLING),
    _title,
)


def identify(
    new: list[ExhibitObject],
    last: LastImport,
    present: Sequence[ExhibitObject],
    *,
    only_adds: bool = False,
) -> None:
    """Gives each new object its id, and a code if nothing else wakes it."""
    imported = {each.id for each in last.objects}
    known = [*last.objects, *(each for each in present if each.id not in imported)]
    taken = {each.id for each in known}
    removed = [each for each in last.removed if each.id not in taken]
    earlier = matches(new, known, removed, only_adds=only_adds)
    known += removed
    taken |= {each.id for each in removed}
    claimed = {each.id for each in earlier.values()}
    last.removed = [
        ExhibitObject(id=each.id, title=each.title, trigger=each.trigger)
        for each in (*last.objects, *removed)
        if each.id not in claimed
    ]
    codes = set(map(_code, new))
    # A code that ends in a number has that number as its short code, unless another does too.
    numbers = {n for each in chain(new, known) for n in re.findall(r"\d+$", code_of(each))}
    for index, each in enumerate(new):
        before = earlier.get(index)
        each.id = before.id if before else new_id(title_of(each), taken)
        if before and before.place and each.place and _point(each) == _point(before):
            # A row cannot hold an outline, so the Studio's sheet gives only its middle.
            each.place.polygons = each.place.polygons or before.place.polygons
        if each.trigger:
            continue
        if before and before.trigger and folded(before.trigger.value) not in codes:
            each.trigger = before.trigger
        elif not (each.place or each.views):
            free = (n for n in count(last.highest_number + 1) if str(n) not in numbers)
            last.highest_number = next(free)
            each.trigger = ObjectTrigger(value=f"OBJECT-{last.highest_number}")


def added_to(last: Sequence[ExhibitObject], new: Sequence[ExhibitObject]) -> list[ExhibitObject]:
    """The last import's objects with new ones laid over them, so that nothing is taken away."""
    objects = {each.id: each for each in last}
    for each in new:
        fields = dict(objects.get(each.id, each))
        for name, value in each:
            fields[name] = (
                fields[name] | value if isinstance(value, dict) else value or fields[name]
            )
        objects[each.id] = ExhibitObject(**fields)
    return list(objects.values())


def merge(
    new: Sequence[ExhibitObject], last: Sequence[ExhibitObject], present: Sequence[ExhibitObject]
) -> MergedObjects:
    """Takes what the source has changed since the `last` import, and keeps all other edits."""
    bases, edited, fresh = ({each.id: each for each in group} for group in (last, present, new))
    result = MergedObjects()
    for each in new:
        base, own = bases.get(each.id), edited.get(each.id)
        is_renamed = base and set(base.title.values()).isdisjoint(each.title.values())
        if base and is_renamed and not _have_like_titles(base, each):
            result.notes.append(
                f'"{title_of(each)}" is taken for the object that was "{title_of(base)}", '
                "and keeps its bindings and counts."
            )
        if own:
            result.objects.append(_merged(each, base, own, result))
        elif base != each:
            result.objects.append(each)
            result.overwritten += [f'"{title_of(each)}" was removed, and comes back.'] * bool(base)
    for each in present:
        if each.id in fresh:
            continue
        if each.id not in bases:
            result.objects.append(each)
        elif each == bases[each.id]:
            result.notes.append(f'"{title_of(each)}" is gone from the file, so it is removed.')
        else:
            result.overwritten.append(f'"{title_of(each)}" was edited, and is removed.')
    if not _is_reordered(fresh, bases):
        order = {name: number for number, name in enumerate(edited)}
        places = [n for n, each in enumerate(result.objects) if each.id in order]
        kept = sorted((result.objects[n] for n in places), key=lambda each: order[each.id])
        for number, each in zip(places, kept, strict=True):
            result.objects[number] = each
    elif _is_reordered(edited, bases) and _is_reordered(edited, fresh):
        result.overwritten.append("The objects were put in another order, which is replaced.")
    return result


def _is_reordered(one: Collection[str], other: Collection[str]) -> bool:
    return [name for name in one if name in other] != [name for name in other if name in one]


def _merged(
    new: ExhibitObject, base: ExhibitObject | None, own: ExhibitObject, result: MergedObjects
) -> ExhibitObject:
    if base == own and code_of(own) == code_of(new):
        return new
    theirs, before, ours = (dict(_values(each)) if each else {} for each in (new, base, own))
    fields: dict[str, Any] = {}
    for key in theirs | ours:
        name, language = key
        value, edit = theirs.get(key), ours.get(key)
        if value == before.get(key):
            value = edit
        elif edit not in (before.get(key), value):
            what = f"{name} ({language})" if language else name
            result.overwritten.append(f'"{title_of(own)}": the edit to its {what} is replaced.')
        if value and language:
            fields.setdefault(name, {})[language] = value
        elif value:
            fields[name] = value
    merged = ExhibitObject.model_validate({"title": new.title} | fields)
    if _code(own) and _code(own) != _code(merged):
        result.notes.append(f'"{title_of(merged)}" has another code, so print its label again.')
    return merged


def _values(each: ExhibitObject) -> Iterator[tuple[tuple[str, str], object]]:
    """Each value that can be edited alone, by its field and language."""
    for name, value in each:
        if isinstance(value, dict):
            yield from (((name, language), text) for language, text in value.items())
        elif value:
            yield (name, ""), value
