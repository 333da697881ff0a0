"""Cuts the power at random moments, and looks at what the kiosk has kept.

Most of a job's time goes on things that no cut can harm. So a cut is aimed at one of the job's
writes to the data disk, or comes just as the job says that it is done.
"""

import hashlib
import io
import itertools
import json
import random
import re
import time
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass

from PIL import Image

from kiosk.site.pin import _hashed
from tests.boot.steps import PIN, open_staff_mode, until_ready

AS_WAYSIDE = "runuser -u wayside -- wayside"
UNFLUSHED = "/var/lib/wayside/unflushed"
PICTURES = 6
STORY = """\
{define action turn scan="^turn$"}
{define card bell name="Bell" begin}It rings.{end card}
{set story.page = 100}
[#top]
Edition EDITION is at page {story.page} now.
+ [Turn over]
+ hidden [&turn]
- {set story.page = story.page + 1}
-> top
"""


def files_of(edition):
    """A story in which each file differs from that of any other edition."""
    pictures = [f"assets/{number}.png" for number in range(PICTURES)]
    cards = [f'{{define item i{n} image="{path}"}}\n' for n, path in enumerate(pictures)]
    files = {
        "manifest.json": json.dumps({"id": "pages", "title": f"Edition {edition}"}).encode(),
        "story/pages.rea": "".join([*cards, STORY.replace("EDITION", str(edition))]).encode(),
    }
    for path in pictures:
        noise = random.Random(f"{edition}{path}").randbytes(160 * 160)
        Image.frombytes("L", (160, 160), noise).save(file := io.BytesIO(), "PNG")
        files[path] = file.getvalue()
    return files


def checksums_of(edition):
    return {name: hashlib.sha256(each).hexdigest() for name, each in files_of(edition).items()}


@dataclass
class Promise:
    """What may be found after a cut: the value that was last acknowledged, or one begun since."""

    allowed: list

    def begin(self, value):
        self.allowed.append(value)

    def acknowledge(self):
        del self.allowed[:-1]

    def settle(self, what, is_found):
        """Keeps the one value that was found."""
        found = list(filter(is_found, self.allowed))
        assert found, f"{what} is none of {self.allowed}"
        self.allowed = found

    @property
    def value(self):
        return self.allowed[-1]


class PowerCuts:
    """The trial. Each job takes a `cut`, and does its writing inside that."""

    def __init__(self, machine, screen, seed):
        self.machine, self.screen, self.random = machine, screen, random.Random(seed)
        self.numbers = itertools.count(100)
        self.edition, self.page = Promise([]), Promise([100])
        self.pin, self.codes = Promise([PIN]), Promise([set()])
        self.cuts = self.caches_lost = 0
        self.start_seconds = 0

    def run(self, count):
        # With each, a few more writes than it makes.
        jobs = itertools.cycle(
            [
                (self.install_by_command, 42),
                (self.tap_and_scan, 14),
                (self.install_from_a_stick, 42),
                (self.bind_and_change_the_pin, 20),
            ]
        )
        self.begin_visit()
        while self.cuts < count:
            job, most_writes = next(jobs)
            job(self.cut(job.__name__.replace("_", " "), self.random.randint(1, most_writes)))
            # Straight after another cut, it falls on the recovery from that one.
            if self.start_seconds and self.cuts < count and self.random.random() < 0.6:
                self.cut_a_start(self.random.random())
            self.start()
            self.check()
        self.check_as_the_next_visitor()
        assert self.caches_lost or not count, "An unflushed file has outlived every cut"
        return f"{count} cuts, of which {self.caches_lost} were seen to lose an unflushed file."

    def begin_visit(self):
        self.install_by_command(nullcontext())
        self.machine.unplug("usb-storage")
        self.bind()
        self.finish_visit()
        self.screen.tap("Touch to begin")
        self.turn_page()
        self.turn_page()

    def finish_visit(self):
        if self.screen.shows("Menu"):
            self.screen.tap("Menu")
        self.screen.tap("Finish")
        self.screen.see("Keep reading")
        self.screen.tap("Finish")

    def start(self):
        started = time.monotonic()
        self.machine.switch_on(read_only=False)
        until_ready(self.machine)
        self.start_seconds = time.monotonic() - started

    # The cuts

    @contextmanager
    def cut(self, doing, writes):
        # Left to itself, the kernel would soon write what the kiosk had forgotten to flush.
        self.machine.run(f"sysctl vm.dirty_writeback_centisecs=0; echo words >{UNFLUSHED}")
        moment = f"at write {writes}"
        with self.machine.cutting_power(writes):
            yield
            moment = "as it was done"
        self.tell(f"{doing}, {moment}")

    def cut_a_start(self, share):
        self.machine.start_qemu(read_only=False)
        time.sleep(share * self.start_seconds)
        self.machine.cut_power()
        self.tell(f"start, {share:.0%} of the way")

    def tell(self, words):
        self.cuts += 1
        print(f"\n  Cut {self.cuts}: {words}.", end=" ", flush=True)

    # The jobs

    def plug_in_next_edition(self):
        edition = next(self.numbers)
        self.machine.plug_in_stick({f"pages/{n}": each for n, each in files_of(edition).items()})
        return edition

    def install_by_command(self, cut):
        self.edition.begin(self.plug_in_next_edition())
        with cut:
            self.machine.run(f"{AS_WAYSIDE} install /media/wayside/sda/pages")
            self.edition.acknowledge()

    def install_from_a_stick(self, cut):
        screen, edition = self.screen, self.plug_in_next_edition()
        open_staff_mode(screen, self.pin.value)
        screen.tap(screen.scroll_to("Update the story"))
        screen.tap("Install from a USB stick")
        screen.see("Look again")
        place = screen.see("pages")
        with cut:
            screen.tap_at(*place)
            screen.see("passed the check", seconds=60)
            self.edition.begin(edition)
            screen.tap("Install")
            screen.see("The next visitor gets")
            self.edition.acknowledge()

    def tap_and_scan(self, cut):
        with cut:
            for _ in range(10):
                self.turn_page()

    def turn_page(self):
        """A step is on disk before the next is taken, so a page acknowledges the one before."""
        shown = self.page.value
        self.page.begin(shown + 1)
        if shown % 2:
            self.machine.type("turn\n")
        else:
            self.screen.tap("Turn over")
        self.see_number("page", [shown + 1])
        self.page.allowed = [shown, shown + 1]

    def bind(self):
        code = f"bell-{next(self.numbers)}"
        self.machine.run(f"printf 'card,kind,value\\nbell,code,{code}\\n' >/run/bindings.csv")
        self.codes.begin(self.codes.value | {code})
        self.machine.run(f"{AS_WAYSIDE} bindings import /run/bindings.csv")
        self.codes.acknowledge()

    def bind_and_change_the_pin(self, cut):
        with cut:
            self.bind()
            self.pin.begin(f"7{next(self.numbers)}")
            self.machine.run(f"echo {self.pin.value} | {AS_WAYSIDE} pin")
            self.pin.acknowledge()

    # The checks

    def see_number(self, word, numbers):
        """Waits for one of these numbers after a word. It must be read exactly."""

        def find(words):
            read = re.findall(rf"{word} ?(\d+)", " ".join(text for text, *_ in words))
            return next((number for number in map(int, read[-1:]) if number in numbers), None)

        return self.screen.wait_for(find, f"{word} {numbers}")

    def check(self):
        machine, page = self.machine, self.see_number("page", self.page.allowed)
        stored = json.loads(machine.run("/opt/test/stored.py"))
        pin = stored["pin"]
        self.page.allowed = [page]
        self.edition.settle("The story", lambda each: checksums_of(each) == stored["files"])
        self.pin.settle("The PIN", lambda each: _hashed(each, pin["salt"]) == pin["hash"])
        self.codes.settle("The set of bindings", lambda each: each == set(stored["codes"]))
        assert not stored["damaged"]
        log = machine.run("journalctl -o cat -u wayside")
        assert not re.search("Traceback|database|damaged|passed over|Scheduled restart", log), log
        self.caches_lost += machine.run(f"cat {UNFLUSHED}; rm -f {UNFLUSHED}") != "words"
        print(f"Back at page {page}, with edition {self.edition.value}.", end=" ", flush=True)

    def check_as_the_next_visitor(self):
        self.finish_visit()
        self.see_number("Edition", self.edition.allowed)
        self.machine.type(f"{max(self.codes.value)}\n")
        self.screen.see("It rings")
