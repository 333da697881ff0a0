"""`wayside run`, up to the moment that it opens."""

import os
import subprocess
import sys

from kiosk.storage.files import marked_running
from tests.rigs.screen.window import PATIENCE, Kiosk


def run(folder, *arguments, names_data=True):
    command = [sys.executable, "-c", "from kiosk.cli import main; main()", "run", *arguments]
    # X11 alone, so that a real console is not taken over.
    environment = os.environ | {"DISPLAY": "", "SDL_VIDEODRIVER": "x11"}
    environment["XDG_DATA_HOME"] = str(folder)
    command += ["--data", folder / "wayside"] * names_data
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


def test_a_second_kiosk_writes_nothing_and_a_draft_runs_apart(tmp_path, story):
    (settings := tmp_path / "site.toml").write_text('[fleet]\nserver = "nats://127.0.0.1:4222"')
    with marked_running(tmp_path / "wayside"):
        second = run(tmp_path, story, "--kiosk", "--settings", settings)
        draft = run(tmp_path, story, "--settings", settings, names_data=False)
    assert (second.returncode, "already running" in second.stderr) == (2, True)
    assert ("runs apart" in draft.stderr, "no display" in draft.stderr) == (True, True)
    assert [file.name for file in (tmp_path / "wayside").iterdir()] == ["running.lock"]


def test_a_size_must_be_a_size(tmp_path, story):
    result = run(tmp_path, story, "--size", "big")
    assert result.returncode == 2
    assert "720x1280" in result.stderr


def test_with_no_story_the_examples_make_a_shelf(tmp_path):
    with Kiosk(tmp_path, size=(800, 480), begin=False) as kiosk:
        kiosk.see(kind="StoryCover")
        assert kiosk.texts(kind="StoryCover") == [
            "The Other Mitten",
            "The Echo Who Went First",
            "Do Not Disturb the Whale",
            "Three Doors",
        ]
        kiosk.tap("The Other Mitten", kind="StoryCover")
        kiosk.see("Ring the bell", kind="Option")
        assert "Cannot show" not in kiosk.log
        assert not kiosk.report()["has_nats"], "a single kiosk loads nothing of a fleet"
