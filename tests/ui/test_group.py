import json
import subprocess
import sys
from contextlib import contextmanager

from tests.rigs.nats import Server
from tests.rigs.screen.window import ROOT, Kiosk

PATIENT = "visit.idle_after = 100\n"
VOYAGE = """\
{define deck crew scope="group", play="consumed"}
{define card cook deck="crew", name="The Cook", role="cook"}
{define card mate deck="crew", name="The Mate", role="mate"}
{define card pilot deck="crew", name="The Pilot", role="pilot"}
{define deck winds scope="group"}
{define card gale deck="winds", name="A Gale"}

The ship needs a crew.

{draw deck="crew", deal=3, pick=1}

You go aboard.

* [Go on deck]
-
{wait readers=all begin}
  The others are still ashore.
{end wait}

{vote timeout=900 begin}
  The anchor is up, and the tide has turned. Where to?
  * [North]
  * [South]
{end vote}

You sail {vote.result}.

{if context.group.role = "cook" begin}
  {whisper to="mate" begin}
    The soup is a map.
  {end whisper}
  {broadcast begin}
    Supper is ready.
  {end broadcast}
{end if}

* [Whistle for a wind]
-
{draw card="gale"}

The sails fill.
"""


@contextmanager
def terminal(story, server, code):
    """Gives a way to send a command, and get its view."""
    command = [sys.executable, "-m", "kiosk.cli", "play", story, "--json"]
    command += ["--group", f"{server.url}/{code}", "--reader", "Ada"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, cwd=ROOT, **pipes) as process:

        def send(**command):
            print(json.dumps(command), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        try:
            process.stdout.readline()
            yield send
        finally:
            process.kill()


def code_on(kiosk):
    kiosk.see("Your group's code")
    return "".join(filter(str.isdigit, kiosk.texts()))


def test_a_visitor_starts_a_group_reads_with_a_terminal_and_outlasts_the_server(tmp_path):
    (story := tmp_path / "voyage.rea").write_text(VOYAGE)
    with (
        Server(tmp_path / "server") as server,
        Kiosk(
            tmp_path, story, size=(800, 480), settings=PATIENT + server.toml(), begin=False
        ) as kiosk,
    ):
        kiosk.key("select")
        kiosk.tap("Join a group")
        for digit in "0123":
            kiosk.tap(digit)
        kiosk.see("No group has that code")
        kiosk.tap("Back")
        kiosk.select("Start a group")
        with terminal(story, server, code_on(kiosk)) as send:
            kiosk.see("Ada")
            kiosk.select("Begin")
            kiosk.see("cook", kind="Card")
            with kiosk.answered_with("Someone was a moment quicker, and took a card."):
                assert send(pick=["cook"])["bag"] == ["cook"]
            assert {card.text for card in kiosk.things(kind="Card")} >= {"mate", "pilot"}
            assert not kiosk.things("cook", kind="Card")
            kiosk.tap("mate", kind="Card")
            kiosk.tap("Take")
            kiosk.tap("Go on deck")
            kiosk.see("1 of 2")
            kiosk.report("pace 0.3")
            kiosk.tap("Go on without them")
            assert kiosk.things("1 of 2"), "the second half of a double tap"
            kiosk.report("pace 1")
            assert send(advance=0)["decks"]["crew"]["remaining"] == 1

            kiosk.skip(500)
            assert not kiosk.things(kind="StillThere"), "waiting for the others is not idleness"
            kiosk.skip(150)
            kiosk.see(kind="StillThere")
            kiosk.tap("Carry on")

            send(choose="Go on deck")
            kiosk.tap("North")
            kiosk.see("Your vote is in")
            send(choose="North")
            kiosk.see("The soup is a map.", within="MessageSheet")
            assert "The group chose: North" in kiosk.notices()
            kiosk.tap("Close")
            kiosk.see("To everyone")
            kiosk.report("pace 0.3")
            kiosk.tap("Close")
            kiosk.report("pace 1")
            assert {"Ada", "Supper is ready."} <= set(kiosk.texts(within="MessageSheet"))
            kiosk.tap("Close")

        server.kill()
        kiosk.tap("Whistle for a wind")
        kiosk.see("out of reach")
        kiosk.tap("Go on alone")
        kiosk.see("The sails fill.")
        kiosk.tap("The End")
        kiosk.tap("Begin again")
        kiosk.tap("Start a group")
        kiosk.see("Try again, or read alone.")
        kiosk.tap("Read alone")
        kiosk.see("3 of 3 left")
