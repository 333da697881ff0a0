import json

import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from kiosk.cli.admin.devices import decode
from tests.rigs.devices.camera import qr

HOSTILE = "[bold]café[/] \x1b[2J\x9b\u202e\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    qr(HOSTILE).save("code.png")
    Image.new("RGB", (40, 40)).save("blank.png")
    app = typer.Typer()
    app.command()(decode)
    return lambda *args: CliRunner().invoke(app, args)


def test_scanned_text_is_shown_but_cannot_drive_the_terminal(run):
    result = run("code.png", "blank.png")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        r"code.png: [bold]café[/] \x1b[2J\x9b\u202e\n",
        "blank.png: (no code found)",
    ]


def test_json_is_exact_and_an_unreadable_file_does_not_stop_the_rest(run):
    result = run("--json", "./code.png", "gone.png", "blank.png")
    assert result.exit_code == 2
    assert result.stderr == "Cannot read gone.png: No such file or directory\n"
    assert result.stdout.isascii()
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"file": "./code.png", "values": [HOSTILE]},
        {"file": "blank.png", "values": []},
    ]
