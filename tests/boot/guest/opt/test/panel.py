#!/usr/bin/python3
"""A multi-touch panel, with the axes that the kernel's goodix driver has.

It reads lines such as `touch 0 400 240; wait 0.1; lift 0`, and answers each when it is done.
QEMU's own tablet would not do: that is a mouse, and works where a panel does not.
"""

import itertools
import sys
import time

from evdev import AbsInfo, UInput
from evdev import ecodes as e

width, height = map(int, sys.argv[1:])
LARGEST = {
    e.ABS_X: width - 1,
    e.ABS_Y: height - 1,
    e.ABS_MT_SLOT: 9,
    e.ABS_MT_POSITION_X: width - 1,
    e.ABS_MT_POSITION_Y: height - 1,
    e.ABS_MT_TRACKING_ID: 65535,
}
axes = [(axis, AbsInfo(0, 0, most, 0, 0, 0)) for axis, most in LARGEST.items()]
panel = UInput(
    {e.EV_KEY: [e.BTN_TOUCH], e.EV_ABS: axes}, "Touch panel", input_props=[e.INPUT_PROP_DIRECT]
)
fingers = {}
tracking_ids = itertools.count(1)


def touch(slot, x, y):
    panel.write(e.EV_ABS, e.ABS_MT_SLOT, int(slot))
    if slot not in fingers:
        panel.write(e.EV_ABS, e.ABS_MT_TRACKING_ID, next(tracking_ids))
    fingers[slot] = int(x), int(y)
    panel.write(e.EV_ABS, e.ABS_MT_POSITION_X, int(x))
    panel.write(e.EV_ABS, e.ABS_MT_POSITION_Y, int(y))
    report()


def lift(slot):
    panel.write(e.EV_ABS, e.ABS_MT_SLOT, int(slot))
    panel.write(e.EV_ABS, e.ABS_MT_TRACKING_ID, -1)
    del fingers[slot]
    report()


def report():
    """As the kernel does, it also gives the oldest finger as a single touch."""
    panel.write(e.EV_KEY, e.BTN_TOUCH, bool(fingers))
    if fingers:
        x, y = next(iter(fingers.values()))
        panel.write(e.EV_ABS, e.ABS_X, x)
        panel.write(e.EV_ABS, e.ABS_Y, y)
    panel.syn()


ACTIONS = {"touch": touch, "lift": lift, "wait": time.sleep}

for line in sys.stdin:
    for name, *numbers in map(str.split, line.split(";")):
        ACTIONS[name](*map(float, numbers))
    print("done", flush=True)
