import math
import random

import pytest

from hardware.gps import Fix, FixFilter
from tests.rigs.devices.gps import MILL, north_of


def fix(at, metres=0, acc=5, east=0, origin=MILL):
    return Fix(at, *north_of(origin, metres, east), acc)


def verdicts(fixes):
    """A `+` for each fix that passes."""
    admit = FixFilter().admit
    return "".join("+" if admit(each) else "-" for each in fixes)


def each_second(*metres, start=0, acc=5):
    return [fix(start + second, north, acc) for second, north in enumerate(metres)]


@pytest.mark.parametrize("wild", [30, 80, 500, 3_000_000])
def test_one_wild_fix_gets_nowhere(wild):
    assert verdicts(each_second(0, 1, wild, 3, 4)) == "-+-++"
    assert verdicts(each_second(wild, 0, 1)) == "--+"
    assert verdicts(each_second(0, 1) + each_second(wild, 2, 3, start=60)) == "-+--+"


def test_wild_fixes_do_not_vouch_for_each_other_across_a_good_one():
    assert verdicts(each_second(0, 0, 300, 0, 300, 0)) == "-+-+-+"


def test_vague_fixes_do_not_vouch_for_a_wild_one_that_claims_to_be_exact():
    assert verdicts([*each_second(0, 0, acc=140), fix(2, 100, acc=3)]) == "-+-"


def test_a_jump_is_believed_at_its_second_fix():
    assert verdicts(each_second(0, 1, 900, 901, 902)) == "-+-++"
    assert verdicts(each_second(0, 1) + each_second(9000, 9001, start=600)) == "-+-+"


def test_a_vehicle_is_believed_at_its_third_fix():
    assert verdicts(each_second(*range(0, 150, 30))) == "--+++"
    assert verdicts(each_second(0, 30, 60, 900, 120, 150, 180, 210)) == "--+---++"


@pytest.mark.parametrize("acc", [20, 60, 140])
def test_real_errors_stay_usable(acc):
    scatter = random.Random(acc)
    fixes = [
        fix(at, 1.4 * at + scatter.gauss(0, acc / 3), acc, scatter.gauss(0, acc / 3))
        for at in range(300)
    ]
    assert verdicts(fixes).count("+") > 270


def test_a_sparse_track_is_not_all_gaps():
    assert verdicts(fix(at, 1.4 * at, acc=None) for at in range(0, 150, 30)) == "--+++"


def test_an_epoch_counts_once_and_a_fast_receiver_is_thinned():
    assert verdicts([fix(0, 500), fix(0, 500), fix(1), fix(2), fix(2)]) == "---+-"
    assert verdicts(fix(at / 2) for at in range(6)) == "--+-+-"


def test_time_that_jumps_back_is_a_gap():
    assert verdicts(each_second(0, 0, start=1000) + each_second(0, 0)) == "-+-+"


def test_the_date_line_is_no_jump():
    assert verdicts(fix(at, east=3 * at - 4, origin=(-16.8, 180)) for at in range(4)) == "-+++"


@pytest.mark.parametrize(
    "place", [(0, 0, 5), (91, 0, 5), (0, 181, 5), (math.nan, 1, 5), (*MILL, 400), (*MILL, math.inf)]
)
def test_what_is_no_position_never_passes(place):
    assert verdicts(Fix(at, *place) for at in range(3)) == "---"


def test_a_fix_without_its_error_keeps_the_last_one():
    admit = FixFilter().admit
    admit(Fix(0, *MILL, acc=48))
    believed = admit(Fix(1, *MILL, alt=math.nan, speed=0))
    assert believed.values == {"lat": MILL[0], "lng": MILL[1], "acc": 48, "speed": 0}
    assert "41" not in repr(believed)
