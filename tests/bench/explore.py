"""How long `wayside explore` takes over The Other Mitten. Run `python -m tests.bench.explore`.

The whole command runs on every core, and then on one. Given the folder of another checkout, it
runs that one's too. CPU time is that of the command with its workers.
"""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
STORY = ROOT / "kiosk/examples/the-other-mitten"


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def explore(checkout, cores):
    """Seconds on the clock and of CPU, and the findings."""
    began, spent = time.perf_counter(), cpu_seconds()
    report = subprocess.check_output(
        [Path(sys.executable).with_name("wayside"), "explore", STORY, "--json"],
        env=os.environ | {"PYTHONPATH": str(checkout)},
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    findings = {"out_of_time": False} | json.loads(report)
    return time.perf_counter() - began, cpu_seconds() - spent, findings


def main(others):
    cores = sorted(os.sched_getaffinity(0))
    runs = {f"{len(cores)} cores": explore(ROOT, cores), "One core": explore(ROOT, cores[:1])}
    runs |= {other: explore(Path(other).resolve(), cores) for other in others}
    first_clock, _, first_findings = next(iter(runs.values()))
    print(f"{'Exploring The Other Mitten':30}{'clock':>9}{'CPU':>9}  ratio  visits  findings")
    for name, (clock, cpu, findings) in runs.items():
        figures = f"{clock:7.1f} s{cpu:7.1f} s{clock / first_clock:7.1f}{findings['visits']:8,}"
        print(f"{name:30}{figures}  {'the same' if findings == first_findings else 'different'}")


if __name__ == "__main__":
    main(sys.argv[1:])
