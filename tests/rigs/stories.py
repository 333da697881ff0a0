"""Hypothesis strategies for stories: sound ones, damaged ones, and heaps of syntax."""

from hypothesis import strategies as st

scraps = st.lists(
    st.sampled_from(
        [
            *'{}[]()*+-_|=<>#@$&!?^~`\\/,.:%"“ \n\t\r\0é',
            *("\n\n", "->", "->->", "[[", "]]", " begin}", "{end ", "story.a", "part.", "1", "a"),
            *"if else for in while switch case once then function return set".split(),
            *"play draw empty face layer detail menu give earn input hidden".split(),
            *"when match= raw comment define card deck on use".split(),
            *"wait zone waypoint timer scan route map pin".split(),
        ]
    ),
    max_size=60,
).map("".join)

_conditions = st.sampled_from(
    [
        "true",
        "story.n > 1",
        'held("a")',
        '!drawn("b")',
        "random(0, 1)",
        "twice(story.n) < 4",
        "context.location matches circle(@(1, 1), 9)",
    ]
)
_lines = st.sampled_from(
    [
        "",
        "Some _words_ {story.n} {event.value}.",
        "{~x|y|z} {random(1, 99)} {part.i}",
        "# Title",
        "[on > #two]",
        "{set story.n = story.n + 1}",
        "{append(story.log, [story.n, @(1, 2)])}{length(story.log)}",
        "{ask(story.n)}",
        "{input name=story.n, type=number}",
        "{play deck=d}",
        "{play deck=d, face=down, count=2}",
        "{play deck=d, deal=2, pick=2, optional}",
        "{draw deck=d, deal=1}",
        "{play a}",
        "{return deck=d}",
        "{give key}{earn silver 3}",
        "{take key}{spend bronze 7}",
        "{zone z, circle(@(1, 1), 50)}",
        "{waypoint w, circle(@(1, 1), 50), escape=50}",
        '{wait story.n > 1, escape=30, escape_to="two"}',
        '{timer duration=30, on_expire="-> one"}',
        '{scan target="a"}',
        "{checkpoint name=c}",
        "{once begin}{restore name=c}{end once}",
        "{label l begin}old{end label} {cycle story.c begin}r|g{end cycle}",
        "{replace l = story.n}",
        "{triggers off}",
        "{triggers on}",
        "-> one",
        "-> two",
        "->-> two",
        "->->",
        "* [Once]",
        "+ [Sticky {&p|q}]",
        "* * [Inner]",
        "* hidden [&lid]",
        "* ->",
        "-",
    ]
)


def _blocks(bodies):
    return st.one_of(
        st.builds(
            "{{if {} begin}}\n{}\n{{else}}\n{}\n{{end if}}".format, _conditions, bodies, bodies
        ),
        bodies.map("{{timer duration=50 begin}}\n{}\n{{end timer}}".format),
        bodies.map("{{once begin}}\n{}\n{{end once}}".format),
        bodies.map("{{for part.i in [1, 2] begin}}\n{}\n{{end for}}".format),
        bodies.map("{{menu select=2 begin}}\n+ [Menu]\n{}\n{{end menu}}".format),
        st.builds(
            "{{play deck=d begin}}\n{}\n{{empty begin}}\n{}\n{{end empty}}{{end play}}".format,
            bodies,
            bodies,
        ),
    )


def _runs(items):
    return st.lists(items, min_size=1, max_size=4).map("\n".join)


_bodies = _runs(st.recursive(_lines, lambda inner: _blocks(_runs(inner)), max_leaves=5))
_selection = st.lists(
    st.sampled_from(
        [
            "repeatable",
            "cooldown=1",
            "priority=1",
            "weight=3",
            "alone",
            "mandatory",
            "play=exhausted",
            "play=consumed",
        ]
    ),
    max_size=3,
).map(", ".join)


@st.composite
def stories(draw):
    def card(head):
        return (
            f"{{define card {head}, {draw(_selection)} when {draw(_conditions)} begin}}\n"
            f"{{face begin}}{{~f|g}} [back > #two]{{end face}}\n{draw(_bodies)}\n{{end card}}"
        )

    event = draw(
        st.sampled_from(
            ["use deck=d", "acquire", "missed", "lose", "shake", "use card=lid", "enter", "timer"]
        )
    )
    return "\n".join(
        [
            "{define deck d}{define action lid scan=b}",
            "{function twice(x) begin}{return x * 2}{end function}",
            "{function ask(x) begin}\n+ [Say {x}] Said {x}.\n{end function}",
            *map(card, ("a deck=d", "b deck=d", "c deck=d", "w trigger=scan")),
            f"{{on {event} begin}}\n{draw(_bodies)}\n{{end on}}",
            f"{draw(_bodies)}\n[#one]\n{draw(_bodies)}\n+ [Stay] -> one\n[#two]\n{draw(_bodies)}",
        ]
    )


@st.composite
def damaged_stories(draw):
    story = draw(stories())
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(story)))
        story = story[:start] + draw(scraps)[:8] + story[start + draw(st.integers(0, 12)) :]
    return story
