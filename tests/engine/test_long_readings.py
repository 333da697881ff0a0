"""What keeps a long reading, and a story of many cards, as quick and small as a short one."""

import json

from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Input, Undo
from kiosk.engine.handlers.triggers import wakes
from kiosk.engine.saves.state import StateWriter
from kiosk.engine.vm.matching import matcher_for
from tests.rigs.visitor import NOON, Visitor, compiled, restored

CARD = """{{define card c{n} deck=d, play={play} begin}}
{{once begin}}New.{{end once}}
* [Take]
{{end card}}
"""
CARDS = 200
LONG = (
    "{define deck d deal=1, face=down}\n"
    + "".join(CARD.format(n=n, play=("reusable", "consumed")[n % 2]) for n in range(CARDS))
    + "{checkpoint name=start}\n[#top]\n{play deck=d}\n-> top"
)


def undo_states(reading):
    return [StateWriter().dump(past)[0] for past in reading._stepper.history]


def test_undo_adds_little_to_a_long_save_and_leads_back_exactly():
    program = compiled(LONG)
    reading, states = Reading.start(program, 1, NOON), []
    for turn in range(1, 136):
        assert reading.view.decks["d"].remaining == CARDS - turn
        if turn > 120:
            states.append(reading.save()["state"])
        reading.apply(Choose(0))
    save = reading.save()
    assert len(json.dumps(save["undo"])) < 3 * len(json.dumps(save["state"]))

    for each in (restored(program, reading), reading):
        assert undo_states(each) == states[-10:]
        for back in range(1, 6):
            assert each.apply(Undo()).decks["d"].remaining == CARDS - 136 + back
        each.apply(Choose(0))
        again = restored(program, each)
        assert undo_states(again) == states[-10:-4]


def test_a_link_back_into_a_card_finds_its_choices_still_used():
    visitor = Visitor("""
        {define card well begin}
        [#rim]
        * [Shout]
        * [Listen]
        -
        [look again > #rim]
        {end card}
        {play well}
        + [Leave]
    """)
    assert visitor.choose("Shout").follow("look again").choices == ("Listen",)


def test_all_patterns_at_once_find_what_each_would_alone():
    odd = r"a.c ^$ café \u00e9 (?<!x)y (a)\1 k(?=m)? [^a]b \bfi ^\w+$ c(?!d)$".split()
    heads = [f'match="{each}"' for each in (*odd, *odd, *(f"^r{n}\\b" for n in range(220)))]
    heads += ["match=/a.c/s", "match=/^c/m", "match=/[^a]b/", "priority=2"]
    program = compiled(
        "".join(
            f"{{define card c{n} trigger=scan, {head} begin}}Hi{{end card}}\n"
            for n, head in enumerate(heads)
        )
    )
    values = ("", "a\nc", "CAFE\u0301", "xy", "y", "aa", "Ab", "ﬁn", "c\n", "R7", "r219 \u212a")
    for value in values:
        signal = Input("scan", value)
        alone = [card for card in program.triggered["scan"] if wakes(card, signal)]
        assert len(alone) > 1
        assert matcher_for(program, "scan").cards([value]) == alone


def test_asking_after_decks_that_do_not_exist_leaves_nothing_behind():
    visitor = Visitor("{on scan begin}{length(eligible(event.value))}{end on}")
    assert [(visitor.scan(f"deck{n}"), visitor.words) for n in range(3)] == [("ok", "0")] * 3
    assert not visitor.reading._machine.selector._pools
