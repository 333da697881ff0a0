import json

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.storage.store import Store

ROWS = "card;kind;value;lat;lng\nbench;code;a\x1bb\nbench;place;Oak;48,1;17,2\n"


@pytest.fixture
def bindings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, card in ("mill", "bench"), ("park", "pond"):
        (tmp_path / "shelf" / name).mkdir(parents=True)
        (tmp_path / "shelf" / name / "story.rea").write_text(
            f"{{define card {card} begin}}Here.{{end card}}Hello."
        )
    (tmp_path / "site.toml").write_text('story = "shelf/mill"')
    (tmp_path / "in.csv").write_text(ROWS)
    Store(tmp_path / "data/wayside.db").close()

    def run(*arguments, data="data"):
        options = "--data", data, "--settings", "site.toml"
        return CliRunner().invoke(app, ["bindings", *arguments, *options], catch_exceptions=False)

    return run


def test_what_is_exported_makes_a_spare_the_same(bindings):
    assert bindings("list").stdout == "Nothing is bound in Mill.\n"
    assert bindings("import", "in.csv").stdout.endswith("2 bindings added.\n")
    assert bindings("list").stdout.splitlines() == [
        "bench  code “a\\x1bb”",
        "bench  place “Oak”, within 25 m of 48.1, 17.2",
    ]
    assert bindings("export", "out.csv").exit_code == 0
    bindings("import", "out.csv", data="spare")
    listed = json.loads(bindings("list", "--json", data="spare").stdout)
    assert listed == json.loads(bindings("list", "--json").stdout)
    assert listed[1]["place"] == {"latitude": 48.1, "longitude": 17.2, "radius": 25}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["import", "in.csv", "--story", "shelf/park"], "in.csv: Row 3: The story has no card"),
        (["import", "absent.csv"], "absent.csv cannot be read"),
        (["export", "absent/out.csv"], "cannot be written"),
        (["export", "shelf/mill/story.rea"], "must end in .csv"),
        (["list", "--story", "zoo"], "There is no story zoo"),
        (["prefix", "example.org"], "web address"),
    ],
)
def test_a_mistake_is_named(bindings, arguments, why):
    result = bindings(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert why in result.stderr


def test_a_shelf_needs_the_story_named(bindings, tmp_path):
    (tmp_path / "site.toml").write_text('story = "shelf"')
    assert "one of: mill, park" in bindings("list").stderr
    assert bindings("import", "in.csv", "--story", "MILL").exit_code == 0


def test_the_prefix_is_shown_set_and_cleared(bindings):
    bindings("prefix", "https://example.org/t/")
    assert bindings("prefix").stdout == "https://example.org/t/\n"
    assert bindings("prefix", "").stdout == "There is no URL prefix.\n"
