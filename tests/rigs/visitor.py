"""Plays a story as a test's script says, twice over.

The second reading is saved and restored before every command, and must show the same views. So
every test of the engine is also a test of its saves.
"""

import json
from dataclasses import replace
from datetime import UTC, datetime
from textwrap import dedent

from kiosk.engine import Reading, commands
from kiosk.engine.bindings import NO_BINDINGS
from kiosk.engine.view import paragraphs
from kiosk.rea.compiler import compile_story
from kiosk.rea.source import SourceFile

NOON = datetime(2026, 6, 15, 12, 0, tzinfo=UTC)


def compiled(story, **options):
    """`story` is one file's text, or texts by path. Those under `deck/` are decks' files."""
    texts = story if isinstance(story, dict) else {"story.rea": story}
    files = [SourceFile(path, dedent(text).lstrip("\n")) for path, text in texts.items()]
    deck_files = [file for file in files if file.path.startswith("deck/")]
    modules = [file for file in files if file.path.endswith(".rext")]
    parts = [file for file in files if file not in deck_files + modules]
    return compile_story(parts, deck_files, modules=modules, **options)


def restored(program, reading):
    save = json.loads(json.dumps(reading.save(), allow_nan=False))
    return Reading.restore(program, save, bindings=reading.bindings)


class Visitor:
    def __init__(self, story, seed=1, bindings=NO_BINDINGS, **options):
        self.program = compiled(story, **options)
        self.reading = Reading.start(self.program, seed, NOON, bindings=bindings)
        self._twin = Reading.start(self.program, seed, NOON, bindings=bindings)

    def __getattr__(self, name):
        return getattr(self.reading.view, name)

    @property
    def text(self):
        return paragraphs(self.blocks)

    @property
    def words(self):
        return " ".join(" ".join(self.text).split())

    @property
    def dealt(self):
        return list(self.hand.cards) if self.hand else []

    @property
    def codes(self):
        return [
            diagnostic.code for diagnostic in self.program.diagnostics + self.reading.diagnostics
        ]

    def send(self, command):
        """Gives the result, whatever it is."""
        twin = restored(self.program, self._twin)
        before = replace(self.reading.view, result="ok", reason=None, card=None, blocks=self.page)
        assert twin.view == replace(
            before, vibration=(), stopped=(), just_achieved=(), just_ended=None, found_again=None
        )
        # What sensors read is never saved, so the twin's supply it again.
        twin._machine.sensors = self._twin._machine.sensors
        self._twin = twin
        assert self.reading.apply(command) == twin.apply(command)
        return self.result

    def do(self, command):
        assert self.send(command) == "ok", self.reason
        return self

    def choose(self, choice):
        return self.do(commands.Choose(choice))

    def pick(self, *cards):
        return self.do(commands.Pick(cards))

    def play(self, card):
        return self.do(commands.PlayFromBag(card))

    def follow(self, link, on=None):
        return self.do(commands.Follow(link, on))

    def answer(self, text):
        return self.do(commands.Answer(text))

    def stand_at(self, latitude, longitude, accuracy=None):
        return self.do(commands.Locate(latitude, longitude, accuracy))

    def wait(self, seconds):
        return self.do(commands.Advance(seconds))

    def undo(self):
        return self.do(commands.Undo())

    def look(self, card):
        return self.do(commands.Look(card)).card

    def sense(self, kind, value=""):
        return self.send(commands.Input(kind, value))

    def scan(self, value):
        return self.sense("scan", value)
