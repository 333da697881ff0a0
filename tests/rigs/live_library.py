"""Versions of a small story, and a unit to install them on."""

import json
from contextlib import closing, contextmanager

from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.bindings import Binding
from kiosk.engine.commands import TypeCode
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from kiosk.site.installs import DefaultStories
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.settings import load_settings
from kiosk.storage.store import Store
from tests.rigs.visitor import NOON

WHEEL = "{define card wheel begin}\nIt turns.\n{end card}\n"
TAG = Binding("nfc", "04A1B2C3D4E5F6", "wheel")


def scanned(card, match, more=""):
    return f'{{define card {card} trigger=scan, match="{match}"{more} begin}}{card}{{end card}}\n'


def story(folder, version, *, name="Mill", language="en", cards=WHEEL):
    path = folder / f"{name}-{version}-{language}"
    (path / "story").mkdir(parents=True)
    manifest = {"id": name.lower(), "title": name, "version": str(version), "language": language}
    (path / "manifest.json").write_text(json.dumps(manifest))
    text = f"{cards}Outside {version}.\n* [Go in]\n- Inside {version}.\n* [Leave]\n- Gone.\n"
    (path / "story/main.rea").write_text(text)
    return path


class Unit:
    """`own` is the story that its settings name."""

    def __init__(self, folder, own=None, settings="", data=None):
        folder.mkdir(exist_ok=True)
        self.data, self.file = data or folder / "data", folder / "settings.toml"
        self.file.write_text(f'story = "{own}"\n{settings}' if own else settings)

    def run(self, *arguments, typed=None):
        site = "--data", self.data, "--settings", self.file
        words = list(map(str, (*arguments, *site)))
        return CliRunner().invoke(app, words, input=typed, catch_exceptions=False)

    def does(self, *arguments):
        result = self.run(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def refuses(self, *arguments):
        result = self.run(*arguments)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        return result.stderr

    def store(self):
        return closing(Store(self.data / "wayside.db"))

    @contextmanager
    def started(self, *named):
        own = load_settings(self.file).story
        with self.store() as store:
            stories = DefaultStories([own] if own else named)
            yield LiveLibrary.open(
                store, self.data, stories, named=DefaultStories(named) if named else None
            )

    @property
    def shows(self):
        with self.started() as live_library:
            return names(live_library)

    @property
    def copies(self):
        return sorted(path.name for path in self.data.glob("stories/*/[!.]*"))

    def woken_by(self, code):
        """The words that typing it brings."""
        with self.started() as live_library:
            shown = live_library.library.editions[0].story
            bindings = BindingStore(live_library.installs.store).of(shown)
        reading = Reading.start(shown.program, 1, NOON, bindings=bindings)
        view = reading.apply(TypeCode(code))
        return paragraphs(view.blocks)[0] if view.result == "ok" else None

    def bind(self, path):
        with self.store() as store:
            BindingStore(store).add(load_story(path), TAG)

    @property
    def bound(self):
        with self.started() as live_library:
            return list(
                BindingStore(live_library.installs.store).of(live_library.library.editions[0].story)
            )


def names(live_library):
    return [edition.name for edition in live_library.library.editions]
