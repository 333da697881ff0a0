from functools import wraps

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.cli.play import play
from kiosk.cli.shortcut import usual_play


@pytest.mark.parametrize(
    "line",
    [
        "play a.rea",
        "play --json a.rea --seed 007",
        "play a.rea --seed 1 --seed 18446744073709551615 --json --json",
        "play --now 2026-06-15T10:30 --load ~/save.json ../play",
        "play a.rea --load --json",
    ],
)
def test_it_reads_what_typer_reads(line, monkeypatch):
    read = {}
    monkeypatch.setattr("kiosk.cli.play.play", wraps(play)(lambda **given: read.update(given)))
    assert CliRunner().invoke(app, line.split()).exit_code == 0
    assert usual_play(line.split()) == {name: value for name, value in read.items() if value}


@pytest.mark.parametrize(
    "line",
    [
        "",
        "check a.rea",
        "play --json",
        "play a.rea b.rea",
        "play a.rea --help",
        "play a.rea --load",
        "play a.rea --seed x",
        "play a.rea --seed=1",
        "play a.rea --group nats://localhost/g --reader a",
    ],
)
def test_anything_else_is_left_to_typer(line):
    assert usual_play(line.split()) is None
