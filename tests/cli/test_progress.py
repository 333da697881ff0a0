"""Long commands show their progress on a terminal, and nowhere else."""

import json
import os
import pty
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.progress import as_phase, phase, progress_on

ECHO = Path(__file__).parents[2] / "kiosk/examples/the-echo-who-went-first"
STORY = '{define card a trigger=scan, target="A-101" begin}A.{end card}\n* [Go] Gone.\n'
TRACK = """<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
<trkpt lat="52" lon="-3"/><trkpt lat="52.001" lon="-3"/></trkseg></trk></gpx>"""


@contextmanager
def recorded_phases():
    phases = []

    @contextmanager
    def display(name, total):
        amounts = []
        yield amounts.append
        phases.append((name, total, sum(amounts)))

    with progress_on(display):
        yield phases


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["check", ECHO], "Opening pictures and recordings"),
        (["pack", "a.rea"], "Copying files"),
        (["install", "a.rea", "--data", "kiosk"], "Writing to the disk"),
        (["labels", "a.rea"], "Drawing pages"),
        (["walk", ECHO, "a.gpx"], "Replaying the walk"),
        (["walk", ECHO, "a.gpx", "--noise", "--runs", "2"], "Replaying with GPS error"),
    ],
)
def test_each_phase_counts_up_to_its_total(arguments, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.rea").write_text(STORY)
    Path("a.gpx").write_text(TRACK)
    with recorded_phases() as phases:
        assert CliRunner().invoke(app, [*map(str, arguments)]).exit_code == 0
    assert name in [name for name, total, _ in phases if total]
    assert [each for each in phases if (each[1] or 0) != each[2]] == []


def test_a_phase_inside_another_is_not_shown():
    with recorded_phases() as phases:
        for _ in as_phase("Outer", "ab"):
            with phase("Inner"):
                pass
        with phase("Next"):
            pass
    assert phases == [("Outer", 2, 2), ("Next", None, 0)]


@pytest.mark.parametrize(("moment", "is_shown"), [(0, True), (999, False)])
def test_a_terminal_gets_a_bar_after_a_moment_and_the_output_stays_clean(
    moment, is_shown, tmp_path
):
    (story := tmp_path / "a.rea").write_text(STORY)
    program = f"from kiosk.cli import main, progress_bar as b; b.MOMENT_SECONDS = {moment}; main()"
    terminal, its_end = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", program, "check", "--json", story],
        stdout=subprocess.PIPE,
        stderr=its_end,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(its_end)
        drawn = b""
        with os.fdopen(terminal, "rb", buffering=0) as screen, suppress(OSError):
            while more := screen.read(4096):
                drawn += more
        assert json.load(process.stdout) == []
    assert (b"Checking the story" in drawn) == is_shown
