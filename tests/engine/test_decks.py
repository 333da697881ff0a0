from collections import Counter

import pytest

from kiosk.engine import Reading
from kiosk.engine.commands import Pick, PlayFromBag
from kiosk.engine.view import FaceView, LayerView, paragraphs
from tests.rigs.visitor import NOON, Visitor, compiled


def deck(attributes="", **cards):
    """The deck `d`, in which each card prints its own name in capitals."""
    return f"{{define deck d {attributes}}}\n" + "".join(
        f"{{define card {name} deck=d {head} begin}}{name.upper()}{{end card}}\n"
        for name, head in cards.items()
    )


def dealing_for_ever(attributes=""):
    return f"[#top]\n{{play deck=d {attributes}}}\n+ [Again] -> top"


class TestHands:
    def test_the_defaults_lay_out_every_eligible_card_and_take_one(self):
        visitor = Visitor(deck(a="", b="when false", c="") + "{play deck=d}")
        assert (visitor.dealt, visitor.hand.least, visitor.hand.most) == (["a", "c"], 1, 1)

    @pytest.mark.parametrize("cards", [(), ("a",), ("a", "a"), ("a", "z"), ("a", "b", "c")])
    def test_the_reader_takes_exactly_so_many_of_those_dealt(self, cards):
        visitor = Visitor(deck("pick=2", a="", b="", c="") + "{play deck=d}")
        assert visitor.send(Pick(cards)) == "refused"

    def test_a_command_overrides_its_deck(self):
        story = deck("face=down, optional, deal=1", a="", b="")
        visitor = Visitor(
            story
            + "{set story.n = 5}{play deck=d, face=up, optional=false, deal=all, pick=story.n}"
        )
        assert (visitor.dealt, visitor.hand.least, visitor.hand.most) == (["a", "b"], 2, 2)

    def test_mandatory_cards_count_towards_the_size(self):
        story = deck(a="priority=1", b="priority=2", m="mandatory", n="mandatory when false")
        assert Visitor(story + "{play deck=d, deal=2}").dealt == ["b", "m"]

    def test_the_highest_alone_card_is_the_hand(self):
        story = deck(
            a="alone", b="alone, priority=1", c="priority=9", z="alone, priority=5 when false"
        )
        assert Visitor(story + "{play deck=d}").dealt == ["b"]
        assert Visitor(story + "{play deck=d, face=down, pick=3}").words == "B"

    def test_a_weightless_card_waits_for_its_equals(self):
        visitor = Visitor(deck(a="weight=0", b="") + dealing_for_ever())
        assert visitor.dealt == ["b"]
        assert visitor.pick("b").choose(0).dealt == ["a"]

    def test_count_repeats_the_deal_until_one_is_empty(self):
        visitor = Visitor(
            deck(a="", b="")
            + "{play deck=d, count=5 begin}Pick.{empty begin}Bare.{end empty}{end play} On."
        )
        assert (visitor.words, visitor.pick("b").words, visitor.dealt) == ("Pick.", "B", ["a"])
        assert visitor.pick("a").words == "A On."

    def test_tags_filter_deals_and_eligible(self):
        story = deck(a='tags="x, y"', b="tags=z, priority=1", c='tags="w"')
        visitor = Visitor(story + '{eligible("d", tags="y, z")}\n{draw deck=d, tags="w"}')
        assert (visitor.words, visitor.dealt) == ("b, a", ["c"])

    def test_only_cards_left_face_up_are_missed(self):
        story = deck(a="", b="") + "{on missed deck=d begin}no {event.card}{end on}"
        visitor = Visitor(story + '{play deck=d}{drawn("b")}')
        assert visitor.pick("a").text == ["no b", "A", "false"]
        assert "no" not in Visitor(story + "{play deck=d, face=down}").words

    def test_a_card_taken_by_an_interruption_leaves_the_hand(self):
        story = (
            deck(a="", b="")
            + "{define card w trigger=scan, repeatable begin}{draw card=event.value}{end card}"
        )
        visitor = Visitor(story + "{play deck=d, pick=2}On.")
        visitor.scan("a")
        assert (visitor.dealt, visitor.hand.least) == (["b"], 1)
        visitor.scan("b")
        assert visitor.words == "On."

    def test_a_hand_can_be_laid_out_by_the_author(self):
        story = (
            deck(a="", b="")
            + '{for part.c in eligible("d") begin}\n- {part.c}\n{end for}{play card=part.c}'
        )
        assert Visitor(story).text == ["- a\n- b", "B"]

    def test_the_older_storylet_deck(self):
        visitor = Visitor("""
            {storylet plea begin}
              tags: tavern, sad
              priority: 2
              Note: please.
            {end storylet}
            {storylet song begin}
              tags: tavern
            {end storylet}
            {storylet rain begin}
              tags: road
            {end storylet}
            {deck from="tavern", max=3, shuffle begin}Choose.{end deck}
        """)
        assert (visitor.words, visitor.dealt) == ("Choose.", ["plea", "song"])
        assert visitor.pick("plea").words == "Note: please."


class TestOdds:
    @staticmethod
    def shares(story, draws=4000):
        program = compiled(story)
        views = (Reading.start(program, seed, NOON).view for seed in range(draws))
        counts = Counter(word for view in views for word in paragraphs(view.blocks))
        return {word: count / draws for word, count in counts.items()}

    @pytest.mark.parametrize("others", [0, 40])
    @pytest.mark.parametrize("size", ["1", "all"])
    def test_weights_are_the_odds_however_many_cards_are_not_eligible(self, others, size):
        idle = {f"n{index}": "weight=2 when false" for index in range(others)}
        story = deck("face=down", a="", b="weight=3", c="weight=0", **idle)
        shares = self.shares(story + f"{{play deck=d, deal={size}}}", 2000)
        assert shares == pytest.approx({"A": 0.25, "B": 0.75}, abs=0.03)

    @pytest.mark.parametrize("one_in", [3, 75])
    def test_each_card_of_a_large_pool_has_its_exact_odds(self, one_in):
        """Where few are eligible, many a deal gives up drawing and asks them all."""
        weights = {f"c{n}": 1 + n % 4 for n in range(600)}
        odds = {name: weights[name] for name in list(weights)[::one_in]}
        cards = {
            name: f"weight={n} when {str(name in odds).lower()}" for name, n in weights.items()
        }
        selector = Reading.start(compiled(deck(**cards)), 1, NOON)._machine.selector
        draws = 24_000 // one_in
        dealt = Counter(selector.face_down("d", frozenset(), 1, 1)[0].id for _ in range(draws))
        assert dealt.keys() == odds.keys()
        due = {name: draws * weight / sum(odds.values()) for name, weight in odds.items()}
        chi_squared = sum((dealt[name] - due[name]) ** 2 / due[name] for name in due)
        assert chi_squared < len(due) + 3 * (2 * len(due)) ** 0.5

    def test_face_down_priority_counts_only_if_the_hand_is_smaller_than_the_pool(self):
        story = deck("face=down", a="priority=5", b="")
        assert self.shares(story + "{play deck=d, deal=1}", 50) == {"A": 1}
        assert self.shares(story + "{play deck=d}", 1000) == pytest.approx(
            {"A": 0.5, "B": 0.5}, abs=0.05
        )

    def test_asking_moves_neither_the_state_nor_the_dice(self):
        cards = deck(a="when random(1, 2) > 0", b="when bump()")
        cards += "{function bump() begin}Hi{set story.n = 1}{return true}{end function}"
        asked = Visitor(cards + '{length(eligible("d"))} <{story.n}> {random(1, 1000000)}')
        assert asked.words == Visitor("2 <> {random(1, 1000000)}").words


class TestPlaces:
    COUNT = "{story.deck.d.remaining}"

    def test_a_drawn_card_can_still_be_forced_and_returned(self):
        story = (
            deck(a="when false")
            + f'{{play a}}{self.COUNT}{{play a}}{{return card=a}}{self.COUNT} {{drawn("a")}}'
        )
        assert Visitor(story).words == "A 0 A 1 true"

    @pytest.mark.parametrize(
        ("policy", "words"), [("exhausted", "A no A"), ("consumed", "A no no")]
    )
    def test_what_is_set_aside_or_gone_cannot_be_forced(self, policy, words):
        force = "{play card=a begin}{empty begin}no {end empty}{end play}"
        assert (
            Visitor(deck(f"play={policy}", a="") + force * 2 + "{return deck=d}" + force).words
            == words
        )

    def test_a_card_in_play_is_neither_dealt_nor_forced(self):
        assert (
            Visitor("""
            {define deck d repeatable, face=down}
            {define card a deck=d begin}
              A{play a}{play deck=d}{draw card=a} {story.deck.d.remaining}/{story.deck.d.size}
            {end card}
            {play a}{story.deck.d.remaining}
        """).words
            == "A 0/1 1"
        )

    def test_the_bag_is_in_the_order_drawn_and_return_empties_it(self):
        story = (
            deck("play=consumed", a="", b="") + "{on lose deck=d begin}lost {event.card_id}{end on}"
        )
        visitor = Visitor(
            story + "{draw card=b}{draw card=a}{draw card=b}\n+ [On]\n{return card=b}{play a}"
        )
        assert (visitor.bag, visitor.decks["d"].remaining) == (("b", "a"), 0)
        assert (visitor.choose(0).words, visitor.bag) == ("lost b A", ())
        assert visitor.decks["d"].remaining == 1

    def test_empty_deals_count_towards_a_cooldown(self):
        story = deck("repeatable, face=down", a="cooldown=2")
        deal = "{play deck=d begin}{empty begin}- {end empty}{end play}"
        assert Visitor(story + deal * 5).words == "A - - A -"
        assert Visitor(story + f'{{play a}}<{{eligible("d")}}> {self.COUNT}').words == "A <> 1"

    def test_a_picked_card_that_never_got_its_turn_is_not_consumed(self):
        story = deck("play=consumed", b="") + "{define card a deck=d begin}[[ b.rea ]]{end card}"
        parts = {"a.rea": story + "{play deck=d, pick=2}", "b.rea": "{give a}{play a}{play b}"}
        assert Visitor(parts).pick("a", "b").words == "B"

    @pytest.mark.parametrize(
        "when", ["context.speed ? false : true", "!(1 in [context.speed])", "!fast()"]
    )
    def test_no_condition_rests_on_a_silent_sensor(self, when):
        story = "{function fast() begin}{if context.speed begin}{return true}{end if}{end function}"
        assert Visitor(story + deck(a=f"when {when}", b="") + "{play deck=d}").dealt == ["b"]

    def test_a_card_can_refuse_its_decks_repeatable(self):
        visitor = Visitor(deck("repeatable", a="repeatable=false", b="") + dealing_for_ever())
        assert visitor.pick("a").choose(0).pick("b").choose(0).dealt == ["b"]

    def test_a_lone_reader_has_every_role_until_one_is_drawn(self):
        tests = '{context.group.role = "cook"} {context.group.role = "mate"} '
        story = "{define role cook}{define role mate}" + deck("scope=group", a="role=mate")
        assert Visitor(story + tests + "{draw card=a}" + tests).words == "true true false true"

    def test_a_loop_inside_a_card_uses_up_its_choices_until_it_is_played_again(self):
        visitor = Visitor("""
            {define card talk begin}
              [#ask]
              * [Who?] -> ask
              * [Bye]
            {end card}
            {play talk}{play talk}
        """)
        assert visitor.choose("Who?").choices == ("Bye",)
        assert visitor.choose("Bye").choices == ("Who?", "Bye")

    def test_files_join_the_deck_of_their_folder(self):
        visitor = Visitor(
            {
                "story/a.rea": """
                    {function f() begin}F{end function}{play deck=finds}
                    + [On]
                    [#far]
                    Far.
                """,
                "deck/finds/comb.rea": """
                    {define item tooth}
                    {define card comb begin}{f()} -> far {end card}
                """,
                "deck/finds/ring.rea": "{define item ring}",
                "deck/finds/coin.rea": "{define deck purse}{define card coin deck=purse}",
            }
        )
        assert (visitor.dealt, visitor.codes) == (["comb", "ring"], [])
        assert (visitor.pick("comb").words, visitor.choices) == ("F Far.", ("On",))


class TestThings:
    def test_items_stack_and_stay_when_they_are_used(self):
        visitor = Visitor("""
            {define item arrow name="Arrow"}
            {on use item="arrow" begin}Twang.{end on}
            {on lose set="item" when event.item = "arrow" begin}Fewer.{end on}
            {give arrow count=3}{give rock 12}{give pebble}
            + [Drop two] {take arrow count=2}{"arrow" in story.reader.inventory}
            -
            + [Drop more] {take arrow count=2}{take arrow}{held("arrow")}
        """)
        assert (visitor.bag, visitor.look("arrow").held) == (("arrow", "pebble"), 3)
        assert (visitor.play("arrow").words, visitor.look("arrow").held) == ("Twang.", 3)
        assert not visitor.look("pebble").playable
        assert visitor.choose(0).words == "Fewer. true"
        assert visitor.choose(0).words == "Fewer. false"
        assert visitor.send(PlayFromBag("arrow")) == "refused"

    def test_a_silent_handler_breaks_no_line(self):
        story = (
            "{on acquire item=k begin}\n\n{set story.n = 1}\n{end on}You take{give k}n {story.n}."
        )
        assert Visitor(story).text == ["You taken 1."]

    def test_an_older_hook_on_a_card_replaces_its_sets(self):
        assert (
            Visitor("""
            {define cardset herb begin}
              name: Herbs
              {on_use begin}Bitter.{end on_use}
              {on_acquire begin}Picked.{end on_acquire}
            {end define}
            {define herb rue begin}
              strength: +2
            {end define}
            {define herb mint begin}
              {on_use begin}Cool.{end on_use}
              name: Wild mint
            {end herb}
            {play rue}{give mint}{play mint}{story.card.rue.strength + 1} [$mint]
        """).words
            == "Bitter. Picked. Cool. 3 Wild mint"
        )

    def test_coins_make_change_and_refuse_a_debt(self):
        visitor = Visitor("""
            {coins gold="Crown" silver_per_gold=5 bronze_per_silver=4}
            {earn gold 2}{earn silver=1, bronze=1}{spend bronze 6}{spend gold=9}
            {story.reader.coins} {story.reader.coinNames.gold}
        """)
        assert visitor.words == "1, 4, 3, 39 Crown"
        assert [(coins.name, coins.count) for coins in visitor.wallet] == [
            ("Crown", 1),
            ("silver", 4),
            ("bronze", 3),
        ]


class TestLooking:
    STORY = """
        {define deck d back="back.png"}
        {define card map deck=d, name="Map {story.n}", description="Torn." begin}
          {face at="-5%", x=12.5 begin}{~a|b} {random(1, 9)}{end face}
          {layer image="ink.png", size="30%" when story.n = 2}
          {detail begin}
            One.

            [Two > #legend]
          {end detail}
        {end card}
        {set story.n = 1}
        + [On] {set story.n = 2}{random(1, 1000000)}
        -
        + [Stop]
        [#legend]
        Here be eels.
    """

    def test_a_card_is_live_and_looking_changes_nothing(self):
        visitor = Visitor(self.STORY)
        card = visitor.look("map")
        assert (card.name, card.back, card.layers, card.playable) == (
            "Map 1",
            "back.png",
            (),
            False,
        )
        assert card.faces == (FaceView(card.faces[0].blocks, 0, 12.5),)
        assert (visitor.look("map"), visitor.step) == (card, 0)
        assert visitor.choose(0).words == Visitor(self.STORY).choose(0).words
        assert visitor.look("map").layers == (LayerView("ink.png", width=30),)

    def test_a_link_on_its_back_is_a_side_path(self):
        visitor = Visitor(self.STORY)
        assert paragraphs(visitor.look("map").detail) == ["One.", "Two"]
        assert (visitor.follow("Two", on="map").words, visitor.choices) == (
            "Here be eels.",
            ("On",),
        )
