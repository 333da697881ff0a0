import json

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from tests.authoring.test_explore import explored, names


def card(name, left, right, head=""):
    return f"""
        {{define card {name} deck="court" {head} begin}}
          * [No]
            {{set story.meter.gold = story.meter.gold + {left}}}
          * [Yes]
            {{set story.meter.gold = story.meter.gold + {right}}}
        {{end card}}
        """


COURT = """
        {define meter gold low="ruin", high="greed"}
        {define meter army low="ruin", high="ruin"}
        {define card ruin begin} Ruin. {end card}
        {define card greed begin} Greed. {end card}
        {define deck court repeatable=true}
        [#top]
        {reign deck="court"}
        """
AGAIN = "+ [Again]\n          -> top\n        "


def causes(balance):
    return {(cause.meter, cause.side): cause for cause in balance.causes}


def test_every_answer_is_a_fair_coin_and_nothing_is_scanned():
    gift = """{define card gift trigger=scan, match="^gift$", repeatable=true begin}
          {set story.meter.army = 100}
        {end card}"""
    balance = explored(COURT + AGAIN + card("toss", -50, 25) + gift, visits=40).balance
    # It reaches 100 first with p = 1/4 + p/8: two gains, or 75, 25 and back to 50.
    assert causes(balance)["gold", "high"].share == pytest.approx(2 / 7, abs=0.1)
    assert (balance.causes[0].side, balance.causes[0].is_too_common) == ("low", True)
    assert causes(balance)["army", "high"].reigns == 0
    assert (balance.lengths.shortest, balance.lengths.quartiles[0]) == (1, 1)
    assert balance.reigns == sum(bar.reigns for bar in balance.lengths.histogram) == 200


def test_later_reigns_bring_in_cards_though_the_visitor_could_leave():
    found = explored(
        COURT
        + AGAIN
        + """+ [Leave]
          * [Goodbye]
        {define objective old when story.reign.count >= 3}
        {define objective immortal when story.reign.length > 5}"""
        + card("tax", 50, 50)
        + card("heir", -50, -50, ', priority=1 when achieved("old")')
        + card("ghost", 0, 0, 'when achieved("immortal")'),
        visits=10,
    )
    assert names(found.balance.never_dealt) == ["ghost"]
    assert [(o.objective, o.share) for o in found.balance.objectives] == [
        ("old", 1),
        ("immortal", 0),
    ]
    assert found.balance.dealt["heir"] >= 10
    assert (found.dead_ends, found.faults) == ([], [])


def test_a_game_that_goes_round_is_no_dead_end_even_with_a_far_off_ending():
    way_out = "+ {story.reign.count > 9999} [Retire]\n        "
    found = explored(COURT + AGAIN + way_out + card("tax", 50, -50), visits=5)
    assert (found.dead_ends, found.goes_round, found.can_finish) == ([], True, False)


def test_a_trap_between_reigns_is_still_found():
    trap = """+ [Sulk]
          -> sulk
        [#sulk]
        + [Sulk on]
          -> sulk
        + {story.reign.count < 0} [Cheer up]
        """
    [dead_end] = explored(COURT + AGAIN + trap + card("tax", 50, -50), visits=10).dead_ends
    assert "Sulk on" in dead_end.at.name


def test_an_empty_deck_and_a_lopsided_card_are_told():
    story = COURT.replace(" repeatable=true", "") + card("tax", 1, 1).replace("[No]", "hidden [No]")
    story = '{set story.deck_name = "court"}' + story.replace(
        'n deck="court"}', "n deck=story.deck_name}"
    )
    balance = explored(story, visits=5).balance
    assert (causes(balance)[None, None].share, balance.lengths.longest) == (1, 1)
    assert names(balance.lopsided) == ["tax"]


def test_reigns_that_never_end_are_given_up(monkeypatch):
    monkeypatch.setattr("kiosk.authoring.explore.balance.LONGEST_REIGN", 20)
    balance = explored(COURT + "-> top" + card("idle", 0, 0), visits=5).balance
    assert (balance.endless, balance.reigns, balance.lengths) == (3, 0, None)


def test_the_command_prints_the_balance_as_text_and_as_json(tmp_path):
    (story := tmp_path / "court.rea").write_text(COURT + AGAIN + card("tax", 25, 25))
    command = ["explore", str(story), "--visits", "5"]
    text = CliRunner().invoke(app, command)
    lines = [" ".join(line.split()) for line in text.output.splitlines()]
    assert text.exit_code == 0
    assert {
        "The game goes round, from one reign to the next.",
        "25 random reigns in 5 visits",
        "gold high (greed) 25 100.0% over a third",
        "gold low (ruin) 0 0.0% never happens",
        "empty deck 0 0.0%",
        "Cards never dealt in a random reign: none.",
    } <= set(lines)
    balance = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["balance"]
    assert (balance["lengths"]["quartiles"], balance["dealt"]) == ([2, 2, 2], {"tax": 50})
