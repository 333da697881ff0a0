"""One record for each kind of input. Every other layer takes what it knows of a kind from here."""

from collections.abc import Iterable
from typing import NamedTuple

from kiosk.rea.expressions import Variable


def tr(words: str) -> str:
    """Marks a visitor's words for the catalogues. The screen translates them as it shows them."""
    return words


class BindingWords(NamedTuple):
    """What staff read: the menu's row, the request to show one, and the request to type one."""

    menu: str = ""
    show: str = ""
    type: str = ""


class InputKind(NamedTuple):
    """A kind of input. The defaults are also how a plug-in's kind, with no record, is treated."""

    name: str
    # In a story
    is_supplied: bool = False  # Wayside has a device for it.
    has_block: bool = False  # A story can wait for it with `{name begin}`.
    is_activation: bool = False  # An action can name a pattern for it, and a tester can type it.
    has_value: bool = True  # Without one it cannot be bound, and its touch fallback is one tap.
    has_label: bool = False  # It is printed with a code that can be typed, and begins a visit.
    is_words: bool = False  # Its bindings ignore case and punctuation.
    binding_begins_visit: bool = True
    features: tuple[str, ...] = ()  # Its other names in `{require}` and `has()`.
    measures: tuple[str, ...] = ()  # The subtrees of `context.` that its device fills.
    # For visitors
    icon: str = "spark"
    prompt: tuple[str, str] | None = None  # While its device works, and while it does not.
    touch: tuple[str, str] | None = None  # The icon and the words of its touch fallback.
    # For staff
    noun: str = ""  # Exported bindings hold it, so it must not change.
    spellings: tuple[str, ...] = ()  # Its other names in a file of bindings.
    device: str = ""
    adapter: str = ""
    settings: str = ""  # What the settings need, if that is more than the adapter's table.
    binding: BindingWords = BindingWords()  # Without these, the screen does not offer to bind it.
    test: str = ""  # The request to try a binding.
    latest: tuple[str, str] | None = None  # Its tile in Health, and what that says at first.
    title: str = ""  # In the visitor report.
    verb: str = ""  # In the account of a replay.


PROP = "prop"
"""The kind of input that comes from the gallery's machinery."""

_RECORDS = (
    InputKind(
        "scan", is_supplied=True, has_block=True, is_activation=True, has_label=True,
        features=("camera", "qr"), icon="code",
        prompt=(tr("Show a code to the scanner"), tr("Type the code on the label")),
        noun="code", spellings=("qr", "qrcode", "barcode"), device="camera", adapter="camera",
        settings="[camera], or scanner = true if a USB barcode scanner is plugged in",
        binding=BindingWords(
            "Show a code", "Show the code for {card} to the camera or the scanner.",
            "The code's text",
        ),
        test="Show the code.", latest=("Last code", "Show it a code"),
        title="Scanned code", verb="scanned",
    ),
    InputKind(
        "listen", is_supplied=True, has_block=True, is_activation=True, is_words=True,
        binding_begins_visit=False,  # An empty room is not listened to.
        features=("microphone", "speech"), icon="microphone",
        prompt=(tr("Say it out loud"), tr("Type what you would say")),
        touch=("keyboard", tr("Type the words")),
        noun="phrase", spellings=("voice",), device="microphone", adapter="microphone",
        binding=BindingWords(
            "Say a phrase", "Say the phrase for {card}, as a visitor would.", "The phrase"
        ),
        test="Say the phrase.", latest=("Last phrase", "Say a few words"),
        title="Spoken phrase", verb="said",
    ),
    InputKind(
        "nfc", is_supplied=True, has_block=True, is_activation=True, has_label=True,
        icon="tag", prompt=(tr("Tap a tag on the reader"), tr("Type the code on the tag")),
        noun="tag", spellings=("nfctag",), device="tag reader", adapter="nfc",
        binding=BindingWords(
            "Tap a tag", "Hold the tag for {card} to the reader.", "The tag's UID, or its text"
        ),
        test="Tap the tag.", latest=("Last tag", "Tap a tag on the reader"),
        title="Tag", verb="tapped the tag",
    ),
    InputKind(
        "text", is_supplied=True, is_activation=True, is_words=True,
        touch=("write", tr("Write something")), spellings=("text",),
    ),
    InputKind(
        "vision", is_supplied=True, is_activation=True, icon="eye",
        prompt=(tr("Show a thing to the camera"), tr("Choose what you have found")),
        noun="thing", device="camera", adapter="recogniser",
        settings="[camera], and the kiosk needs its model: wayside models get vision",
        binding=BindingWords(
            "Show the thing", "Show the thing for {card} to the camera.", "The thing's name"
        ),
        test="Show the thing.", latest=("Last thing", "Show it a thing"),
        title="Thing shown", verb="showed",
    ),
    InputKind(
        "shake", is_supplied=True, is_activation=True, has_value=False,
        features=("accelerometer", "motion"), touch=("shake", tr("Shake")),
        adapter="motion", latest=("Last shake", "Shake it to and fro"),
    ),
    InputKind(
        "location", is_supplied=True, is_activation=True, is_words=True,
        binding_begins_visit=False,  # Standing somewhere would begin visits without end.
        features=("gps", "geolocation"), measures=("location", "heading", "speed"), icon="place",
        noun="place", spellings=("gps",), device="GPS", adapter="gps",
        binding=BindingWords("Stand at a place"), test="Walk to the place.", title="Place",
    ),
    InputKind(
        "button", is_supplied=True, is_activation=True,
        adapter="gpio", settings="[gpio] with a button",
    ),
    InputKind(
        PROP, adapter="server", settings="[fleet], with the server that the props speak to",
        binding=BindingWords(
            "Work a prop", "Work the prop for {card}, so that it sends its message.",
            "The name at the end of the prop's topic",
        ),
    ),
    InputKind("tilt", is_supplied=True, adapter="motion"),
    InputKind("acceleration", is_supplied=True, adapter="motion"),
    InputKind(
        "vibration", is_supplied=True, features=("vibrate",),
        adapter="gpio", settings="[gpio] with a buzzer",
    ),
)  # fmt: skip

INPUT_KINDS = {kind.name: kind for kind in _RECORDS}
SUPPLIED = frozenset(kind.name for kind in _RECORDS if kind.is_supplied)
ACTIVATIONS = tuple(kind.name for kind in _RECORDS if kind.is_activation)
BLOCKS = tuple(kind.name for kind in _RECORDS if kind.has_block)
LABELLED = tuple(kind.name for kind in _RECORDS if kind.has_label)
FOUND_BY = (*LABELLED, "vision")
"""The kinds by which a card is found in a gallery, and so is counted and can be read again."""
_FEATURES = {feature: kind.name for kind in _RECORDS for feature in kind.features}
_MEASURED_BY = {subtree: kind.name for kind in _RECORDS for subtree in kind.measures}

ALWAYS_KNOWN = frozenset({"time", "reader", "story", "device", "group"})
"""The subtrees of `context.` that need no sensor."""

CONTEXT_FACTS = {
    "time": "now date year month day hour minute second weekday season".split(),
    "reader": "id name language age".split(),
    "story": "title version language chapter progress".split(),
    "group": "size readers role".split(),
    "location": "lat lng alt acc".split(),
    "tilt": "x y".split(),
    "acceleration": "x y z".split(),
}
"""What stands under each subtree whose names are fixed."""

SPECIFIED = frozenset("weather temperature wind humidity light orientation ext".split())
"""The subtrees that the specification has, and that no device of ours measures."""


def input_kind(name: str) -> InputKind:
    """The record of a kind, or one of defaults for a kind that only a plug-in or a story knows."""
    return INPUT_KINDS.get(name) or InputKind(name)


def kind_of_feature(feature: str) -> str:
    """The kind that is meant by `{require gps}` or `has("gps")`."""
    return _FEATURES.get(feature.lower(), feature.lower())


def kinds_read_by(variables: Iterable[Variable]) -> frozenset[str]:
    sources = {variable.path[1] for variable in variables if variable.path[0] == "context"}
    return frozenset(_MEASURED_BY.get(source, source) for source in sources - ALWAYS_KNOWN)
