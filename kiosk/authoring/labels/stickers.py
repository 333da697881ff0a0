"""What to print for a story: a sticker for each thing that a scan wakes, and notes on the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote

import segno

from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.package.story import Story
from kiosk.progress import as_phase
from kiosk.rea.definitions import CardDefinition
from kiosk.rea.input_targets import TargetRank
from kiosk.rea.labels import Label, survey
from kiosk.rea.program import Program, spoken_name


@dataclass(frozen=True)
class Sticker:
    names: tuple[str, ...]
    """One for each language in which it differs."""
    code: str
    content: str
    """What a scanner reads from it."""
    small_print: str
    qr: segno.QRCode
    known_as: frozenset[str]
    """Its cards' ids, names, code and value, in lower case."""


@dataclass
class StickerPlan:
    stickers: list[Sticker] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """For whoever prints them: what is shared, and what has no label and why."""


def title_of(story: Story) -> str:
    """The story's title in each of its languages."""
    titles = (each.package.title for each in (story, *story.translations.values()))
    return "  ·  ".join(dict.fromkeys(titles))


def plan_labels(
    program: Program, bindings: Bindings = NO_BINDINGS, translations: Sequence[Program] = ()
) -> StickerPlan:
    plan, bound, found = StickerPlan(), bindings.within(program), survey(program)
    plan.notes += [str(gap) for gap in found.gaps if gap.target.kind == "scan"]
    named: list[tuple[Label, list[str]]] = []
    for label in (label for label in found.labels if label.kind == "scan"):
        if not (card := bound.card_for("scan", label.value)):
            plan.notes += _sharing(label)
            named.append((label, _cards_on(label)))
        elif losers := [str(target) for target in label.targets if target.name != card]:
            why = f'this kiosk has bound {label.value} to "{card}"'
            plan.notes.append(f"No label for {', '.join(losers)}: {why}.")
    for caveat in dict.fromkeys(label.caveat for label, _ in named if label.caveat):
        values = ", ".join(label.value for label, _ in named if label.caveat == caveat)
        plan.notes.append(f"{values} {caveat}.")
    named += _bound_labels(bound)
    codes = {label.code for label, _ in named}
    doubtful = {b.code for b in bound if b.code in codes and bound.shares_code(b, program)}
    for label, cards in as_phase("Making QR codes", named):
        if is_doubtful := label.code in doubtful:
            plan.notes.append(f"{label.value} has no short code, because another has its digits.")
        names = tuple(
            dict.fromkeys(_name_in(each, cards) or label.value for each in (program, *translations))
        )
        _add(
            plan, replace(label, code="") if is_doubtful else label, names, cards, bound.url_prefix
        )
    plan.notes += [
        f'No label for card "{card.id}": a card of a deck is dealt, and its trigger does nothing.'
        for card in program.cards.values()
        if card.deck and card.trigger == "scan" and not card.activations.get("scan")
    ]
    if tags := [label.name for label in found.labels if label.kind == "nfc"]:
        plan.notes.append(f"Tags are not printed: {', '.join(tags)}. wayside codes lists them.")
    return plan


def _bound_labels(bound: Bindings) -> Iterator[tuple[Label, list[str]]]:
    for each in bound:
        if each.kind == "scan":
            label = Label(each.code or "", "scan", bound.bare("scan", each.value), each.card)
            yield label, [each.card]


def _add(
    plan: StickerPlan, label: Label, names: tuple[str, ...], cards: list[str], prefix: str
) -> None:
    is_bare = not prefix or re.match(r"(?i)https?://", label.value)
    content = label.value if is_bare else prefix + quote(label.value, safe="", errors="replace")
    try:
        # Left to itself, segno would pick Latin-1 or Shift JIS, which readers must then guess.
        is_ascii = content.isascii()
        qr = segno.make_qr(content, "M", encoding=None if is_ascii else "utf-8", eci=not is_ascii)
    except segno.DataOverflowError:
        plan.notes.append(f'No label for "{label.name}": its value is too long for a QR code.')
        return
    sharers = len({str(target) for target in label.targets if target.role == TargetRank.CARD})
    shared = f"Shared by {sharers} cards  ·  " if sharers > 1 else ""
    known_as = frozenset(word.casefold() for word in (*cards, *names, label.code, label.value))
    plan.stickers.append(Sticker(names, label.code, content, shared + label.value, qr, known_as))


def _sharing(label: Label) -> Iterator[str]:
    if len(sharers := dict.fromkeys(map(str, label.targets))) > 1:
        cards = [target for target in label.targets if target.role == TargetRank.CARD]
        how = "The scene decides"
        if len(cards) > 1:
            has_when = any(card.has_when for card in cards)
            how = "Their `when` decides" if has_when else "Priority, and then chance, decides"
        yield f"{label.value} is one label, shared by {' and '.join(sharers)}. {how} between them."


def _cards_on(label: Label) -> list[str]:
    """The cards that name a label. Woken ones come first, as an option may give the plot away."""
    woken = [target for target in label.targets if target.role == TargetRank.CARD] or label.targets
    return [target.card.id for target in woken if target.card]


def _name_in(program: Program, cards: list[str]) -> str:
    return " / ".join(
        dict.fromkeys(_name_of(program.cards[id]) for id in cards if id in program.cards)
    )


def _name_of(card: CardDefinition) -> str:
    """Gives a card's name, or its id if the name has a live value, which paper cannot show."""
    name = card.properties.get("name")
    pieces = name if isinstance(name, tuple) else ()
    is_fixed = all(isinstance(piece, str) for piece in pieces)
    written = "".join(map(str, pieces)).strip() if is_fixed else ""
    return written or spoken_name(card.id)
