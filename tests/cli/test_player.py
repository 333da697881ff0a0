import io
import json

from kiosk.cli.play.player import Player
from tests.rigs.visitor import Visitor


def test_an_overlong_line_is_refused_once_and_the_next_is_obeyed(monkeypatch, capsys):
    lines = b" " * 2_500_000 + b'{"choose": 0}\n{"choose": 1}'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    Player(Visitor("* [A] One.\n* [B] Two.").reading).serve_json()
    _, refused, chosen = map(json.loads, capsys.readouterr().out.splitlines())
    assert (refused["result"], chosen["text"]) == ("refused", ["Two."])
    assert "8 KB" in refused["reason"]
