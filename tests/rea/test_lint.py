"""Each fault is found on the line marked `<`, and a story with no mark gives no record."""

import pytest

from kiosk.rea.diagnostics import Reporter
from kiosk.rea.lint.on_request import lint
from kiosk.rea.lint.spelling import with_guesses
from tests.rigs.visitor import compiled

MARK = " <"


def reviewed(story, **options):
    program, reporter = compiled(story, **options), Reporter()
    lint(program, reporter)
    unknown = {**program.usage.unknown_names, **reporter.unknown_names}
    return with_guesses(program.diagnostics + reporter.diagnostics, unknown)


def assert_marked(story, *codes):
    lines = story.split(" / ")
    diagnostics = reviewed("\n".join(line.removesuffix(MARK) for line in lines))
    faults = [
        diagnostic for diagnostic in diagnostics if diagnostic.severity in ("warning", "error")
    ]
    assert sorted(r.line for r in faults) == [n for n, s in enumerate(lines, 1) if s.endswith(MARK)]
    assert {diagnostic.code for diagnostic in faults} <= set(codes)


NAMES = """{define deck market}{define card lantern deck=market, fuel=3}{define item rope}
{set story.player.gold = 1}{zone harbour, circle(@(1, 1), 9)}[#cellar]
"""


@pytest.mark.parametrize(
    ("mistake", "meant"),
    [
        ("{play lantren}", "lantern"),
        ('{return card="Lantern"}', "lantern"),
        ("{return deck=markt}", "market"),
        ("{draw deck=markt}", "market"),
        ("{define card x deck=markt}", "market"),
        ('{drawn("lanten")}', "lantern"),
        ('{held("roep")}', "rope"),
        ('{eligible("markets")}', "market"),
        ('{visited("celar")}', "cellar"),
        ("{on use card=lanten begin}{end on}", "lantern"),
        ("{on enter zone=harbor begin}{end on}", "harbour"),
        ("{give rop}", "rope"),
        ("-> celler", "cellar"),
        ("[go > #celler]", "cellar"),
        ("{timer duration=5, on_expire=celler}", "cellar"),
        ("[[ story.rea:celler ]]", "cellar"),
        ("[[ stroy.rea ]]", "story.rea"),
        ("{story.deck.markt.size}", "market"),
        ("{story.card.lanten.fuel}", "lantern"),
        ("{story.card.lantern.fule}", "story.card.lantern.fuel"),
        ("{story.deck.market.remainig}", "story.deck.market.remaining"),
        ("{story.player.glod}", "story.player.gold"),
        ("{part.player.gold}", "story.player.gold"),
        ("{story.player.name}", None),
        ("{play zebra}", None),
    ],
)
def test_did_you_mean(mistake, meant):
    (diagnostic,) = reviewed(NAMES + mistake)
    assert diagnostic.line == 3
    assert diagnostic.hint == f"Did you mean `{meant}`?" if meant else "mean" not in diagnostic.hint


@pytest.mark.parametrize(
    "story",
    [
        "{story.a} < / {if part.b begin}{end if} < / * {shared.c} [x] <",
        '{define card c name="{story.a}" < / when true and / story.b begin}{end card} <',
        "{function f(n=story.a) begin}{end function} < / {comment {set story.a = 1}}",
        "{input name=story.a}{for part.x in [1], part.i begin}{story.a}{part.x}{part.i}{end for}",
        "{scan name=story.a}{cycle story.b begin}x|y{end cycle}{append(story.c, 1)}{story.c.0}",
        "{set story.a.b = [1]}{story.a}{story.a.b.0}{set story.n = story.n + 1}",
        "{function f(who) begin}{who.name}{end function}{story.reader.coins.total}{event.value}",
        "{zone mill, circle(@(1, 1), 9)}{story.mill.inside} / {story.mill.done} <",
        "{capture name=story.a}{on idle begin}{set story.b = 1}{end on}{story.a}{story.b}",
        '{give coin}{held("coin")}',
    ],
)
def test_variables_never_set(story):
    assert_marked(story, "link/variable-never-set", "link/storylet-requires-unset-variable")


def test_presets_and_renamed_domains_count():
    story = "{set tale.gold = 1}{story.gold}{tale.site} {1 + tale.gould}"
    (diagnostic,) = reviewed(story, domains={"story": "tale"}, presets={"story.site": 1})
    assert (diagnostic.column, diagnostic.hint) == (
        story.index("tale.gould") + 1,
        "Did you mean `tale.gold`?",
    )


@pytest.mark.parametrize(
    ("second_part", "codes"),
    [
        ("{part.a}", ["link/set-in-another-part"]),
        ("{input name=part.a}{part.a}", []),
        ("->-> setting\n{part.a}", []),
    ],
)
def test_a_part_variable_does_not_outlive_its_part(second_part, codes):
    first_part = "[#setting]\n{set part.a = 1}\n[#on]\n[[ b.rea ]]"
    assert [r.code for r in reviewed({"a.rea": first_part, "b.rea": second_part})] == codes


TWO = "{define deck d}{define card a deck=d}{define card b deck=d} / "
LASTING = "{define deck d repeatable=true}{define card a deck=d%s} / [#top] / "
PLAY = "{play deck=d}"
COUNT = "{set story.n = story.n + 1}"


@pytest.mark.parametrize(
    "story",
    [
        f"{TWO}{PLAY} / {PLAY}",
        f"{TWO}{PLAY} / {PLAY} / {PLAY} <",
        f"{TWO}{{draw deck=d, count=2}} / {PLAY} <",
        f"{TWO}{{play deck=d, pick=all}} / {PLAY} <",
        TWO + "{play deck=d, count=5} / {play deck=d begin}{empty begin}{end empty}{end play}",
        f"{TWO}[#top] / * [x] -> in / + [y] -> top / [#in] / * [a] / * [b] / - {PLAY} / -> top",
        f"{TWO}[#top] / {PLAY} < / * [x] -> top / * [y] -> top",
        f"{TWO}* [x] {PLAY} / * [y] {PLAY} / - {PLAY}",
        f"{TWO}[#top] / {PLAY} < / + [Again] -> top",
        f"{TWO}[#top] / {PLAY} / * [Again] -> top / + [Stop]",
        f"{TWO}[#top] / * [x] {PLAY} / + [y] / - -> top",
        f"{TWO}[#top] / + [x] {PLAY} < / * [y] / - -> top",
        f"{TWO}[#top] / + {{!story.seen}} [x] {{set story.seen = true}}{PLAY} / + [y] / - -> top",
        f"{TWO}[#top] / + {{!story.z}} [x] {PLAY} < / + [y] {{set story.z = true}} / - -> top",
        f"{TWO}[#top] / {PLAY}{{return deck=d}} / + [Again] -> top",
        f"{TWO}[#top] / {PLAY} < / + [Again] -> top / + [Stop] {{return deck=d}}",
        f"{TWO}{{while story.deck.d.remaining > 0 begin}}{PLAY}{{end while}}",
        f"{TWO}{{while true begin}} / {PLAY} < / {{end while}}",
        f"{TWO}{{for part.i in [1, 2] begin}}{PLAY}{{end for}}",
        f"{TWO}{{for part.i in [1, 2, 3] begin}}{PLAY}{{end for}} <",
        f"{TWO}{{while story.n < 2 begin}}{PLAY}{COUNT}{{end while}}",
        f"{TWO}{{while story.n < 3 begin}}{PLAY}{COUNT}{{end while}} <",
        f"{TWO}[#top] / {PLAY}{COUNT} / {{if story.n < 2 begin}} / -> top / {{end if}}",
        f"{TWO}[#top] / {PLAY}{COUNT} < / {{if story.n < 3 begin}} / -> top / {{end if}}",
        f"{TWO}->-> t / ->-> t / -> out / [#t] / {PLAY} / ->-> / [#out]",
        f"{TWO}->-> t / ->-> t / ->-> t / -> out / [#t] / {PLAY} < / ->-> / [#out]",
        f"{TWO}{{on shake begin}}{PLAY}{{end on}} <",
        f"{TWO}{{define card t trigger=shake begin}}{PLAY}{{end card}}",
        f"{TWO}{{play deck=d, tags=none}} <",
        f"{LASTING % ''}{PLAY} / + [Again] -> top",
        f"{LASTING % ''}{{draw deck=d}} < / + [Again] -> top",
        f"{LASTING % ', cooldown=1'}{PLAY} < / + [Again] -> top",
        f"{LASTING % ', play=consumed'}{PLAY} < / + [Again] -> top",
        f"{{define deck d}} / {PLAY} <",
    ],
)
def test_a_deck_that_can_run_out(story):
    assert_marked(story, "link/deck-no-empty")


OFF, ON, WOKEN = "{triggers off}", "{triggers on}", "{define card w trigger=shake}"


@pytest.mark.parametrize(
    "story",
    [
        f"{OFF} < / * [x]",
        f"{OFF} / * [x] / - {ON}",
        f"{ON} / {OFF} <",
        f"{OFF} < / -> out / [#skipped] / {ON} / [#out]",
        f"-> in / [#out] / {ON} / -> done / [#in] / {OFF} / -> out / [#done]",
        f"{OFF} < / {{define card w trigger=shake begin}}{ON}{{end card}}",
        f"{OFF}{{play c}} / {{define card c begin}}{ON}{{end card}}",
        f"{{play c}}{ON} / {{define card c begin}}{OFF}{{end card}}",
        f"{ON}{{play c}} / {{define card c begin}}{OFF}{{end card}} <",
        f"{{define card w trigger=shake begin}}{OFF}{{end card}} < / * [x]",
        f"{{define card w trigger=shake begin}}{OFF}{{end card}} / * [x] {ON}",
        f"{OFF}{{f()}} / {{function f() begin}}{ON}{{end function}}",
        f"->-> t / {ON} / -> out / [#t] / {OFF} / ->-> / [#out]",
        f"->-> t / {ON} / {OFF} < / ->-> t / -> out / [#t] / x / ->-> / [#out]",
        f"{WOKEN}{OFF} < / * [x] {ON} / * [y] / - End.",
        f"{WOKEN}{OFF} / [#top] / + [x] {ON} / + [y] -> top",
        WOKEN + "{if turns() begin}{triggers off}{end if}{if turns() begin}{triggers on}{end if}",
        f"{OFF}{{timer duration=5, on_expire=out}} / [#top] / + [x] -> top / [#out] / {ON}",
    ],
)
def test_a_fence_that_never_reopens(story):
    assert_marked(story, "link/fence-never-reopens", "link/fence-stays-closed")


@pytest.mark.parametrize(
    ("last_part", "codes"),
    [
        (f"{ON}", []),
        ("x", ["link/fence-never-reopens"]),
        (f"{ON}\n* [x]\n- {OFF}", ["style/fenced-ending"]),
    ],
)
def test_the_fence_is_followed_through_a_gate(last_part, codes):
    diagnostics = reviewed({"a.rea": f"{OFF}\n[[ b.rea ]]", "b.rea": last_part})
    assert [diagnostic.code for diagnostic in diagnostics] == codes


@pytest.mark.parametrize(
    "cards",
    [
        'match="bench-1" / match="bench-10" <',
        'match="BENCH-10" < / match="^bench-1"',
        'match="bench-1" when turns() / match="bench-10" <',
        'match="^bench-1$" / match="^bench-10$"',
        'match="bench-1" / match="bench-10", priority=1',
        'match="^B-.*" / match="^B-7$" <',
        'match="^B-.*", priority=-1 / match="^B-7$"',
        r'match="^B-\d+$" / match="^B-1$", priority=1',
        'priority=-1 / match="b"',
        'priority=0 / match="b" <',
        'priority=9 when turns() / match="b"',
        'match="(?<!x)b-1" / match="b-10" <',
        'match="b" / match="b" <',
        'match="b" when turns() / match="b" when !turns()',
        'match="b", weight=1 / match="b", weight=2',
        'match="b", priority=1 / match="b"',
        'match="b", priority=1, repeatable=true / match="b" <',
        'match="b-1", trigger=nfc / match="b-10"',
    ],
)
def test_patterns_that_shadow_each_other(cards):
    def kind(card):
        return "" if "trigger=" in card else "trigger=scan, "

    lines = [
        f"{{define card c{n} {kind(card)}{card.removesuffix(MARK)}}}" + MARK * card.endswith(MARK)
        for n, card in enumerate(cards.split(" / "))
    ]
    assert_marked(" / ".join(lines), "link/pattern-shadowed", "link/pattern-repeated")


ACTIONS = '{define action a scan="b-1"}{define action b scan="b-10"} / '


@pytest.mark.parametrize(
    "story",
    [
        ACTIONS + "* [&a] / * [&b] <",
        ACTIONS + "* [&b] / * [&a]",
        ACTIONS + "* [&a] / - Then. / * [&b]",
        '{define card c trigger=scan, match="b-1"} / {on scan match="b-10" begin}{end on} <',
    ],
)
def test_actions_and_handlers_can_be_shadowed(story):
    assert_marked(story, "link/pattern-shadowed")
