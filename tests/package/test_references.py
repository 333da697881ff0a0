import pytest

from kiosk.package.contents import Contents
from tests.rigs.photos import photo

PRIVATE = "IMG_0042.png", "archive/donor-letter.png", "archive/red.png", "a.png"
PROSE = """
I found a hat in the archive. "I", said a voice.
{set story.letter = "a"}{set story.score = story.found + "/" + story.total}
{define item note name="I found a letter in the archive"}
"""


@pytest.mark.parametrize("lone", ["", "a.rea"])
@pytest.mark.parametrize(
    "setting",
    [
        '{set story.hat = "./Hats/Red.png"}',
        '{set story.hat = "hats/" + event.value + ".png"}',
        '{set story.hat = story.cold ? "hats/red.png" : "none"}',
        '{set story.dir = "hats/"}{set story.hat = story.dir + event.value}',
        '{set story.hat = join(["hats", "red.png"], "/")}',
        '{set story.hat = replace("hats/COLOUR.png", "COLOUR", event.value)}',
        '{set story.hat = split("hats/red.png,hats/blue.png", ",")[0]}',
        "{cycle story.hat begin}hats/red.png|hats/blue.png{end cycle}",
        "{define item cap art=hats/red.png}{set story.hat = story.card.cap.art}",
        '{define item cap art="hats/{story.colour}.png"}{set story.hat = story.card.cap.art}',
        '{scan target="hats/red.png" begin}Scan.{end scan}{set story.hat = event.value}',
    ],
)
def test_a_name_that_is_a_value_takes_only_what_the_story_could_spell(folder, lone, setting):
    story = f'{setting}{PROSE}{{define item hat image="{{story.hat}}"}}'
    root = folder({"a.rea": story} | dict.fromkeys([*PRIVATE, "hats/red.png"], photo("PNG")))
    assert {file.path for file in Contents(root / lone).files} == {"a.rea", "hats/red.png"}


def test_a_value_may_lead_a_lone_story_into_a_folder(folder):
    story = '{set story.hat = "hats/red"}An archive.{define item hat image="{story.hat}.png"}'
    root = folder({"a.rea": story} | dict.fromkeys(["archive/x.png", "hats/red.png"], photo("PNG")))
    assert {file.path for file in Contents(root / "a.rea").files} == {"a.rea", "hats/red.png"}
