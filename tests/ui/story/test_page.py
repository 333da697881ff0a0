"""Prose, long pages and typed answers, on the real window."""

from tests.rigs.screen.window import Kiosk

SMALL = (800, 480)


def opened(folder, text):
    (story := folder / "story.rea").write_text(text)
    return Kiosk(folder, story, size=SMALL)


def test_words_can_be_tapped_and_a_question_answered(tmp_path):
    text = """\
{define character ada name="Ada", description="She counts."}
An [orrery > ^A model of the planets.] and a [lock > *Look up.**Under the mat.] belong to [@ada].
You could [leave > #street].

* [Stay]

[#street]
Who goes there?
{input name=story.name}
Hello, {story.name}.

* [Wave]
"""
    with opened(tmp_path, text) as kiosk:
        kiosk.tap("orrery", kind="Target")
        kiosk.see("A model of the planets.")
        kiosk.tap("Close")

        kiosk.tap("lock", kind="Target")
        kiosk.see("Look up.")
        assert not kiosk.things("Under the mat.")
        kiosk.tap("Tell me more")
        kiosk.see("Under the mat.")
        kiosk.tap("Close")

        kiosk.tap("Ada", kind="Target")
        kiosk.see("She counts.")
        kiosk.tap("Close")

        kiosk.tap("leave", kind="Target")
        kiosk.tap("Type your answer")
        for key in ("B", "x", "erase", "o", "Done"):
            kiosk.tap(key, kind="PushButton")
        kiosk.see("Hello, Bo.")

        kiosk.menu("Start over")
        kiosk.tap("Keep reading")
        kiosk.see("Hello, Bo.")
        kiosk.menu("Start over")
        kiosk.tap("Start over", within="Dialog")
        kiosk.see("An orrery")


def test_all_of_a_long_page_and_of_a_big_hand_can_be_reached(tmp_path):
    cards = "".join(
        f'{{define card c{n} deck="d" begin}}\nCard {n}.\n{{end card}}\n' for n in range(12)
    )
    page = "".join(f"Paragraph {n}.\n\n" for n in range(16))
    text = f'{{define deck d}}\n{cards}\n{page}* [Deal]\n- {{play deck="d"}}\n{"W" * 8192}\n'
    with opened(tmp_path, text) as kiosk:
        kiosk.see("Deal", tappable=True)
        read = set(kiosk.texts())
        assert "Paragraph 15." not in read
        while kiosk.things("More"):
            kiosk.tap("More")
            read |= set(kiosk.texts())
        assert read >= {f"Paragraph {n}." for n in range(16)}

        kiosk.tap("Deal")
        grid = kiosk.see(kind="CardGrid")
        assert "c11" not in kiosk.texts(kind="Card")
        while kiosk.things("More", within="CardGrid"):
            kiosk.press(*grid.point(0.25, 0.6))
            kiosk.release(*grid.point(0.25, 0.1))
            assert not kiosk.things(kind="CloseUp")
        kiosk.tap("c11", kind="Card")
        kiosk.tap("Play")
        kiosk.see("W" * 8192)
        assert max(thing.longest_texture for thing in kiosk.things()) <= SMALL[0]
