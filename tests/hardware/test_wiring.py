"""The manual's wiring plan, against the Pi's header."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
# Pins 1 to 40, as the Pi's `pinout` command prints them. A number is a GPIO.
HEADER = """
3.3V 5V 2 5V 3 Ground 4 14 Ground 15 17 18 27 Ground 22 23 3.3V 24 10 Ground
9 25 11 8 Ground 7 0 1 5 Ground 6 12 13 Ground 19 16 26 20 Ground 21
""".split()


def test_each_pin_has_one_use_and_is_what_the_plan_says():
    plan = (DOCS / "hardware.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| (\d+) \| (?:GPIO )?([^|]+) \|$", plan, re.M)
    assert len(rows) == len(dict(rows))
    assert [HEADER[int(pin) - 1] for pin, _ in rows] == [what.replace(" ", "") for _, what in rows]

    example = re.findall(r"^\w+ = (\d+)$", (DOCS / "devices/gpio.md").read_text("utf-8"), re.M)
    assert example
    assert set(example) <= {what for _, what in rows}
