"""`wayside play --group`, against a real server."""

import io
import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.cli.play.group_player import GroupPlayer, joined_group
from kiosk.engine import Reading
from kiosk.engine.view import paragraphs
from kiosk.fleet.group import blocking_client
from kiosk.package.story import load_story
from tests.rigs.groups import Process, dealing_story
from tests.rigs.nats import Server, free_ports
from tests.rigs.visitor import NOON

CARDS = 200
HAND = """
{define deck roles scope="group", reclaim=never}
{define card king deck="roles", role="king" begin}{end card}
{define card fool deck="roles", role="fool" begin}{end card}
{if held("king") begin}Long live the king.{else}{draw deck="roles"}{end if}
You are the {context.group.role}.
"""


def empty(readers, deck, accident=lambda reader, left: None):
    """All draw at once until none is left. Gives how many draws were answered."""

    def draw_all(reader):
        tries = 0
        while (left := reader.view["decks"][deck]["remaining"]) or not reader.view["choices"]:
            accident(reader, left)
            if reader.process.returncode:
                break
            if reader.view["choices"]:
                tries += 1
                assert reader.send(choose=deck)["result"] == "ok"
            else:
                reader.send(advance=0)
        return tries

    with ThreadPoolExecutor(len(readers)) as pool:
        return sum(pool.map(draw_all, readers))


def held(readers, deck):
    bags = (reader.send(advance=0)["bag"] for reader in readers)
    return Counter(card for bag in bags for card in bag if card.startswith(deck))


def whole(deck):
    return Counter(f"{deck}{number}" for number in range(CARDS))


def test_eight_processes_deal_each_card_once_whatever_is_killed(tmp_path):
    story = tmp_path / "deal.rea"
    story.write_text(dealing_story(calm=(CARDS,), rough=(CARDS, 1.5)))
    with Server(tmp_path) as server, ExitStack() as stack:
        # Two have the same seed, and so keep wanting the same card.
        readers = [Process(story, f"{server.url}/deal", f"r{n}", "--seed", n % 7) for n in range(8)]
        for reader in readers:
            stack.callback(reader.kill)
        for reader in readers:
            reader.read()
        assert len(readers[0].send(choose="nought")["group"]["readers"]) == 8

        tries = empty(readers, "calm")
        assert held(readers, "calm") == whole("calm")
        assert readers[3].send(choose="count")["text"] == [str(tries)]

        restart, loss = threading.Lock(), threading.Lock()

        def accident(reader, left):
            if left < 150 and restart.acquire(blocking=False):
                server.restart()
            has_some = any(card.startswith("rough") for card in reader.view["bag"])
            if left < 100 and has_some and loss.acquire(blocking=False):
                reader.tell(choose="rough")
                reader.kill()

        tries += empty(readers, "rough", accident)
        others = [reader for reader in readers if not reader.process.returncode]
        assert (restart.locked(), len(others)) == (True, 7)
        deadline = time.monotonic() + 60
        while held(others, "rough").total() < CARDS and time.monotonic() < deadline:
            time.sleep(0.2)
            tries += empty(others, "rough")
        assert held(others, "rough") == whole("rough")
        # The one who was killed may have been heard.
        assert others[0].send(choose="count")["text"] in ([str(tries)], [str(tries + 1)])
        for reader in others:
            reader.process.stdin.close()
        assert [(r.process.stdout.read(), r.process.wait()) for r in others] == [(b"", 0)] * 7


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), secured=True) as server:
        yield server


@pytest.fixture
def play(tmp_path, server):
    (tmp_path / "hand.rea").write_text(HAND)
    trusting(server, tmp_path)

    def run(url, reader="ada", *more, story="hand.rea", settings="trust.toml", typed=""):
        arguments = [tmp_path / story, "--group", url, "--settings", tmp_path / settings, *more]
        arguments += ["--reader", reader] if reader is not None else []
        return CliRunner().invoke(app, ["play", *map(str, arguments)], input=typed)

    return run


def trusting(server, folder):
    """Settings with the server's authority, and no login."""
    lines = server.toml().splitlines()
    file = folder / "trust.toml"
    file.write_text("\n".join(each for each in lines if not each.startswith(("user", "password"))))
    return file


def with_password(server, name, password=None):
    password = password or server.passwords["hall"]
    return f"{server.url.replace('//', f'//kiosk-hall:{password}@')}/{name}"


def test_a_reader_who_starts_again_has_their_cards_and_the_next_has_the_rest(server, play):
    url = with_password(server, "Year%205.b")
    assert "You are the king." in play(url, "Ada L.", typed="1\n").output
    again = json.loads(play(url, "Ada L.", "--json").stdout)
    assert (again["bag"], again["text"][0][:19]) == (["king"], "Long live the king.")
    other = play(url, "bo", "--json", typed='nonsense\n{"pick": ["fool"]}\n').stdout.splitlines()
    first, refused, last = map(json.loads, other)
    assert (first["hand"], refused["result"], last["bag"]) == (["fool"], "refused", ["fool"])
    assert [each["id"] for each in last["group"]["readers"]] == ["bo"]


@contextmanager
def players(server, folder, text, *readers):
    (folder / "story.rea").write_text(text)
    story, url = load_story(folder / "story.rea"), with_password(server, folder.name)

    def player(client):
        return GroupPlayer(Reading.start(story.program, 1, NOON, seat=client.seat), client)

    file = trusting(server, folder)
    with ExitStack() as stack:
        yield [
            player(stack.enter_context(joined_group(url, each, story, file))) for each in readers
        ]


def test_a_message_is_not_shown_beside_the_same_words_in_the_story(server, tmp_path):
    story = "* [On]\n- Out.\n{broadcast begin}\nA storm!\n{end broadcast}\n* [End]"
    with players(server, tmp_path, story, "ada", "bo") as pair:
        texts = [paragraphs(each.send({"choose": 0}).blocks) for each in pair]
    assert texts == [["Out.\nA storm!"]] * 2


def test_a_draw_with_no_server_says_so_and_links_to_a_way_on(server, tmp_path, monkeypatch, capsys):
    lines = b'{"choose": "d"}\n{"follow": "Go on alone"}\n'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    with players(server, tmp_path, dealing_story(d=(2,)), "ada") as (ada,):
        monkeypatch.setattr(blocking_client, "PATIENCE_SECONDS", 0)
        server.kill()
        try:
            ada.serve_json()
        finally:
            server.start()
    _, held, alone = map(json.loads, capsys.readouterr().out.splitlines())
    assert (held["text"], held["links"]) == (["Waiting for the server."], ["Go on alone"])
    assert (alone["result"], alone["waiting"], alone["bag"]) == ("ok", "choice", [])


def test_the_password_may_be_in_the_settings(server, play, tmp_path):
    (tmp_path / "site.toml").write_text(server.toml())
    done = play(f"{server.url}/site", settings="site.toml", typed="\nhelp\n")
    assert (done.exit_code, done.stdout.count("Here: ada")) == (0, 2)
    assert "stop waiting" in done.stdout


def test_what_is_wrong_is_one_line(server, play, tmp_path, monkeypatch):
    monkeypatch.setattr(blocking_client, "PATIENCE_SECONDS", 0)
    (tmp_path / "other.rea").write_text("Another story.")
    assert play(with_password(server, "taken")).exit_code == 0
    (tmp_path / "none.toml").write_text("")
    nobody = f"nats://127.0.0.1:{free_ports(1)[0]}/g"
    for done, cause in [
        (play(with_password(server, "taken"), story="other.rea"), "another story"),
        (play(with_password(server, "g", "hunter2")), "refused the user or the password"),
        (play(f"{server.url}/g"), "needs a user and a password"),
        (play(with_password(server, "g"), settings="none.toml"), "has its authority"),
        (play(nobody), "does not answer"),
        (play(server.url), "nats://HOST:PORT/NAME"),
        (play(f"{server.url}/g".replace("nats", "http")), "nats://HOST:PORT/NAME"),
        (play("nats://kiosk:hunter2@127.0.0.1:99999/g"), "nats://HOST:PORT/NAME"),
        (play("nats://[/g"), "nats://HOST:PORT/NAME"),
        (play(f"{server.url}/{'g' * 65}"), "64 characters"),
        (play(f"{server.url}/g", ""), "--reader"),
        (play(f"{server.url}/g", None), "--reader"),
    ]:
        assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert cause in done.stderr
        assert "hunter2" not in done.stderr
