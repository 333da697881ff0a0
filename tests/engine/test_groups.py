import random

import pytest

from kiosk.engine import Reading, commands
from kiosk.engine.commands import Choose, GoAlone, Pick
from kiosk.engine.group import rules
from kiosk.engine.group.model import Seat
from kiosk.engine.saves.groups import dump_group, load_group
from kiosk.engine.view import TOO_LATE
from tests.rigs.group_readers import Company, Reader, through_json
from tests.rigs.visitor import NOON, Visitor


def deck(attributes="", cards=("king", "queen", "fool")):
    lines = [f'{{define deck d scope="group", {attributes}}}'.replace(", }", "}")]
    lines += [
        f'{{define card {id} deck="d", role="{id}" begin}}\nI am {id}.\n{{end card}}'
        for id in cards
    ]
    return "\n".join(lines) + "\n"


def menu(**options):
    return "[#top]\n" + "".join(f"+ [{key}]\n  {body}\n  -> top\n" for key, body in options.items())


DRAW = '{draw deck="d" begin}\n{empty begin}\nNone left.\n{end empty}\n{end draw}\n'


# Decks


def test_the_later_of_two_picks_gets_a_fresh_hand_and_a_kind_word_however_often():
    a, b, c, d = Company(deck() + DRAW + "You are {context.group.role}.").join(*"abcd")
    for reader in (a, b, c, d):
        reader.begin(Pick(("king",)))
    assert (a.waiting, a.group.waiting_for, a.bag, a.hand) == ("world", "server", (), None)
    assert (a.settle().bag, a.text) == (("king",), ["You are king."])
    assert (b.settle().text, b.hand.cards, b.bag) == ([TOO_LATE], ("queen", "fool"), ())
    assert b.group.too_late
    c.settle().pick("queen")
    assert (b.pick("queen").text, b.hand.cards) == ([TOO_LATE], ("fool",))
    assert b.pick("fool").decks["d"].remaining == 0
    assert d.settle().text == [TOO_LATE, "None left.\nYou are ."]


def test_a_waiting_hand_loses_what_others_take_and_a_late_pick_is_still_answered_kindly():
    a, b = Company(deck() + DRAW).join("a", "b")
    a.pick("king")
    assert (b.wait().hand.cards, b.text) == (("queen", "fool"), [])
    assert b.pick("king").text == [TOO_LATE]
    assert b.begin(Pick(("nobody",))).result == "refused"


def test_face_down_draws_lose_silently_until_the_deck_is_empty():
    readers = Company(deck('face="down"') + "Hello.\n" + DRAW).join(*"abcd")
    assert sorted(card for each in readers for card in each.bag) == ["fool", "king", "queen"]
    assert [each.text for each in readers] == [["Hello."]] * 3 + [["Hello.\nNone left."]]


def test_no_card_is_held_twice_or_lost_whatever_the_order_of_events():
    cards = [f"c{n}" for n in range(12)]
    story = deck('face="down"', cards) + menu(
        Draw='{draw deck="d", count=2}', Give="{give c1}", Return='{return deck="d"}'
    )
    company, chance = Company(story), random.Random(9)
    readers = company.join(*"abcd")
    for _ in range(150):
        reader = chance.choice(readers)
        match chance.randrange(8):
            case 0 | 1 | 2:
                reader.begin(Choose(chance.choice((0, 0, 0, 1, 2))))
            case 3 | 4 if reader.group.request:
                company.answer(reader.group.request)
            case 5:
                reader.reopen()
            case _:
                reader.sync()
        held = [card for each in readers for card in each.bag]
        assert len(held) == len(set(held))
    held = [card for reader in readers for card in reader.sync().settle().bag]
    assert {each.wait().decks["d"].remaining for each in readers} == {12 - len(held)}


@pytest.mark.parametrize(
    ("policy", "forced", "returned"),
    [("reusable", True, 3), ("exhausted", False, 3), ("consumed", False, 2)],
)
def test_a_played_card_goes_where_its_policy_says_for_everyone(policy, forced, returned):
    story = deck(f'play="{policy}"') + menu(
        Play="{play king}", Return='{return card="king"}', Ask='{length(eligible("d"))}'
    )
    a, b = Company(story).join("a", "b")
    assert a.choose("Play").text == ["I am king."]
    assert (b.choose("Ask").text, b.decks["d"].remaining) == (["2"], 2)
    assert b.choose("Play").text == ["I am king."] * forced
    b.choose("Return")
    assert a.wait().decks["d"].remaining == returned


def test_nothing_reaches_a_card_that_another_reader_holds():
    moves = {"Give": "{give king}", "Take": "{take king}", "Play": "{play king}"}
    a, b = Company(deck() + menu(**moves, Return='{return deck="d"}')).join("a", "b")
    a.choose("Give")
    for move in (*moves, "Return"):
        assert (b.choose(move).text, b.bag, b.decks["d"].remaining) == ([], (), 2)
    assert a.wait().bag == ("king",)
    a.choose("Take")
    assert b.choose("Give").bag == ("king",)


def test_a_reign_deals_from_the_groups_deck():
    cards = "".join(
        f'{{define card c{n} deck="d" begin}}\n* [c{n}]\n{{end card}}\n' for n in (1, 2)
    )
    readers = Company('{define deck d scope="group"}\n' + cards + '{reign deck="d"}').join(*"abc")
    assert sorted(each.choices for each in readers) == [(), ("c1",), ("c2",)]


def test_a_cooldown_counts_the_deals_of_the_whole_group():
    story = deck("repeatable=true, deal=1", ["king"]).replace('role="king"', "cooldown=1")
    a, b = Company(story + menu(Play='{play deck="d", face="down"}')).join("a", "b")
    assert [each.choose(0).text for each in (a, b, b)] == [["I am king."], [], ["I am king."]]


@pytest.mark.parametrize(
    ("reclaim", "silence", "kept"), [("2", 1.9, True), ("2", 2.1, False), ("never", 999, True)]
)
def test_a_lost_holders_card_and_role_go_back_after_its_time(reclaim, silence, kept):
    company = Company(deck(f"reclaim={reclaim}") + DRAW + menu(Ask="As {context.group.role}."))
    a, b = company.join("a", "b")
    a.pick("king")
    company.fall_silent(a=silence)
    assert b.wait().decks["d"].remaining == 3 - kept
    assert (a.choose("Ask").text, a.bag) == ((["As king."], ("king",)) if kept else (["As ."], ()))
    assert [each.id for each in b.wait().group.readers] == ["a", "b"]
    assert company.join("a")[0].bag == ("king",) * kept


def test_a_card_reclaimed_in_the_middle_of_its_play_stays_with_its_new_holder():
    story = (
        '{define deck d scope="group", play="consumed"}\n'
        '{define card king deck="d" begin}\n* [Reign]\n{end card}\n'
    )
    company = Company(story + menu(Play="{play king}", Draw="{draw king}"))
    a, b = company.join("a", "b")
    a.choose("Play")
    company.fall_silent(a=31)
    b.choose("Draw")
    a.choose("Reign")
    assert b.wait().bag == ("king",)


def test_going_on_alone_and_joining_up_again():
    count = "{set shared.n = shared.n + 1}"
    story = deck() + menu(King="{draw king}" + count, Fool="{draw fool}", Ask="{shared.n}")
    a, b = Company(story).join("a", "b")
    assert a.begin(Choose("King")).group.waiting_for == "server"
    assert a.begin(Choose("Fool")).result == "busy"
    assert a.begin(commands.Advance(1)).result == "ok"
    assert a.begin(GoAlone()).group.apart
    assert (a.begin(Choose("Fool")).bag, a.waiting) == ((), "choice")
    b.choose("King")
    assert (a.sync().settle().choose("Ask").text, a.group.apart) == (["2"], False)
    assert a.choose("Fool").bag == ("fool",)
    assert (b.wait().bag, b.decks["d"].remaining) == (("king",), 1)


def test_a_pick_that_goes_on_alone_finds_no_card_and_blames_nobody():
    (a,) = Company(deck() + DRAW + "* [On]").join("a")
    assert (a.begin(Pick(("king",))).begin(GoAlone()).text, a.bag) == (["None left."], ())
    assert a.begin(commands.LeaveGroup()).decks["d"].remaining == 3


def test_a_draw_whose_answer_was_lost_counts_once_for_a_reader_who_went_on_alone():
    count = "{set shared.n = shared.n + 1}"
    company = Company(deck() + menu(King="{draw king}" + count, Add=count))
    (a,) = company.join("a")
    company.answer(a.begin(Choose("King")).group.request)
    a.begin(GoAlone()).begin(Choose("Add"))
    assert (a.sync().settle().bag, company.group.shared) == (("king",), {"shared.n": 2})


def test_a_reader_who_stops_waiting_for_the_others_still_draws_from_the_group():
    wait = "{wait readers=all begin}\n  {end wait}\n  {draw king}"
    a, b = Company(deck() + menu(Wait=wait, King="{draw king}")).join("a", "b")
    a.choose("Wait")
    b.choose("King")
    assert a.begin(GoAlone()).bag == a.settle().bag == ()


def test_a_save_from_a_group_reads_on_alone_where_there_is_none():
    company = Company(deck() + "{draw king}\n" + gathering("all"))
    a, _ = company.join("a", "b")
    carried = Reading.restore(company.program, through_json(a.choose("Go").reading.save()))
    view = carried.apply(commands.LeaveGroup())
    assert (view.group, view.bag, view.choices) == (None, ("king",), ("Go", "Stay"))
    assert carried.apply(Choose("Go")).waiting == "choice"


def test_a_request_that_is_answered_twice_is_done_once():
    company = Company("{set shared.n = 0}\n" + menu(Add="{set shared.n = shared.n + 1}"))
    (a,) = company.join("a")
    request = a.begin(Choose(0)).group.request
    company.answer(request)
    company.answer(request)
    a.reopen().settle()
    assert company.group.shared == {"shared.n": 1}


def test_a_save_taken_while_the_opening_waits_opens_with_or_without_the_group():
    company = Company(deck('face="down"') + "Hello.\n" + DRAW)
    reader = Reader(company, "a")
    assert (reader.text, reader.waiting) == ([], "world")
    alone = Reading.restore(company.program, through_json(reader.reading.save()))
    view = alone.apply(commands.LeaveGroup())
    assert (len(view.bag), view.waiting, view.group) == (1, "end", None)
    assert reader.reopen().settle().text == ["Hello."]


def test_a_reader_may_join_late_and_leave_for_good():
    company = Company(deck() + "{draw king}{draw fool}\n{wait readers=3 begin}\n{end wait}\nOn.")
    late = Reading.start(company.program, 1, NOON)
    (a,) = company.join("a")
    view = late.apply(commands.Join(Seat("b", company.group, "Bee")))
    assert (view.bag, [each.name for each in view.group.readers]) == ((), ["a", "Bee"])
    assert (a.begin(commands.LeaveGroup()).text, a.group) == (["On."], None)
    assert a.begin(GoAlone()).result == "refused"


def test_undo_and_checkpoints_leave_the_group_as_it_is():
    story = deck() + '{checkpoint name="c"}\n'
    story += menu(Draw="{draw king}", Look="Nothing.", Back='{restore name="c"}')
    a, b = Company(story).join("a", "b")
    b.choose("Look")
    assert not a.choose("Look").choose("Draw").can_undo
    assert b.do(commands.Undo()).decks["d"].remaining == 2
    assert (b.choose("Back").choose("Draw").bag, a.choose("Back").bag) == ((), ("king",))


def test_previews_and_conditions_ask_the_group_nothing():
    story = (
        deck() + "{define meter m}\n{function f begin}{set shared.x = 1}{return true}{end function}"
    )
    story += '\n{define card spy deck="d" when f() begin}\n{end card}\n{length(eligible("d"))}\n'
    company = Company(story + menu(Go="{draw king}{set story.meter.m = 0}{set shared.y = 1}"))
    (a,) = company.join("a")
    assert (a.text, a.previews) == (["4"], ({"m": "large"},))
    assert (company.group.cards, company.group.shared) == ({}, {})


def test_a_preview_follows_what_other_readers_do():
    choices = menu(Go="{set story.meter.m = shared.m}", Raise="{set shared.m = 90}")
    a, b = Company("{define meter m}{set shared.m = 51}\n" + choices).join("a", "b")
    assert a.previews[0] == {"m": "small"}
    b.choose("Raise")
    assert a.sync().previews[0] == {"m": "large"}


# Shared variables


@pytest.mark.parametrize(
    ("start", "update", "outcome"),
    [
        ("0", "shared.v + 10", "30"),
        ("undefined", "shared.v + 1", "3"),
        ("1", "0.1 + shared.v", "1.3"),
        ("10", "shared.v - 1 - 2", "1"),
        ("1", "shared.v * 2 + 1", "15"),
        ("[]", "append(shared.v, context.reader.name)", "a, b, c"),
        ('""', "shared.v + context.reader.name", "abc"),
        ("0", "context.reader.name", "c"),
    ],
)
def test_updates_made_at_the_same_moment_all_count(start, update, outcome):
    story = f"{{set shared.v = {start}}}\n" + menu(
        Go=f"{{set shared.v = {update}}}", Ask="{shared.v}"
    )
    readers = Company(story).join(*"abc")
    for reader in readers:
        reader.begin(Choose("Go"))
    for reader in readers:
        reader.settle()
    assert readers[0].choose("Ask").text == [outcome]


def test_a_latecomers_opening_does_not_start_the_group_again():
    opening = """{set shared.n = 5}{set shared.n = 0}{set shared.names = []}
{set shared.last = context.reader.name}{append(shared.names, shared.last)}
{shared.n} {shared.last} {shared.names}
"""
    company = Company(
        opening + menu(Add="{set shared.n = shared.n + 1}", Zero="{set shared.n = 0}")
    )
    (a,) = company.join("a")
    assert a.text == ["0 a a"]
    a.choose("Add")
    (b,) = company.join("b")
    assert b.text == ["1 b a, b"]
    assert company.join("a")[0].text == ["1 a a, b, a"]
    assert b.choose("Zero").company.group.shared["shared.n"] == 0


def test_readers_who_open_at_once_may_set_add_and_draw():
    story = "{set shared.n = 0}{set shared.n = shared.n + 1}{shared.n}\n" + DRAW
    readers = Company(deck('face="down"') + story).join(*"abc")
    assert [(each.text, len(each.bag)) for each in readers] == [([n], 1) for n in "123"]


def test_an_addition_does_not_wait_for_the_server():
    (a,) = Company(menu(Add="{set shared.n = shared.n + 1}{shared.n}")).join("a")
    assert [a.begin(Choose(0)).text for _ in range(2)] == [["1"], ["2"]]
    assert a.settle().company.group.shared == {"shared.n": 2}


def test_a_wait_sees_what_another_reader_sets():
    story = "* [Wait]\n  {wait when shared.lit begin}\n  {end wait}\n  Light!\n* [Light]\n"
    a, b = Company(story + "  {set shared.lit = true}").join("a", "b")
    assert a.choose("Wait").waiting == "world"
    b.choose("Light")
    assert a.wait().text == ["Light!"]


# Roles

ROLES = '{define role captain name="The Captain", max=1}\n{define role crew}\n'


def test_with_no_role_cards_readers_fill_the_defined_roles():
    facts = '{context.group.role} {context.group.size} {readers_in_role("captain")}'
    company = Company(ROLES + menu(Ask=facts + " {context.group.readers.0.name} {reader_count()}"))
    a, b, c = company.join(*"abc")
    assert [each.choose(0).text for each in (a, b)] == [["captain 3 1 a 3"], ["crew 3 1 a 3"]]
    assert [each.role for each in c.group.readers] == ["The Captain", "crew", "crew"]
    company.fall_silent(a=31)
    assert c.choose(0).text == ["crew 2 0 b 2"]


# Waits


def gathering(readers):
    return menu(Go=f"{{wait readers={readers} begin}}\n  Waiting.\n  {{end wait}}\n  On.", Stay="")


def test_a_wait_for_all_holds_until_the_last_comes_each_time_round():
    a, b = Company(gathering("all")).join("a", "b")
    for _ in range(2):
        assert (a.choose("Go").text, a.waiting, a.awaiting) == (["Waiting."], "world", None)
        assert (a.group.waiting_for, a.group.arrived, a.group.needed) == ("readers", 1, 2)
        assert [each.is_awaited for each in a.group.readers] == [False, True]
        assert b.choose("Go").text == a.wait().text == ["On."]


@pytest.mark.parametrize("readers", ["all", "3"])
def test_a_lost_reader_never_blocks_the_rest(readers):
    company = Company(gathering(readers))
    a, b, c = company.join(*"abc")
    a.choose("Go")
    company.fall_silent(c=29)
    assert b.choose("Go").waiting == "world"
    company.fall_silent(c=31)
    assert a.wait().text == b.wait().text == c.choose("Go").text == ["On."]


def test_a_wait_for_a_number_waits_for_readers_who_have_not_joined_yet():
    company = Company(gathering(2))
    (a,) = company.join("a")
    assert a.choose("Go").waiting == "world"
    b, _ = company.join("b", "c")
    assert b.choose("Go").text == a.wait().text == ["On."]


def test_nobody_waits_for_a_reader_who_has_finished_or_waits_elsewhere():
    wait = "\n  {wait readers=all begin}\n  {end wait}\n  On.\n"
    a, b, c = Company(f"* [Left]{wait}* [Right]{wait}* [Home]").join(*"abc")
    a.choose("Left")
    assert b.choose("Right").waiting == "world"
    c.choose("Home")
    assert a.wait().text == b.wait().text == ["On."]


def test_going_on_alone_ends_a_wait():
    a, _ = Company(gathering("all")).join("a", "b")
    assert a.choose("Go").begin(GoAlone()).text == ["On."]


# Votes and races

VOTE = """
{vote timeout=60 begin}
  Which way?
  * [North]
    Cold.
  * [South]
    Warm.
{end vote}

Chose {vote.result}, tied {vote.tied}.
"""


def test_everyone_follows_the_majority():
    a, b, c = Company(VOTE).join(*"abc")
    assert a.wait(10).group.voting
    assert a.countdown.left == 50
    assert (a.choose("North").text, a.waiting, a.group.waiting_for) == ([], "world", "votes")
    assert [block.text for block in a.page] == ["Which way?"]
    b.choose("South")
    assert c.choose("South").text == a.wait().text == ["Warm.", "Chose South, tied false."]


def test_with_the_server_gone_a_reader_may_follow_their_own_vote():
    a, _ = Company(VOTE).join("a", "b")
    assert a.begin(Choose("North")).begin(GoAlone()).text[0] == "Cold."


def test_a_tie_is_decided_by_lot_and_alike_for_all():
    a, b = Company(VOTE).join("a", "b")
    a.begin(Choose("North"))
    b.begin(Choose("South"))
    a.settle()
    b.company.answer(b.group.request)
    assert b.sync().group.decided in ("North", "South")
    assert a.wait().text == b.text
    assert a.text[-1].endswith("tied true.")


def test_when_time_is_up_the_votes_so_far_decide():
    a, b = Company(VOTE).join("a", "b")
    assert a.choose("North").wait(59).waiting == "world"
    assert a.wait(1).text == b.wait().text == ["Cold.", "Chose North, tied false."]
    a, b = Company(VOTE).join("a", "b")
    assert a.wait(100).text == b.wait().text == ["Chose , tied false."]


def test_a_lost_readers_vote_stands_and_a_lone_vote_wins_at_once():
    company = Company(VOTE)
    a, b, c, _ = company.join(*"abcd")
    a.choose("North")
    b.choose("North")
    company.fall_silent(a=31, b=31, d=31)
    assert c.choose("South").text[0] == "Cold."
    assert Company(VOTE).join("a")[0].choose("South").text[0] == "Warm."


def test_the_first_to_choose_wins_a_race():
    story = "{race begin}\n* [Grab]\n  Mine.\n{else}\nGone.\n{end race}\n\n{race.winner} won."
    a, b = Company(story).join("a", "b")
    a.begin(Choose(0))
    assert b.choose(0).text == ["Mine.", "b won."]
    assert a.settle().text == ["Gone.", "b won."]
    assert Visitor(story).choose(0).text == ["Mine.", "you won."]


# Messages


def test_messages_reach_those_they_are_for_once():
    story = ROLES + menu(
        Whisper='{whisper to="captain" begin}Psst, from {context.reader.name}.{end whisper}',
        Shout="{broadcast begin}A storm!{end broadcast}",
    )
    captain, b, c = Company(story).join(*"abc")
    assert b.choose("Whisper").text == c.wait().text == []
    assert captain.wait().text == ["Psst, from b."]
    assert [(m.sender, m.is_whisper) for m in captain.group.messages] == [("b", True)]
    for _ in range(2):
        assert c.choose("Shout").text == b.wait().text == captain.wait().text == ["A storm!"]
        assert b.wait().text == c.wait().text == []


def test_words_that_every_reader_passes_are_not_sent_to_them_again():
    readers = Company("{broadcast begin}\nA storm!\n{end broadcast}\n* [On]").join(*"abc")
    assert [each.text for each in readers] == [["A storm!"]] * 3
    assert [each.wait().text for each in readers] == [[]] * 3


# Exclusive actions


def test_only_the_first_reader_has_an_exclusive_action():
    story = '{exclusive action="chest" begin}\nMine.\n{else}\nEmpty.\n{end exclusive}'
    company = Company(story)
    assert [each.text for each in company.join("a", "b")] == [["Mine."], ["Empty."]]
    company.fall_silent(a=31)
    assert company.join("c")[0].text == ["Empty."]


def test_an_action_is_free_again_if_its_holder_is_lost_inside_it():
    company = Company(
        menu(Try="{exclusive begin}\n  Mine.\n  {input name=story.x}\n{end exclusive}")
    )
    a, b = company.join("a", "b")
    assert (a.choose(0).text, b.choose(0).text) == (["Mine."], [])
    company.group = rules.leave(company.group, "a")
    assert b.choose(0).text == ["Mine."]


def test_an_exclusive_block_that_only_updates_gives_each_reader_a_turn():
    story = '{exclusive action="pay" begin}\n{set shared.gold = shared.gold + 5}\n{end exclusive}'
    company = Company("* [Pay]\n" + story)
    for reader in company.join(*"abc"):
        reader.choose(0)
    assert company.group.shared == {"shared.gold": 15}


@pytest.mark.parametrize("damage", [{"format": 2}, {"cards": {"king": ["Bag"]}}, {"members": 3}])
def test_a_damaged_or_newer_group_is_refused(damage):
    with pytest.raises(ValueError, match="group"):
        load_group(dump_group(Company("").group) | damage)
