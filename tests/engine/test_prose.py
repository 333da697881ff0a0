import pytest

from kiosk.engine.commands import Follow
from tests.rigs.visitor import Visitor


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("One\n  two\n\n\n\nThree", ["One\ntwo", "Three"]),
        ("One \\\n  line", ["One line"]),
        ("One\n{set story.a = 1}\ntwo", ["One\ntwo"]),
        ("One {story.unset} line", ["One line"]),
        ("Before {if false begin}\nno\n{end if}\nafter", ["Before\nafter"]),
        ("_a_ *b* **c** _*d*_ *_e_* ***f***", ["a b c d e f"]),
        ("_over\ntwo lines_", ["over\ntwo lines"]),
        (
            "snake_case_name, 2*3*4, a * b, ___ and 5*",
            ["snake_case_name, 2*3*4, a * b, ___ and 5*"],
        ),
        ("これは_大事_です", ["これは大事です"]),
        (r"\{a\} \_b\_ \*c\* \[d\] C:\new", [r"{a} _b_ *c* [d] C:\new"]),
        ("\\* not a choice", ["* not a choice"]),
        ("`{story.x} *y*`", ["{story.x} *y*"]),
        ("`\n  {a}\n\n* b\n`\nAfter", ["  {a}\n\n* b", "After"]),
        ("``\n`\n``", ["`"]),
        ("{raw begin}\n  {a} _b_\n  * [c]\n{end raw}", ["{a} _b_\n* [c]"]),
        ("A{comment see {set x} before we begin}B", ["AB"]),
        ('A{comment a lone " quote}B', ["AB"]),
        ("A\n{comment begin}\n\n* [no]\n{end comment}\nB", ["A\nB"]),
        ("A {todo more}{todo begin}and more{end todo}B", ["A B"]),
        ("- a dash\n- and another", ["- a dash\n- and another"]),
        ("[sic] and a -> b mapping", ["[sic] and a -> b mapping"]),
        ("See [[this]] here", ["See [[this]] here"]),
        (
            "{define item a begin}\ntags:\nútok: 3\nname: Meč\n{end item}[$a] {story.card.a.útok}",
            ["Meč 3"],
        ),
        ("{define item a name=A begin}\nnote: prose\n{end item}{play a}", ["note: prose"]),
        ("#hashtag =x >y", ["#hashtag =x >y"]),
        ("“Curly” {upper(“a”)}", ["“Curly” A"]),
        ("{set\xa0story.a\xa0=\t2}{story.a}", ["2"]),
        ('{underline begin}a{end underline} {format color="red", content="b"}', ["a b"]),
        (
            '{define item key name="Brass key"}The [$key] and [@old_sam].',
            ["The Brass key and old sam."],
        ),
        ("A [word > ^A note > with an arrow.] here", ["A word here"]),
    ],
)
def test_what_is_printed(source, text):
    assert Visitor(source).text == text


def test_styles_reach_across_printed_values():
    (block,) = Visitor('_a *{"b"}* c_ {strike begin}d{end strike} `e`').blocks
    assert [(span.text, span.styles) for span in block.spans if span.styles] == [
        ("a ", ("italic",)),
        ("b", ("bold", "italic")),
        (" c", ("italic",)),
        ("d", ("strike",)),
        ("e", ("mono",)),
    ]


def test_line_prefixes_shape_blocks():
    visitor = Visitor("""
        {define character ida name="Ida Roe"}
        ## Title
        == middle
        > right
        | quoted
        | on
        || deeper
        @ida: Hello.
        @ida: Again.
        ---
        [!A gate < assets/gate.png, width=3]
    """)
    assert [(b.kind, b.text, b.level, b.align, b.quote, b.speaker) for b in visitor.blocks] == [
        ("heading", "Title", 2, "left", 0, None),
        ("paragraph", "middle", 1, "center", 0, None),
        ("paragraph", "right", 0, "right", 0, None),
        ("paragraph", "quoted\non", 0, "left", 1, None),
        ("paragraph", "deeper", 0, "left", 2, None),
        ("paragraph", "Hello.", 0, "left", 0, "Ida Roe"),
        ("paragraph", "Again.", 0, "left", 0, "Ida Roe"),
        ("rule", "", 3, "left", 0, None),
        ("image", "A gate", 0, "left", 0, None),
    ]
    assert visitor.blocks[-1].source == "assets/gate.png"


def test_footnotes_and_hints_travel_with_their_words():
    (block,) = Visitor("[peat > ^Old moss.] [door > *Look down.***Under the mat.]").blocks
    assert block.spans[0].note == "Old moss."
    assert block.spans[2].hints == ((1, "Look down."), (3, "Under the mat."))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{a|b|c}", "a b c c"),
        ("{&a|b|c}", "a b c a"),
        ("{!a|b}", "a b"),
        ("{|b {1 + 1}|{x|y}}", "b 2 x y"),
        (
            '{E=mc2|A 5" nail|A 6" nail: let us begin}',
            'E=mc2 A 5" nail' + ' A 6" nail: let us begin' * 2,
        ),
        ("{set sail|wait}", "set sail wait wait wait"),
    ],
)
def test_varying_text(source, words):
    assert Visitor(f"{{for part.n in [1, 2, 3, 4] begin}}\n{source}\n{{end for}}").words == words


def test_a_shuffle_shows_each_alternative_before_any_comes_again():
    story = "{for part.n in [1, 2, 3] begin}{~a|b|c}{end for}"
    orders = {Visitor(story, seed).words for seed in range(60)}
    assert orders == {"abc", "acb", "bac", "bca", "cab", "cba"}


def test_a_link_leaves_the_pending_choice_and_goes_with_its_page():
    visitor = Visitor("""
        See [the *old* mill > #the_millers_yard] or [nowhere > #gone].
        + [Stay]
        # The Miller's Yard
        Flour.
    """)
    assert [link.label for link in visitor.links] == ["the old mill"]
    assert visitor.follow(0).text == ["The Miller's Yard", "Flour."]
    assert visitor.send(Follow("the old mill")) == "refused"


def test_a_link_of_the_story_leaves_the_card_that_was_dealt_under_it():
    visitor = Visitor("""
        {define card c begin}
        + [Stay]
        {end card}
        [Leave > #out]
        {play c}
        Back.
        [#out]
        Out.
        [#further]
        Further.
    """)
    assert visitor.follow("Leave").words == "Out. Further."


def test_a_button_is_a_link():
    visitor = Visitor('{button label="On", target=next}\n+ [Stay]\n[#next]\nThere.')
    assert visitor.follow("On").text == ["There."]
