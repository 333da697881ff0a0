import subprocess
import sys

from tests.rigs.screen import gauges
from tests.rigs.screen.window import ROOT


def test_a_few_random_visits_meet_no_fault():
    command = [sys.executable, "-m", "tests.soak.visits", "4", "--seed", "1"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "4 visits, 0 faults" in done.stdout


def test_a_leak_is_told_from_a_cache_that_fills_and_from_a_passing_peak():
    readings = [
        dict.fromkeys(gauges.SLACK, 0)
        | {"other open files": n // 4, "textures": min(100 * n, 1200), "threads": 9 * (n == 38)}
        for n in range(40)
    ]
    assert gauges.growing(readings) == ["other open files"]
    assert gauges.table(readings).count("GROWS") == 1
