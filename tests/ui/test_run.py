"""`wayside run`, up to the moment that it opens."""

import os
import subprocess
import sys

from tests.rigs.window import PATIENCE, Kiosk


def run(folder, *arguments):
    command = [sys.executable, "-c", "from kiosk.cli import main; main()", "run", *arguments]
    # X11 alone, so that a real console is not taken over.
    environment = os.environ | {"DISPLAY": "", "SDL_VIDEODRIVER": "x11"}
    command += ["--data", folder / "data"]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=PATIENCE
    )


def test_no_display_is_one_clear_line(tmp_path, story):
    result = run(tmp_path, story)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "no display" in line


def test_a_story_that_is_not_there_is_one_clear_line(tmp_path):
    result = run(tmp_path, tmp_path / "gone.rea")
    assert result.returncode == 2
    [line] = result.stderr.splitlines()
    assert "gone.rea" in line


def test_a_size_must_be_a_size(tmp_path, story):
    result = run(tmp_path, story, "--size", "big")
    assert result.returncode == 2
    assert "720x1280" in result.stderr


def test_with_no_story_the_examples_make_a_shelf(tmp_path):
    with Kiosk(tmp_path, size=(800, 480), begin=False) as kiosk:
        kiosk.see(kind="Book")
        assert kiosk.texts(kind="Book") == [
            "The Other Mitten",
            "The Echo Who Went First",
            "Do Not Disturb the Whale",
            "Three Doors",
        ]
        kiosk.tap("The Other Mitten", kind="Book")
        kiosk.see("Ring the bell", kind="Option")
        assert "Cannot show" not in kiosk.log
        assert not kiosk.report()["has_nats"], "a single kiosk loads nothing of a fleet"
