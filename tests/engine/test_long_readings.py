"""What keeps a long reading, and a story of many cards, as quick and small as a short one."""

import json
from random import Random

import pytest

from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Input, Undo
from kiosk.engine.handlers.triggers import wakes
from kiosk.engine.saves.writer import StateWriter
from kiosk.engine.state.growing_set import GrowingSet
from kiosk.engine.vm.matching import matcher_for
from tests.rigs.visitor import NOON, Visitor, compiled, restored
from tests.rigs.work import calls_made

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
    return [json.loads(StateWriter().write(past)[0]) for past in reading._stepper.history]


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


def test_a_save_does_not_depend_on_the_saves_before_it():
    program = compiled(LONG + "\n{define card bell trigger=scan, match=bell begin}Ding{end card}")
    often, once = (Reading.start(program, 1, NOON) for _ in range(2))
    for command in (Choose(0), Input("scan", "bell"), Choose(0), Undo(), *[Choose(0)] * 12):
        often.save()
        assert often.apply(command) == once.apply(command)
    assert often.save() == once.save()


def test_copies_of_a_growing_set_never_change_each_other():
    chance, pairs = Random(1), [(GrowingSet(), {})]
    for _ in range(400):
        names, model = chance.choice(pairs)
        name, deed = chance.choice("abcdefgh"), chance.random()
        if deed < 0.15:
            pairs.append((names.copy(), model.copy()))
        elif deed < 0.3:
            names.discard(name)
            model.pop(name, None)
        else:
            names.add(name)
            model[name] = None
        assert all([*each] == [*same] and (name in each) == (name in same) for each, same in pairs)
        some = frozenset(chance.sample("abcdefgh", 2))
        assert all(each.has_all(some) == (same.keys() >= some) for each, same in pairs)


def test_undo_after_a_restore_tells_true_from_one():
    visitor = Visitor("{set story.a = true}\n+ [Go] {set story.a = 1}\n-\n+ [Stop]")
    visitor.choose("Go").undo()
    assert visitor.reading.save()["state"]["variables"]["story.a"] is True


@pytest.mark.parametrize("deck", ["repeatable=true", "play=consumed"])
def test_a_step_and_its_save_make_no_more_calls_with_more_cards(deck):
    def cost_of_late_steps(cards):
        card = "{{define card c{0} deck=d begin}}\nHi\n+ [On]\n{{end card}}\n"
        card += '{{define card t{0} trigger=scan, target="t{0}" begin}}Found{{end card}}\n'
        story = f"{{define deck d deal=1, face=down, {deck}}}\n[#top]\n{{play deck=d}}\n-> top\n"
        reading = Reading.start(compiled(story + "".join(map(card.format, range(cards)))), 1, NOON)

        def play(turns):
            for _ in range(turns):
                assert reading.apply(Choose(0)).choices == ("On",)
                assert reading.usable_kinds
                assert reading.save()

        for _ in range(cards // 2):
            reading.apply_without_view(Choose(0))
        reading.apply(Input("scan", "t1"))
        play(11)
        return calls_made(lambda: play(5))

    assert cost_of_late_steps(600) < 1.05 * cost_of_late_steps(100)


@pytest.mark.parametrize(
    "add", ["{append(story.all, 7)}", "{set story.all = append(story.all, [7])}"]
)
def test_appending_in_a_loop_costs_the_same_for_each_item(add):
    def cost(count):
        program = compiled(f"{{while length(story.all) < {count} begin}}{add}{{end while}}")
        return calls_made(lambda: Reading.start(program, 1, NOON))

    assert cost(800) < 4.1 * cost(200)


def test_a_long_array_is_built_within_one_step():
    loop = "{while length(story.all) < 4000 begin}{append(story.all, length(story.all))}{end while}"
    visitor = Visitor(loop + "{length(story.all)} {story.all.3999}")
    assert (visitor.words, visitor.codes) == ("4000 3999", [])


def test_arrays_that_were_appended_from_one_stay_apart():
    visitor = Visitor("""
        {set story.a = append([1], 2)}{set story.b = append(story.a, 3)}
        {set story.c = append(story.a, 4)}{set story.b.0 = 9}{append(story.b, story.b)}
        {story.a}/{story.b}/{story.c}/{slice(story.c, 1)}/{story.a = [1, 2]}
    """)
    assert visitor.words == "1, 2/9, 2, 3, [9, 2, 3]/1, 2, 4/2, 4/true"


@pytest.mark.parametrize(
    "change",
    ["{remove(story.all, 0)}", "{set story.all = slice(story.all, 1)}", "{set story.all.0 = 1}"],
)
def test_a_small_change_does_not_go_through_an_arrays_items(change):
    def cost(count):
        story = f"{{set story.all = {[0] * count}}}\n+ [Go] {change}\n-\n+ [Stop]"
        reading = Reading.start(compiled(story), 1, NOON)
        return calls_made(lambda: reading.apply(Choose(0)))

    assert cost(500) < 1.2 * cost(10)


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
