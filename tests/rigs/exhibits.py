"""A curator's folder, the real `wayside new --from`, and a visit to what it makes."""

import csv

from typer.testing import CliRunner

from kiosk.authoring.check import check_story
from kiosk.authoring.exhibit.model import read_record
from kiosk.cli import app
from kiosk.engine.reading import Reading
from kiosk.package.story import load_story
from tests.rigs.visitor import NOON, Visitor


class Curator:
    def __init__(self, folder):
        self.desk, self.story = folder / "desk", folder / "valley"
        self.desk.mkdir(exist_ok=True)

    def file(self, name, content):
        (path := self.desk / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def sheet(self, *rows, name="objects.csv", delimiter=","):
        with (self.desk / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return self.desk / name

    def _run(self, source, options):
        words = list(map(str, ["new", self.story, "--from", source, *options]))
        return CliRunner().invoke(app, words, catch_exceptions=False)

    def makes(self, source, *options):
        result = self._run(source, options)
        assert result.exit_code == 0, result.output
        diagnostics = check_story(load_story(self.story))
        assert not (faults := [each for each in diagnostics if each.severity != "info"]), faults
        return result.stdout

    def fails(self, source, *options):
        before = self.files()
        result = self._run(source, options)
        assert (result.exit_code, self.files()) == (2, before), result.output
        return result.stderr.splitlines()

    def files(self):
        everything = self.story.parent.rglob("*")
        return {path: path.is_file() and path.read_bytes() for path in everything}

    @property
    def exhibit(self):
        return read_record(self.story).exhibit

    @property
    def codes(self):
        return {each.id: each.trigger.value for each in self.exhibit.objects}

    def visit(self, language=None, seed=1):
        story, visitor = load_story(self.story), Visitor("")
        visitor.program = (story.in_language(language) if language else story).program
        visitor.reading, visitor._twin = (Reading.start(visitor.program, seed, NOON) for _ in "ab")
        return visitor
