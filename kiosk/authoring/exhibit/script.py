"""Writes an exhibit as Rea in its first language, and gathers its words in the others."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from kiosk.authoring.exhibit.model import Exhibit, ExhibitMap, ExhibitObject, ObjectPlace, Ring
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


@cache
def stock_sentences() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("sentences.toml").read_text("utf-8"))


class ExhibitScript:
    """`text` is the Rea, and `translations` holds the rest by language."""

    def __init__(self, exhibit: Exhibit, base_map: ExhibitMap | None, medal: str) -> None:
        self._exhibit, self._base_map, self._medal = exhibit, base_map, medal
        self.translations = {tag: ScriptTranslation() for tag in exhibit.languages[1:]}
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
        yield f"# {_prose(self.title)}"
        yield _prose(self.intro)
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
        reward = _prose(self._cell(self._sentence("reward")))
        # The words come first, since the viewfinder may leave the page little room.
        rewarded = _block("if story.finds >= story.goal", reward, medal)
        return f"{self._say('progress')}\n\n{rewarded}"

    def _card(self, each: ExhibitObject) -> str:
        def cell(values: Mapping[str, str]) -> str:
            return self._cell(values, each.id)

        attributes = [f"name={_quoted(cell(each.title))}"]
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
        attributes += [f"{key}={_quoted(cell(words))}" for key, words in shown.items() if words]
        body = ["{set story.finds = story.finds + 1}"]
        if each.audio:
            label = _quoted(self._cell(self._sentence("listen")))
            body.append(f"{{audio {_string(cell(each.audio))}, alt={label}, autoplay=false}}")
        if each.film:
            label = _quoted(self._cell(self._sentence("watch")))
            subtitles = f", subtitles={_string(cell(each.subtitles))}" if each.subtitles else ""
            body.append(f"{{video {_string(cell(each.film))}, alt={label}{subtitles}}}")
        body.append(_prose(cell(each.text)))
        if not each.photo:
            body.append(_prose(cell(each.credit)))
        if each.question and each.answers:
            body.append(self._question(each))
        return _block(f"define card {each.id} {', '.join(attributes)}", *filter(None, body))

    def _question(self, each: ExhibitObject) -> str:
        answers = [
            self._line(dict(zip(each.answers, alike, strict=True)), each.id)
            for alike in zip(*each.answers.values(), strict=False)
        ]
        replies = [self._say("right"), *[f"{self._say('wrong')}\n\n{answers[0]}"] * len(answers)]
        choices = (
            f"* [{a}]\n{_indented(reply)}" for a, reply in zip(answers, replies, strict=False)
        )
        question = self._line(each.question, each.id)
        return _block("menu shuffle, counted, optional", question, *choices)

    def _line(self, values: Mapping[str, str], card: str) -> str:
        """A question or an answer as Rea.

        A card has one translation for each text. So where the same words have another already, as
        an answer that is also the title may, they are told apart by a value that prints nothing.
        """
        original, mark = self._exhibit.first(values) or "", ""

        def is_taken(tag: str, translation: ScriptTranslation) -> bool:
            return translation.literal.get((card, original + mark), values[tag]) != values[tag]

        others = {tag: each for tag, each in self.translations.items() if values.get(tag)}
        while any(is_taken(*each) for each in others.items()):
            mark += '{""}'
        for tag, translation in others.items():
            translation.literal[card, original + mark] = values[tag]
        return _prose(original) + mark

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
        return original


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
