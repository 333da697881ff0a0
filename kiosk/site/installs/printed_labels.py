"""The labels that may have been printed for a story, and what an update does to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kiosk.engine.bindings import Binding, Bindings
from kiosk.package.folder import text_name
from kiosk.package.story import Story
from kiosk.rea.input_targets import Overlap
from kiosk.rea.labels import ShortCode, survey
from kiosk.rea.patterns.pattern import folded
from kiosk.rea.program import Program
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.names import described, quoted
from kiosk.site.bindings.store import kept_codes
from kiosk.site.stories.library import Edition
from kiosk.storage.store import Store


@dataclass(frozen=True)
class PrintedLabel:
    code: ShortCode
    wakes: tuple[str, ...]
    """The names of its cards, actions or blocks. Empty if a binding decides."""


@dataclass(frozen=True)
class PrintedLabels:
    """A story's labels and bindings, as plain data that a kiosk can send to staff."""

    story_id: str
    declares_id: bool
    labels: tuple[PrintedLabel, ...]
    bindings: tuple[Binding, ...]

    @classmethod
    def of(cls, story: Story, binding_store: BindingStore) -> "PrintedLabels":
        package, labels = story.package, tuple(_labels(story.program, binding_store.of(story)))
        return cls(
            text_name(package.id),
            bool(package.declared_id),
            labels,
            tuple(binding_store.listed(story)),
        )


def codes_of(editions: Iterable[Edition]) -> list[ShortCode]:
    """The stories' short codes, as `wayside labels` would print them."""
    surveys = (survey(each.story.program) for each in editions if not each.is_example)
    return [ShortCode(x.code, x.kind, x.value) for found in surveys for x in found.labels]


def label_changes(printed: PrintedLabels, story: Story, kept: Sequence[ShortCode]) -> Iterator[str]:
    """A sentence for each label or code that would not do in `story` what it does now."""
    program = story.program
    site = Bindings(printed.bindings, kept=kept).within(program)
    for label in printed.labels:
        code, kind, value = label.code
        name = f"{'tag' if kind == 'nfc' else 'label'} {quoted(value)}"
        meant = [other for _, other in site.meant_by(code, program)]
        is_same = folded(value) in map(folded, meant)
        fate = _fate(label, program, site)
        if fate:
            yield f"The {name} (short code {code}) {fate}."
        if meant and not is_same:
            yield f"The short code {code} on the {name} will stand for {quoted(meant[0])}."
        elif not (is_same or fate):
            yield f"The short code {code} on the {name} will do nothing."
    on_labels = {(label.code.code, label.code.value) for label in printed.labels}
    claims = {label.code: label.value for label in survey(program).labels}
    for binding in site:
        rival = claims.get(binding.code or "", binding.value)
        if folded(rival) != folded(binding.value) and (binding.code, rival) not in on_labels:
            yield (
                f"The short code {binding.code} of the bound {described(binding)} "
                f"will stand for {quoted(rival)}."
            )


def tied_codes(stories: Iterable[Story], kept: Sequence[ShortCode]) -> Iterator[str]:
    """Warns of short codes that several labels share, in stories that are new to this site."""
    site = Bindings(kept=kept)
    for program in (story.program for story in stories):
        if tied := [n for n in survey(program).tied_numbers if not site.meant_by(n, program)]:
            yield (
                f"Typing {', '.join(tied)} will do nothing, because several labels end alike. "
                "If an older label has that as its short code, print it again."
            )


def orphan_in_words(binding: Binding) -> str:
    return f"{described(binding)}, for the card {binding.card}"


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


def _labels(program: Program, site: Bindings) -> Iterator[PrintedLabel]:
    """The labels of this version, and those of earlier ones that still work."""
    found = survey(program)
    targets = {ShortCode(x.code, x.kind, x.value): [*x.targets] for x in found.labels}
    for earlier in site.kept:
        meaning = earlier.kind, earlier.value
        is_known = earlier not in targets and found.knows(*meaning)
        if is_known and meaning in site.meant_by(earlier.code, program):
            fitting = found.targets_for(*meaning)
            targets[earlier] = [each for each in fitting if not each.takes_anything] or fitting
    for code, its_targets in targets.items():
        names = tuple(dict.fromkeys(target.name for target in its_targets))
        yield PrintedLabel(code, () if site.find(code.kind, code.value) else names)


def _fate(label: PrintedLabel, program: Program, site: Bindings) -> str:
    """What a label will do instead. It is empty if a scan or a tap does the same as before."""
    _, kind, value = label.code
    if not label.wakes:
        return ""
    if card := site.card_for(kind, value):
        return "" if card in label.wakes else f'will go to card "{card}", to which it is bound'
    targets = survey(program).targets_for(kind, value)
    staying = [target for target in targets if target.name in label.wakes]
    rivals = [
        rival
        for rival in targets
        if rival not in staying and all(t.overlap_with(rival) == Overlap.ALWAYS for t in staying)
    ]
    was = " and ".join(label.wakes)
    if not targets:
        return f"will do nothing. It was for {was}"
    if rivals:
        return f"{'may' if staying else 'will'} go to {rivals[0]}. It was for {was}"
    return ""
