"""Writes an exhibit as Rea in its first language, and gathers its words in the others."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kiosk.authoring.exhibit.model import Exhibit, ExhibitMap, ExhibitObject, ObjectPlace, Ring
from kiosk.authoring.translation import DISTINCTION
from kiosk.rea.syntax.passages import escaped

_KINDS = {"code": "scan", "tag": "nfc", "phrase": "listen", "shake": "shake"}
_COUNTS = {"found": "story.finds", "total": "story.total", "goal": "story.goal"}
_LINE_SIGN = re.compile(r"^([\w.]+(?=:)|(?!:))([-+#=<>|@:])")
"""What would make a line a choice, a heading, a quote, a speaker's or a card's property."""
_NOTICE = "{comment This file is made from exhibit.json. Put your own Rea in another file here.}"


@dataclass
class ScriptTranslation:
    literal: dict[tuple[str, str], str] = field(default_factory=dict)
    """Plain text and files, by the card's id and the original."""
    rea: dict[str, str] = field(default_factory=dict)
    stock: set[str] = field(default_factory=set)
    """Those of the translations that are stock sentences."""


@cache
def stock_sentences() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("sentences.toml").read_text("utf-8"))


class ExhibitScript:
    """`text` is the Rea, and `translations` holds the rest by language."""

    def __init__(self, exhibit: Exhibit, base_map: ExhibitMap | None, medal: str) -> None:
        self._exhibit, self._base_map, self._medal = exhibit, base_map, medal
        self.translations = {tag: ScriptTranslation() for tag in exhibit.languages[1:]}
        self._meanings: dict[tuple[str, str], list[object]] = {}
        self.title = self._cell(exhibit.title)
        self.intro = self._cell(self._sentence("welcome"))
        cards = (self._card(each) for each in exhibit.objects)
        self.text = "\n\n".join([_NOTICE, *self._opening(), *self._visit(), *cards]) + "\n"

    def _opening(self) -> Iterator[str]:
        exhibit = self._exhibit
        counts = {"finds": 0, "total": len(exhibit.objects), "goal": exhibit.finds_for_reward}
        yield "\n".join(f"{{set story.{name} = {number}}}" for name, number in counts.items())
        if base_map := self._base_map:
            bounds = (
                f"{_point(base_map.north, base_map.west)}, {_point(base_map.south, base_map.east)}"
            )
            pins = (
                f'{{pin {each.id} at="{_point(place.latitude, place.longitude)}", '
                f'label="{{story.card.{each.id}.name}}"}}'
                for each, place in exhibit.stops()
            )
            name = _quoted(self._cell(self._sentence("map")))
            yield _block(
                f'map trail image="{base_map.picture}", alt={name}, bounds="{bounds}"',
                "\n".join(pins),
            )
        for each, place in () if exhibit.in_order else exhibit.stops():
            yield f"{{zone {each.id}, {_area(place)}}}"
            if each.has_input:
                yield _block(
                    f'on enter zone="{each.id}" when !drawn("{each.id}")',
                    f'{{play card="{each.id}"}}',
                )
        for each in exhibit.objects:
            if each.trigger and each.views:
                yield _block(
                    f'on vision "{each.id}" when !drawn("{each.id}")', f'{{play card="{each.id}"}}'
                )
        yield f"# {self._words(exhibit.title)}"
        yield self._words(self._sentence("welcome"))
        yield self._say("goal")

    def _visit(self) -> Iterator[str]:
        """Goes to the stops that are in order, and then waits for whatever is left."""
        exhibit = self._exhibit
        ordered = list(exhibit.stops()) if exhibit.in_order else []
        for each, place in ordered:
            hint = self._say("next", _braced, stop=f"story.card.{each.id}.name")
            play = f'{{play card="{each.id}"}}'
            yield _block(
                f"waypoint {each.id}, {_area(place)}, hint={_string(hint)}",
                _block(f'if !drawn("{each.id}")', play) if each.has_input else play,
            )
            yield self._progress()
        if free := [each for each in exhibit.objects if not (each.place and exhibit.in_order)]:
            ways = dict.fromkeys(map(_way_to, free))
            yield _block(
                "while story.finds < story.total",
                "{set story.finds_told = story.finds}",
                _block("wait story.finds > story.finds_told", *map(self._say, ways)),
                self._progress(),
            )
        yield _block("if story.finds >= story.total", self._say("complete"))

    def _progress(self) -> str:
        alt = _quoted(self._cell(self._sentence("medal")))
        medal = f'{{image "{self._medal}", alt={alt}}}'
        reward = self._words(self._sentence("reward"))
        # The words come first, since the viewfinder may leave the page little room.
        rewarded = _block("if story.finds >= story.goal", reward, medal)
        return f"{self._say('progress')}\n\n{rewarded}"

    def _card(self, each: ExhibitObject) -> str:
        def cell(values: Mapping[str, str]) -> str:
            return self._cell(values, each.id)

        def quoted(values: Mapping[str, str]) -> str:
            return _string(self._words(values, each.id, _braced))

        # The name is first, so it never has a value in it, which a label could not print.
        attributes = [f"name={quoted(each.title)}"]
        if trigger := each.trigger:
            attributes.append(f"trigger={_KINDS[trigger.kind]}")
            attributes += [f"target={_quoted(trigger.value)}"] * bool(trigger.value)
        elif each.views:
            attributes += ["trigger=vision", f'target="{each.id}"']
        elif not self._exhibit.in_order:
            attributes += ["trigger=location", f'target="{each.id}"']
        shown = {"room": each.room}
        if each.photo:
            attributes.append(f"image={_quoted(each.photo)}")
            shown |= {"alt": each.alt or each.title, "credit": each.credit}
        attributes += [f"{key}={quoted(words)}" for key, words in shown.items() if words]
        body = ["{set story.finds = story.finds + 1}"]
        if each.audio:
            label = quoted(self._sentence("listen"))
            body.append(f"{{audio {_string(cell(each.audio))}, alt={label}, autoplay=false}}")
        if each.film:
            label = quoted(self._sentence("watch"))
            subtitles = f", subtitles={_string(cell(each.subtitles))}" if each.subtitles else ""
            body.append(f"{{video {_string(cell(each.film))}, alt={label}{subtitles}}}")
        body.append(self._words(each.text, each.id))
        if not each.photo:
            body.append(self._words(each.credit, each.id))
        if each.question and each.answers:
            body.append(self._question(each))
        return _block(f"define card {each.id} {', '.join(attributes)}", *filter(None, body))

    def _question(self, each: ExhibitObject) -> str:
        answers = [
            self._words(dict(zip(each.answers, alike, strict=True)), each.id)
            for alike in zip(*each.answers.values(), strict=False)
        ]
        replies = [self._say("right"), *[f"{self._say('wrong')}\n\n{answers[0]}"] * len(answers)]
        choices = (
            f"* [{a}]\n{_indented(reply)}" for a, reply in zip(answers, replies, strict=False)
        )
        question = self._words(each.question, each.id)
        return _block("menu shuffle, counted, optional", question, *choices)

    def _words(
        self, values: Mapping[str, str], card: str = "", escape: Callable[[str], str] | None = None
    ) -> str:
        """A text as Rea, which is prose unless `escape` is given. Its translations are noted.

        A card has one translation for each paragraph. So where the same words may have another
        already, as a room or an answer that is also the title may, they are told apart.
        """
        translated = {tag: values[tag] for tag in self.translations if values.get(tag)}
        paragraphs = []
        for number, text in enumerate(paragraphs_of(self._exhibit.first(values) or "")):
            meaning = (number, translated) if translated else None
            meanings = self._meanings.setdefault((card, " ".join(text.split())), [])
            meanings += [meaning] * (meaning not in meanings)
            paragraphs.append((text, DISTINCTION * meanings.index(meaning)))
        original = "\n\n".join(text + mark for text, mark in paragraphs)
        for tag, words in translated.items():
            self.translations[tag].literal[card, original] = words
        return "\n\n".join((escape or _prose)(text) + mark for text, mark in paragraphs)

    def _cell(self, values: Mapping[str, str], card: str = "") -> str:
        """The original of a text or a file. Its translations are noted."""
        original = self._exhibit.first(values) or ""
        for tag, translation in self.translations.items():
            if original and values.get(tag):
                translation.literal.setdefault((card, original), values[tag])
        return original

    def _sentence(self, name: str) -> Mapping[str, str]:
        """The curator's own words are never replaced by stock ones in another language."""
        stock, languages = stock_sentences(), self._exhibit.languages
        own = self._exhibit.sentences.get(name, {})
        if languages[0] in own:
            return own
        usual = {tag: stock.get(tag.partition("-")[0], {}).get(name, "") for tag in languages}
        for tag, translation in self.translations.items():
            translation.stock.add(usual[tag])
        return usual | {languages[0]: usual[languages[0]] or stock["en"][name]} | own

    def _say(self, name: str, escape: Callable[[str], str] = escaped, **more: str) -> str:
        """A sentence as Rea, with its placeholders live."""
        paths = _COUNTS | more

        def live(text: str) -> str:
            holes = rf"\\\{{({'|'.join(paths)})\\?\}}"
            return re.sub(holes, lambda m: f"{{{paths[m[1]]}}}", escape(" ".join(text.split())))

        words = self._sentence(name)
        original = live(self._exhibit.first(words) or "")
        for tag, translation in self.translations.items():
            if words.get(tag):
                translation.rea[original] = live(words[tag])
                if words[tag] in translation.stock:
                    translation.stock.add(live(words[tag]))
        return original


def paragraphs_of(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text.strip())


def _way_to(each: ExhibitObject) -> str:
    """The name of the sentence that says how to find it."""
    return "walk" if each.place else "scan" if each.trigger else "show"


def _prose(text: str) -> str:
    """Plain text as Rea that prints just that, wherever a line of it stands."""
    lines = (escaped(line.strip()).replace("]", "\\]") for line in text.split("\n"))
    return "\n".join(_LINE_SIGN.sub(r"\1\\\2", line) for line in lines)


def _block(opening: str, *parts: str) -> str:
    name = opening.removeprefix("define ").partition(" ")[0]
    body = _indented("\n\n".join(parts))
    return f"{{{opening} begin}}\n{body}\n{{end {name}}}"


def _indented(text: str) -> str:
    return re.sub(r"(?m)^(?=.)", "  ", text)


def _string(text: str) -> str:
    """A string of Rea. A last backslash would escape its closing quote, so a space follows it."""
    inside = text.replace("\n", " ").replace('"', '\\"')
    return f'"{inside} "' if inside.endswith("\\") else f'"{inside}"'


def _quoted(text: str) -> str:
    """A string for an attribute in which braces would be live."""
    return _string(_braced(text))


def _braced(text: str) -> str:
    return re.sub("[{}]", r"\\\g<0>", text)


def _point(latitude: float, longitude: float) -> str:
    return f"@({latitude:.7f}, {longitude:.7f})"


def _area(place: ObjectPlace) -> str:
    def polygon(rings: list[Ring]) -> str:
        areas = [f"area({', '.join(_point(*corner) for corner in ring)})" for ring in rings]
        return f"({' - '.join(areas)})" if areas[1:] else areas[0]

    circle = f"circle({_point(place.latitude, place.longitude)}, {place.radius:g})"
    return " + ".join(map(polygon, place.polygons)) or circle
