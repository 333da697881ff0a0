"""Hints stay right, and cheap, among thousands of names."""

from random import Random

from kiosk.rea.lint.spelling import with_guesses
from kiosk.text import NameIndex, closest
from tests.rigs.visitor import compiled
from tests.rigs.work import calls_made

WORDS = "red old tin oak bell lamp horn mask drum kite boat clock spoon wheel anchor basket".split()


def names(count):
    chance = Random(1)
    return [f"{chance.choice(WORDS)}_{chance.choice(WORDS)}_{n}" for n in range(count)]


def slip(name):
    return name[0] + name[2] + name[1] + name[3:] + "x"


def test_a_slip_is_traced_among_thousands_of_names():
    index = NameIndex(known := names(5000))
    for name in known[::125]:
        assert closest(slip(name), index.near(slip(name))) == name


def test_each_further_hint_costs_no_more_in_a_larger_story():
    def cost_of_more(cards):
        known = names(cards)
        meant = known[-20:]
        story = "".join(
            f"{{define card {name} begin}}Hi{{end card}}\n[#{name}]\n" for name in known
        )
        story += "".join(f"{{play {slip(name)}}}\n+ [Go] -> {slip(name)}\n-\n" for name in meant)
        unknown = compiled(story).usage.unknown_names
        hints = [each.hint for each in with_guesses(unknown, unknown)]
        assert sorted(hints) == sorted(f"Did you mean `{name}`?" for name in meant * 2)
        few, more = (dict([*unknown.items()][:count]) for count in (20, 40))
        return calls_made(lambda: with_guesses(more, more)) - calls_made(
            lambda: with_guesses(few, few)
        )

    assert cost_of_more(1200) < 1.5 * cost_of_more(300)
