import pytest

from tests.rigs.devices.camera import qr

STORY = """\
{define deck relics name="Relics"}
{define deck gems name="Gems"}

{define card key deck="relics", name="Brass key" begin}
  {detail begin}It was cut in 1820.{end detail}
  The key turns.
{end card}
{define card lamp deck="relics", name="Lamp" begin}
  The lamp burns.
{end card}
{define card ruby deck="gems", name="Ruby" begin}
  Red.
{end card}
{define card jade deck="gems", name="Jade" begin}
  Green.
{end card}

{define card moth name="The moth", trigger=scan, match="^MOTH", repeatable=true begin}
  A moth spells {event.value}
{end card}
{define card owl name="The owl", trigger=scan, match="^OWL", repeatable=true begin}
  An owl asks who.
  * [Me]
    The owl nods.
{end card}
{define card dust name="Dust", trigger=shake begin}
  Dust falls.
{end card}

You are in the hall.

* [Open the case]

- {draw deck="relics" begin}
  Take one.
{end draw}

The case is shut.

* [Go down]

- {triggers off}
The cellar is dark.

* [Go up]

- {triggers on}
{play deck="gems", pick=2, optional=true}

That is all.
"""


@pytest.fixture
def story(tmp_path):
    folder = tmp_path / "story"
    (folder / "labels").mkdir(parents=True)
    (folder / "story.rea").write_text(STORY)
    qr("MOTH-LABEL").save(folder / "labels" / "moth.png")
    return folder
