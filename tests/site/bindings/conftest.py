import json
from contextlib import closing

import pytest

from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from kiosk.storage.store import Store

MILL = """\
{define deck relics}{define card ruby deck=relics begin}Red.{end card}
{define card bench name="The old bench" begin}You sit.{end card}
{define card wheel name="Café wheel", cooldown=2, repeatable when story.wet begin}Round.{end card}
{define card owl name="The owl", trigger=scan, match="^OWL" begin}Who?{end card}
{zone yard, circle(@(1, 1), 50)}
Hello.
* [Go]
"""


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "data" / "wayside.db")) as store:
        yield store


@pytest.fixture
def book(store):
    return BindingStore(store)


@pytest.fixture
def story_from(tmp_path):
    def load(name, text=MILL, **manifest):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        (folder / "story.rea").write_text(text(MILL) if callable(text) else text)
        if manifest:
            (folder / "manifest.json").write_text(json.dumps({"parts": ["story.rea"]} | manifest))
        return load_story(folder)

    return load


@pytest.fixture
def mill(story_from):
    return story_from("mill")
