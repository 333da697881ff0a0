import json
import subprocess
import sys

import pytest

from tests.rigs.command import wayside

STORY = """
{define deck box name="Box"}
{define card pin deck=box, name="Pin" begin}
  {face vertical="10%" begin}*Sharp*{end face}
  Ouch.
{end card}
{define card bell trigger=scan begin}Heard {event.value}.{end card}
It is {context.time.hour} o’clock. {1 / 0}
* [Open] {draw deck=box}
- Shut.
+ [Wait]
"""


@pytest.fixture
def story(tmp_path):
    (tmp_path / "box.rea").write_text(STORY)
    return tmp_path / "box.rea"


def views(story, *lines, options=()):
    sent = b"".join(
        (line if isinstance(line, bytes) else json.dumps(line).encode()) + b"\n" for line in lines
    )
    done = wayside("play", story, "--json", *options, stdin=sent)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_view_for_the_start_and_one_for_each_line(story):
    first, hand, card, picked = views(
        story,
        {"choose": "Open", "at": 0},
        {"card": "pin"},
        {"pick": ["pin"]},
        options=["--now", "2026-03-01T09:30"],
    )
    assert first == {
        "protocol": 1,
        "step": 0,
        "result": "ok",
        "text": ["It is 9 o’clock."],
        "blocks": [{"kind": "paragraph", "spans": [{"text": "It is 9 o’clock."}]}],
        "links": [],
        "waiting": "choice",
        "choices": ["Open"],
        "hand": [],
        "pick": None,
        "decks": {"box": {"remaining": 1, "size": 1}},
        "bag": [],
        "fenced": False,
        "card": None,
    }
    assert (hand["hand"], hand["pick"]) == (["pin"], {"min": 1, "max": 1})
    assert card["card"]["faces"] == [{"text": "Sharp", "vertical": 10, "horizontal": None}]
    assert (picked["bag"], picked["step"]) == (["pin"], 2)


def test_what_is_not_a_command_is_refused_with_a_reason(story, tmp_path):
    lines = [
        *(
            b"",
            b"{",
            b"\xff",
            b"[" * 99999,
            b'{"advance": NaN}',
            b'{"advance": 1' + b"0" * 999 + b"}",
        ),
        *([], 3, {}, {"dance": 1}, {"choose": True}, {"choose": 0.0}, {"choose": 0, "undo": True}),
        *(
            {"choose": 0, "at": "0"},
            {"pick": "pin"},
            {"input": 1},
            {"undo": False},
            {"card": "none"},
        ),
        *({"location": [1]}, {"location": [91, 0]}, {"location": [1, 1], "accuracy": -1}),
        *({"advance": -1}, {"advance": 1e300}, {"input": "scan", "value": "x" * 8193}),
        *(
            {"save": str(tmp_path)},
            {"save": str(tmp_path / "no/folder")},
            {"save": ""},
            {"save": "\0"},
        ),
    ]
    answers = views(story, *lines)[1:]
    assert [(view["result"], view["step"]) for view in answers] == [("refused", 0)] * len(lines)
    assert all(view["reason"] for view in answers)


def test_a_save_resumes_in_another_process(story, tmp_path):
    save = tmp_path / "save.json"
    views(story, {"choose": 0}, {"pick": ["pin"]}, {"save": str(save)})
    resumed, played = views(story, {"bag": "pin"}, options=["--load", save])
    assert (resumed["text"], resumed["step"], played["text"]) == (["Shut."], 2, ["Ouch."])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["box.rea", "save.json"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--load", "none"], "cannot be read"),
        (["--load", __file__], "not a Wayside save"),
        (["--now", "soon"], "--now"),
    ],
)
def test_a_bad_option_gets_one_line(story, options, cause):
    done = wayside("play", story, *options)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("command", ["play", "check", "run"])
def test_a_story_that_cannot_be_loaded_gets_one_line(story, command):
    story.write_text("{if true begin}" * 101)
    done = wayside(command, story)
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        done.stderr
        == "box.rea:1: Blocks or choices are nested more than 100 deep, which is the limit.\n"
    )


def test_a_plain_story_imports_nothing_heavy(story):
    command = [sys.executable, "-X", "importtime", "-m", "kiosk.cli", "play", story, "--json"]
    listed = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    imported = set(listed.split())
    assert "kiosk.engine" in imported
    heavy = """
        kivy asyncio rich babel PIL numpy re2 regex nats sqlite3 jinja2 hardware.bus
        kiosk.site kiosk.visit kiosk.fleet kiosk.worlds.catalogue kiosk.rea.lint.flow
        kiosk.package.manifest
    """
    assert [name for name in heavy.split() if name in imported] == []


def test_a_person_can_play(story, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8:strict")  # As in most people's locales.
    done = wayside(
        "play", story, stdin=b"wh\xc3\n9\n1\ncard pin\n1\nscan \x1b[2J[b]\nscan x\nbag pin\nquit\n"
    )
    seen = " ".join(done.stdout.split())
    expected = [
        "1. Open",
        "step back",
        "no such choice",
        "Take 1 from Box (1 of 1 left)",
        "Sharp",
        "Bag: pin",
    ]
    for words in [*expected, r"Heard \x1b[2J[b].", "That did nothing… yet.", "Ouch."]:
        assert words in seen
        seen = seen.partition(words)[2]
    assert (done.returncode, "division-by-zero" in done.stderr) == (0, True)
