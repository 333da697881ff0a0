"""Readers in a group: real `wayside play` processes, and a story with decks to empty."""

import json
import subprocess

from tests.rigs.command import WAYSIDE


def deck(name, size, reclaim=30):
    cards = (f'{{define card {name}{n} deck="{name}" begin}}{{end card}}\n' for n in range(size))
    return f'{{define deck {name} scope="group", reclaim={reclaim}}}\n' + "".join(cards)


def dealing_story(**decks):
    """A choice for each deck, which draws a card from it unseen, and counts the try."""
    choices = (
        f'+ [{name}] {{draw deck="{name}", face=down}}{{set shared.n = shared.n + 1}} -> table\n'
        for name in decks
    )
    return (
        "".join(deck(name, *details) for name, details in decks.items())
        + "[#table]\n"
        + "".join(choices)
        + "+ [nought] {set shared.n = 0} -> table\n"
        + "+ [count] {shared.n} -> table\n"
    )


class Process:
    def __init__(self, story, url, reader, *more):
        arguments = ["play", story, "--json", "--group", url, "--reader", reader, *more]
        self.process = subprocess.Popen(
            [*WAYSIDE, *map(str, arguments)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.view = None

    def read(self):
        self.view = json.loads(self.process.stdout.readline())
        return self.view

    def tell(self, **command):
        self.process.stdin.write(json.dumps(command).encode() + b"\n")
        self.process.stdin.flush()

    def send(self, **command):
        self.tell(**command)
        return self.read()

    def kill(self):
        with self.process:
            self.process.kill()
