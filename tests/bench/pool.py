"""The story that the benchmarks play: a pool of cards, in Rea and in ink.

Each card has a condition of two clauses over four variables, which about 30% of cards meet,
and two choices that change the variables.
"""

import random
from dataclasses import dataclass

VARIABLES = "abcd"


@dataclass
class Card:
    id: str
    clauses: list
    """Each is a variable and a comparison."""
    choices: list
    """Each is a label, a variable and what is added to it."""

    @property
    def text(self):
        return f"A traveller brings news of {self.id}, and waits for an answer."

    def condition(self, prefix):
        return " and ".join(f"{prefix}{name} {comparison}" for name, comparison in self.clauses)


def cards(count):
    chance = random.Random(1)

    def comparison():
        return chance.choice((f">= {chance.randint(0, 90)}", f"< {chance.randint(10, 100)}"))

    return [
        Card(
            f"c{number}",
            [(name, comparison()) for name in chance.sample(VARIABLES, 2)],
            [(label, chance.choice(VARIABLES), chance.randint(1, 99)) for label in ("No", "Yes")],
        )
        for number in range(count)
    ]


def in_rea(count):
    lines = [f"{{set story.{name} = 50}}" for name in VARIABLES]
    lines.append('{define deck pool deal=1, face="down", repeatable=true}')
    for card in cards(count):
        lines.append(f'{{define card {card.id} deck="pool" when {card.condition("story.")} begin}}')
        lines.append(card.text)
        for label, name, step in card.choices:
            lines += [f"* [{label}]", f"  {{set story.{name} = (story.{name} + {step}) % 100}}"]
        lines.append("{end card}")
    lines += ["[#turn]", '{play deck="pool"}', "-> turn"]
    return "\n".join(lines) + "\n"


def in_ink(count):
    """The pool is one group of conditional choices, and the peer takes one of them at random."""
    pool = cards(count)
    lines = [f"VAR {name} = 50" for name in VARIABLES]
    lines += ["-> pool", "=== pool ==="]
    lines += [f"+ {{{card.condition('')}}} [{card.id}] -> {card.id}" for card in pool]
    for card in pool:
        lines += [f"=== {card.id} ===", card.text]
        for label, name, step in card.choices:
            lines += [f"+ [{label}]", f"  ~ {name} = ({name} + {step}) % 100", "  -> pool"]
    return "\n".join(lines) + "\n"
