import json

from tests.rigs.screen.window import ROOT, Kiosk
from tests.rigs.worlds import apply, card, does, either, hazard, heal, hurt, push, steps
from tests.ui.test_sizes import Measured

STARTER = [
    card("Anvil", heal(9), energyCost=5),
    card("Fork", either(heal(1), does("GainLight", amount=2))),
    card("Shove", steps(push(1), does("ReturnWorldCards", min=0, max=1))),
    card("Burn", does("DestroyCardInHand", min=1, max=1)),
    card("Fetch", does("ReturnPlayerDiscardToTop", min=1, max=1)),
    card("Swap", does("DiscardThenDraw", player=1)),
    card(
        "Frost",
        steps(
            does("FreezeCards", amount=9, duration=1),
            does("OfferBoon", setId="shed", setName="The Shed", offeredCount=2, chooseCount=1),
        ),
    ),
    card("Key", push(9)),
    card("Straw", heal(1)),
    card("Twig", heal(1)),
]
BOONS = [
    card("Kettle", steps(does("ThawCards", amount=2, heatCost=1), does("Draw", world=3))),
    card("Spoon", heal(1)),
]
ACTS = [
    [
        hazard("Gust", 1, onDraw=does("Draw", player=9), onDiscarded=hurt(2)),
        hazard("Shade", 2, "Concealed:2"),
    ],
    [hazard("Rock", 3, onDraw=apply("Alarm", 2, "self"))],
]


def write_world(folder):
    """Its first hazard draws the whole deck, so no shuffle matters."""

    def listed(templates):
        return [{"templateId": each["id"], "count": 1} for each in templates]

    templates = [*STARTER, *BOONS, *ACTS[0], *ACTS[1]]
    acts = [*ACTS, [{"id": "The Walker"}]]
    files = {
        "cards": {
            "worldId": "yard",
            "startHeat": 3,
            "cardTemplates": {
                each["id"]: {key: each[key] for key in each.keys() - {"id"}} for each in templates
            },
            "deckComposition": {"acts": [{"cards": listed(act)} for act in acts]},
        },
        "starter": {"starterDeck": listed(STARTER)},
        "boonPools": {"shed": [each["id"] for each in BOONS]},
    }
    (world := folder / "yard").mkdir(parents=True)
    for name, content in files.items():
        (world / f"{name}.json").write_text(json.dumps(content))
    return world


def pick(kiosk, *names):
    """Tap cards, turning the hand over where one is out of sight."""
    for name in names:
        for _ in range(3):
            if found := kiosk.things(name, kind="Slot"):
                break
            kiosk.tap("more card")
        kiosk.tap_at(*found[0].point())


def press(kiosk, words):
    kiosk.tap(words, kind="PushButton")


def readouts(kiosk):
    return {each.spoken: each.text for each in kiosk.things(kind="Readout")}


def cards(kiosk):
    return {each.text: each.spoken for each in kiosk.things(kind="Slot")}


class Counted(Kiosk):
    launcher = ("-m", "tests.rigs.screen.census")


def test_a_game_is_won_by_touch_with_every_kind_of_choice_and_a_power_cut(tmp_path):
    with Counted(tmp_path, write_world(tmp_path), size=(800, 480)) as kiosk:
        press(kiosk, "Begin")
        assert cards(kiosk)["Concealed"] == "Concealed. It shows at 2 Light."
        assert not kiosk.things("Shade")
        assert "Brace" not in readouts(kiosk)

        pick(kiosk, "Anvil")
        kiosk.see("energy", within="Prompt")
        assert not kiosk.things("Play", kind="PushButton")

        pick(kiosk, "Gust")
        kiosk.see("If you discard it: Lose 2 health.")
        press(kiosk, "Discard")
        kiosk.see("Gust cost you 2 health.")
        assert readouts(kiosk)["Health"] == "8"

        pick(kiosk, "Fork")
        kiosk.tap("Light", kind="Branch")
        press(kiosk, "Play")

        pick(kiosk, "Shove")
        assert cards(kiosk)["Shade"].startswith("Adds 1 progress. Shade.")
        pick(kiosk, "Shade", "Shade")
        press(kiosk, "Play")
        kiosk.see("Sent back: Shade.")

        pick(kiosk, "Burn", "Key")
        press(kiosk, "Cancel")
        pick(kiosk, "Burn", "Key", "Twig")
        press(kiosk, "Play")
        kiosk.see("Destroyed: Twig.")

        pick(kiosk, "Fetch", "Fork")
        press(kiosk, "Play")
        pick(kiosk, "Swap", "Anvil")
        press(kiosk, "Play")
        assert cards(kiosk).keys() == {"Frost", "Key", "Straw", "Fork"}
        assert kiosk.report("alive Board") == 1

        pick(kiosk, "Frost")
        press(kiosk, "Play")
        kiosk.see("Choose 1 card to keep.")
        kiosk.process.kill()
        kiosk.process.wait()
        kiosk.start()

        pick(kiosk, "Kettle")
        press(kiosk, "Take")
        assert "frozen" in cards(kiosk)["Key"]
        pick(kiosk, "Kettle", "Straw", "Fork")
        press(kiosk, "Play")
        kiosk.see("It is no enemy")
        press(kiosk, "Continue")
        assert readouts(kiosk).items() >= {"Health": "8", "Heat": "1", "Act": "3/3"}.items()

        pick(kiosk, "Rock")
        press(kiosk, "Look")
        kiosk.see("Progress 0 of 4. It usually needs 3.")
        kiosk.see("Alarm 2: Every hazard needs 1 more progress.")
        press(kiosk, "Close")

        pick(kiosk, "The Walker")
        kiosk.key("next")
        assert kiosk.ring() == "Discard"
        kiosk.key("select")
        press(kiosk, "End turn")
        kiosk.see("The Door stands before you.")
        press(kiosk, "Continue")

        pick(kiosk, "Key")
        kiosk.see("+9", kind="CountBadge")
        pick(kiosk, "Door")
        kiosk.see("Play again")
        assert not kiosk.things(kind="Board")

        press(kiosk, "Play again")
        kiosk.menu("Give up")
        press(kiosk, "Give up")
        kiosk.see("Tap to play again")


STORY = """\
{define card moth name="The moth", trigger=scan, match="^MOTH$" begin}
  A moth settles on the table.
{end card}

The gate swings open.
{world id="yard"}
You leave the yard.
"""


def test_a_story_s_game_fits_fingers_with_large_text_and_gives_way_to_a_scan(tmp_path):
    write_world(tmp_path / "story" / "worlds")
    (tmp_path / "story" / "main.rea").write_text(STORY)
    access = {"text_scale": 2, "high_contrast": True, "calm": True}
    with Measured(
        tmp_path, tmp_path / "story", settings="screen.width_mm = 87", preferences=access
    ) as kiosk:
        kiosk.see("The gate swings open.")
        kiosk.tap("Continue")
        press(kiosk, "Begin")
        pick(kiosk, "Gust")
        targets = kiosk.report("measure")["targets"]
        assert len(targets) > 8
        assert [name for name, side in targets if side < 12 * 720 / 87] == []

        kiosk.type("MOTH")
        kiosk.see("A moth settles")
        kiosk.key("next", "select")
        kiosk.see("If you discard it")

        kiosk.menu("Give up")
        press(kiosk, "Give up")
        kiosk.see("You leave the yard.")


def test_an_upright_board_has_scan_beside_menu_while_its_buttons_leave_room(tmp_path):
    zoo = ROOT / "kiosk/examples/three-doors/worlds/paper-zoo"
    with Kiosk(tmp_path, zoo, "--seed", "1", settings="screen.width_mm = 87") as kiosk:
        press(kiosk, "Begin")
        left, _, width, _ = kiosk.see(spoken="Scan", within="Bar").box
        assert left + width < kiosk.see("End turn", kind="PushButton").box[0]
        pick(kiosk, "Jumpy Frog")
        kiosk.see("Discard", kind="PushButton")
        assert not kiosk.things(spoken="Scan")
        kiosk.menu("Scan")
        kiosk.see(kind="PromptSheet")


def test_a_gauge_that_is_short_of_room_keeps_its_forecast(tmp_path):
    zoo = ROOT / "kiosk/examples/three-doors/worlds/paper-zoo"
    panel = {"settings": "screen.width_mm = 87", "preferences": {"text_scale": 2, "language": "de"}}
    with Kiosk(tmp_path, zoo, "--seed", "1", **panel) as kiosk:
        kiosk.key("select", "select")
        [words] = kiosk.texts(within="HandGauge")
        assert "3" in words
        assert "6" not in words


def test_a_card_is_dragged_and_the_stakes_are_shown_before_a_loss(tmp_path):
    def boxes():
        return [each.box for each in kiosk.things(kind="Slot")]

    zoo = ROOT / "kiosk/examples/three-doors/worlds/paper-zoo"
    with Kiosk(tmp_path, zoo, "--seed", "1", size=(800, 480)) as kiosk:
        press(kiosk, "Begin")
        kiosk.see("Hazards take 2 of 6 places. Next turn you draw 3.")
        kiosk.see("You drew 4 cards.")
        assert kiosk.see("End turn", kind="PushButton").spoken.endswith("costs 1 health")
        before, parade = boxes(), kiosk.see("Parade", kind="Slot")
        kiosk.drag(parade.point(), kiosk.see("Kind Word", kind="Slot").point())
        assert boxes() == before
        kiosk.drag(parade.point(), kiosk.see("Jumpy Frog", kind="Slot").point())
        kiosk.see("Cleared: Jumpy Frog.")
        assert len(boxes()) == 4
        assert all(box in before for box in boxes())

        kiosk.tap_at(*kiosk.see(kind="Readout", spoken="Discards").point())
        kiosk.see("Parade", within="PileSheet")
        press(kiosk, "Close")

        kiosk.report("pace 0.3")
        press(kiosk, "End turn")
        press(kiosk, "End turn")
        assert readouts(kiosk)["Health"] == "9", "a double tap ends one turn"
        kiosk.report("pace 1")
        while not kiosk.things("You lose"):
            press(kiosk, "End turn")
        press(kiosk, "End turn")
        press(kiosk, "Keep playing")
        press(kiosk, "End turn")
        kiosk.see("Hazards would take all 6 places")
        press(kiosk, "End turn")
        kiosk.see("Hazards took all 6 places")
