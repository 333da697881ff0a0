"""The display as a person has it: words are read off it by OCR, and tapped where they stand."""

import csv
import io
import os
import re
import subprocess
from difflib import SequenceMatcher
from functools import partial

from PIL import ImageChops, ImageDraw, ImageFilter, ImageOps

from tests.boot.machine import HEIGHT, WIDTH

ZOOM = 3
PATIENCE = 30
"""In the machine's seconds."""


def letters(text):
    return re.sub(r"[\W_]", "", text.lower())


def read(picture):
    """Each word on a picture, with its middle, in reading order."""
    grey = picture.convert("L")
    # Tesseract wants dark on light, and a screen has both. Ink is what differs from its ground.
    ink = ImageChops.difference(grey, grey.filter(ImageFilter.MedianFilter(15)))
    page = ImageOps.scale(ImageOps.invert(ink.point(lambda level: level * 3 // 2)), ZOOM)
    page.save(file := io.BytesIO(), "PPM")
    table = subprocess.run(
        ["tesseract", "-", "-", "--psm", "11", "-c", "tessedit_do_invert=0", "tsv"],
        input=file.getvalue(),
        capture_output=True,
        check=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    ).stdout.decode()
    words = []
    for row in csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        if letters(row["text"]):
            left, top, width, height = (int(row[key]) for key in ("left", "top", "width", "height"))
            words.append((row["text"], (left + width / 2) / ZOOM, (top + height / 2) / ZOOM))
    return words


def find(phrase, words, *, first=False):
    """The middle of the words that are most like a phrase, if they differ by a misread letter."""
    wanted, most = letters(phrase), len(phrase.split()) + 1
    runs = [words[at : at + n] for at in range(len(words)) for n in range(1, most + 1)]

    def likeness(run):
        return SequenceMatcher(None, wanted, letters("".join(text for text, *_ in run))).ratio()

    # Of equals the last, since a button comes after the words that speak of it.
    best = max(runs if first else reversed(runs), key=likeness, default=[])
    if likeness(best) < 0.88:
        return None
    return best[len(best) // 2][1:]


class Screen:
    def __init__(self, machine):
        self.machine = machine
        self.rotation = 0
        """How far the picture must be turned, anticlockwise, to be read."""
        self._last_read = None, []

    def picture(self):
        return self.machine.picture().rotate(self.rotation, expand=True)

    def still_picture(self):
        """The picture once it has stopped moving, or as it is after a few seconds."""
        picture = self.picture()
        for _ in range(8):
            self.machine.wait(0.3)
            if picture == (picture := self.picture()):
                break
        return picture

    def words(self):
        if (picture := self.still_picture()) != self._last_read[0]:
            with self.machine.paused():
                self._last_read = picture, read(picture)
        return self._last_read[1]

    def shows(self, phrase):
        return find(phrase, self.words())

    def see(self, phrase, seconds=PATIENCE):
        """Waits for a phrase, and says where it is."""
        return self.wait_for(partial(find, phrase), phrase, seconds)

    def wait_for(self, find_in, what, seconds=PATIENCE):
        """Waits until a function finds something in the screen's words, and gives that."""
        end = self.machine.uptime() + seconds
        while not (found := find_in(words := self.words())):
            instead = " ".join(text for text, *_ in words)
            assert self.machine.uptime() < end, f"No “{what}” on the screen, but: {instead}"
        return found

    def touch(self, x, y, finger=0):
        """The panel's action for a place in the upright picture."""
        right, bottom = WIDTH - 1, HEIGHT - 1
        x, y = {0: (x, y), 90: (right - y, x), 180: (right - x, bottom - y), 270: (y, bottom - x)}[
            self.rotation
        ]
        return f"touch {finger} {x} {y}"

    def tap_at(self, x, y, finger=0):
        self.machine.panel(self.touch(x, y, finger), "wait 0.08", f"lift {finger}", "wait 0.3")

    def tap(self, phrase):
        self.tap_at(*self.see(phrase))

    def scroll_to(self, phrase):
        """Drags the page up until a phrase is clear of its foot, and gives the phrase back."""
        width, height = self.picture().size
        for _ in range(12):
            if (place := self.shows(phrase)) and place[1] < height - 15:
                return phrase
            drag = [f"{self.touch(width / 3, y)}; wait 0.1" for y in range(400, 150, -50)]
            self.machine.panel(*drag, "wait 0.3", "lift 0")
        raise AssertionError(f"Never came to “{phrase}”")

    def make_staff_gesture(self):
        width = self.picture().width
        slide = [f"{self.touch(x, 20)}; wait 0.05" for x in range(20, width, 40)]
        self.machine.panel(self.touch(20, 20), "wait 2.5", *slide, "lift 0")

    def pin_keys(self):
        """Where each key of the PIN pad is. OCR skips lone digits, so they are found from OK."""
        x, y = self.see("OK")
        before = self.picture()
        ImageDraw.floodfill(after := before.copy(), (x, y - 20), (255, 0, 255))
        left, top, right, bottom = ImageChops.difference(before, after).getbbox()
        across, down = 1.08 * (right - left), 1.08 * (bottom - top)
        return {
            key: (x - column * across, y - row * down)
            for row, keys in enumerate([("OK", "0"), "987", "654", "321"])
            for column, key in enumerate(keys)
        }

    def enter_pin(self, pin):
        keys = self.pin_keys()
        for key in (*pin, "OK"):
            self.tap_at(*keys[key])
