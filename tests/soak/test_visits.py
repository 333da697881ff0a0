import subprocess
import sys
from collections import Counter
from functools import lru_cache

from tests.rigs.screen.window import ROOT
from tests.soak import gauges


def test_a_few_random_visits_meet_no_fault():
    command = [sys.executable, "-m", "tests.soak.visits", "2"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 visits, 0 faults" in done.stdout


def test_a_leak_is_told_from_what_fills_or_peaks_or_rises_once():
    def at(n):
        level = dict.fromkeys(gauges.SLACK, 0) | {"textures": min(100 * n, 1200)}
        return level | {"children": n // 4, "threads": 9 * (n == 38), "objects": 9000 * (n > 24)}

    measures = [gauges.Measure(at(n), Counter(Popen=n)) for n in range(40)]
    assert gauges.growing(measures) == ["children"]
    assert gauges.table(measures).count("GROWS") == 1
    assert gauges.table(measures).endswith("added: 10 Popen")


def test_only_a_cache_of_fixed_size_is_taken_for_one():
    bounded, endless = lru_cache(9)(len), lru_cache(None)(len)
    found = gauges.bounded_caches()
    assert (bounded in found, endless in found) == (True, False)
