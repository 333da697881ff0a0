from contextlib import closing
from itertools import islice

from kiosk.workers import on_all_cores


def test_results_come_in_order_with_a_short_last_batch():
    assert list(on_all_cores(str, range(5, 500), 7)) == [str(n) for n in range(5, 500)]


def test_the_first_results_come_however_many_jobs_there_are():
    with closing(on_all_cores(abs, range(10**30), 10)) as results:
        assert list(islice(results, 3)) == [0, 1, 2]
