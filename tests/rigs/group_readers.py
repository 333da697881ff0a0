"""Several readings of one story, joined in memory as their stations would join them."""

import json

from kiosk.engine import Reading, commands
from kiosk.engine.group import rules
from kiosk.engine.group.model import Group, Seat
from kiosk.engine.saves.groups import dump_group, load_group
from kiosk.engine.view import paragraphs
from tests.rigs.visitor import NOON, compiled


def through_json(data):
    return json.loads(json.dumps(data, allow_nan=False))


class Company:
    """Stands where the server would."""

    def __init__(self, story):
        self.program = compiled(story)
        self.group = Group()

    def join(self, *names):
        """All at the same moment, and with the same seed, so that they race for everything."""
        readers = [Reader(self, name) for name in names]
        return [reader.settle() for reader in readers]

    def answer(self, request):
        group, _ = rules.answer(self.group, request)
        self.group = load_group(through_json(dump_group(group)))

    def fall_silent(self, **seconds):
        self.group = rules.sweep(self.group, seconds)


class Reader:
    """`text` is all that was printed since the last command."""

    def __init__(self, company, name):
        self.company, self.name = company, name
        self.reading = Reading.start(company.program, 1, NOON, seat=Seat(name, company.group))
        self.text = paragraphs(self.blocks)

    def __getattr__(self, name):
        return getattr(self.reading.view, name)

    def begin(self, command):
        """Without a word to the group, before or after."""
        self.text = paragraphs(self.reading.apply(command).blocks)
        return self

    def sync(self):
        self.text += paragraphs(self.reading.apply(commands.Sync(self.company.group)).blocks)
        return self

    def settle(self):
        for _ in range(20):
            if not (request := self.group.request):
                return self
            self.company.answer(request)
            self.sync()
        raise AssertionError("the reading never stops asking")

    def do(self, command):
        """From a save, so that every test of a group is also a test of its saves."""
        self.reopen()
        self.text = []
        earlier = self.sync().settle().text
        assert self.begin(command).result == "ok", self.reason
        self.text[:0] = earlier
        return self.settle()

    def reopen(self):
        save = through_json(self.reading.save())
        seat = Seat(self.name, self.reading._machine.state.membership.group)
        self.reading = Reading.restore(self.company.program, save, seat=seat)
        return self

    def choose(self, choice):
        return self.do(commands.Choose(choice))

    def pick(self, *cards):
        return self.do(commands.Pick(cards))

    def wait(self, seconds=0):
        return self.do(commands.Advance(seconds))
