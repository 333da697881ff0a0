"""A new kiosk's first ten minutes, as far as a virtual machine can go. Each step needs the last."""

import shlex
import subprocess
from functools import partial

import zxingcpp

from tests.boot.screen import find

PIN = "2580"
TUBA_LABEL, TUBA_CARD = "LOST-401", "Played all evening"
START_SECONDS = 180
IDLE_SECONDS = 90
IS_DARK = "grep -x Off /sys/class/drm/card*-Virtual-1/dpms"
STUDIO_LISTENS = "grep -q ':20FB 00000000:0000 0A' /proc/net/tcp"
PAIR = """
import ssl, sys, urllib.request as web
address, code = sys.argv[1].split("/#")
secure = web.HTTPSHandler(context=ssl._create_unverified_context())
browser = web.build_opener(secure, web.HTTPCookieProcessor())
try:
    browser.open(address)
except web.HTTPError as error:
    print("Unpaired:", error.code)
page = browser.open(web.Request(address, b"code=" + code.encode(), {"Origin": address})).read()
print("Paired:", b"A new exhibit" in page)
"""


def until_ready(machine):
    machine.until("[ -e /run/wayside ]", START_SECONDS)
    machine.until("systemctl is-active -q wayside; [ $? = 0 ] || ! sleep 1", START_SECONDS)


def _restarts(machine):
    return int(machine.run("systemctl show --value -p NRestarts wayside"))


def open_staff_mode(screen, pin=PIN):
    screen.make_staff_gesture()
    screen.enter_pin(pin)
    screen.see("Bind a card")


def keys_do_nothing_while_it_starts(machine, screen):
    machine.switch_on(read_only=False)
    machine.until("pgrep -u wayside", START_SECONDS)
    machine.type("hello")
    machine.press("ctrl", "c")
    machine.wait(1)
    assert "hello" not in machine.run("cat /dev/vcs1")
    until_ready(machine)
    assert screen.picture().getbbox(), "systemd was told of the start before the first frame"
    assert _restarts(machine) == 0
    return f"Ready {machine.uptime():.0f} s after power-on, by the machine's clock."


def a_finger_turns_the_screen_every_way(machine, screen):
    # The display gives its size, so that is not one of the steps.
    screen.see("Step 1 of 5")
    for rotation in 270, 180, 90, 0:
        screen.tap("Turn")
        screen.rotation = rotation
        screen.see("This side up")
    screen.tap("This is right")


def staff_choose_a_pin_and_set_the_clock(machine, screen):
    screen.enter_pin(PIN)
    screen.enter_pin(PIN)
    year = int(machine.run("date +%Y"))
    x, y = screen.see("Year")
    screen.tap_at(x, y + 35)
    screen.tap("This is right")
    screen.see("Loudspeaker")
    assert int(machine.run("date +%Y")) == year + 1


def staff_choose_a_loudspeaker_that_came_late(machine, screen):
    machine.plug_in("usb-audio", audiodev="usb")
    screen.tap("QEMU USB Audio")
    screen.see("You should have heard", seconds=60)
    assert machine.sound("usb").max() > 1000
    assert not machine.sound("built-in").any()
    screen.tap("Next")
    screen.see("Not found")
    screen.tap("Use what was found")
    screen.tap("Open to visitors")
    screen.see("Choose a story")


def it_is_dark_when_closed_and_staff_still_get_in(machine, screen):
    open_staff_mode(screen)
    screen.tap(screen.scroll_to("Opening hours"))
    screen.tap("Monday")
    screen.tap("Closed")
    screen.tap("Save for every day")
    screen.tap("Leave")
    machine.until(f"{IS_DARK} || ! sleep 1", 120)
    open_staff_mode(screen)
    machine.run(f"! {IS_DARK}")
    screen.tap("Leave")


def an_idle_kiosk_writes_nothing(machine, screen):
    machine.run("sleep 5; touch /run/idle; sync")
    before = machine.sectors_written()
    # Every timer is then overdue, and cron's daily jobs are about to run.
    machine.run(f"date -s '+5 weeks 06:24:30'; sleep {IDLE_SECONDS}; sync")
    changed = machine.run("find / /var/lib/wayside -xdev -cnewer /run/idle -not -path /run")
    assert machine.sectors_written() == before, f"These have changed: {changed}"
    # A clock that has jumped may be wrong, so the hours no longer hold.
    screen.see("Choose a story")
    return f"0 sectors in {IDLE_SECONDS} s."


def a_finger_begins_a_story_and_a_code_wakes_a_card(machine, screen):
    # The introduction under the covers may name it too.
    screen.tap_at(*screen.wait_for(partial(find, "The Other Mitten", first=True), "its cover"))
    screen.see("Ring the bell")
    machine.type(f"{TUBA_LABEL}\n")
    screen.see(TUBA_CARD)


def the_visit_is_back_after_a_power_cut_on_a_read_only_root(machine, screen):
    machine.wait(1)
    machine.cut_power()
    machine.switch_on(read_only=True)
    until_ready(machine)
    assert machine.run("findmnt -no FSTYPE /") == "overlay"
    screen.see(TUBA_CARD)
    # The cut came on a writable root, so the kernel has just replayed that file system's journal.
    machine.root_sectors = machine.sectors_written()[0]


def a_late_panel_works_under_a_palm_and_so_does_a_mouse(machine, screen):
    machine.unplug_panel()
    machine.plug_in("usb-mouse")
    machine.wait(3)
    machine.click(*screen.see("Menu"))
    place = screen.see("Start over")
    machine.unplug("usb-mouse")
    machine.plug_in_panel()
    machine.wait(3)
    machine.panel(screen.touch(*screen.see("Finish"), finger=1))
    screen.tap_at(*place)
    screen.see("Keep reading")
    machine.panel("lift 1")
    machine.press("esc")
    screen.see(TUBA_CARD)


def no_key_leaves_the_kiosk(machine, screen):
    machine.press("ctrl", "alt", "f3")
    machine.press("alt", "f4")
    machine.press("ctrl", "alt", "delete")
    machine.wait(3)
    assert machine.run("cat /sys/class/tty/tty0/active") == "tty1"
    screen.see(TUBA_CARD)
    assert _restarts(machine) == 0


def the_watchdog_ends_a_freeze(machine, screen):
    machine.run("systemctl kill -s STOP wayside")
    machine.until("systemctl show -p NRestarts wayside | grep =1 || ! sleep 1", 90)
    until_ready(machine)
    screen.see(TUBA_CARD)


def staff_back_up_to_a_stick(machine, screen):
    stick = machine.plug_in_stick({})
    open_staff_mode(screen)
    screen.tap(screen.scroll_to("Back up and restore"))
    screen.tap("Back up to a USB stick")
    screen.see("You can pull it out now", seconds=90)
    machine.unplug("usb-storage")
    assert b".wayside" in subprocess.check_output(["mdir", "-bi", stick])
    subprocess.run(["/sbin/fsck.vfat", "-n", stick], check=True, capture_output=True)
    screen.tap("OK")
    screen.tap("Leave")


def the_studio_listens_only_while_staff_want_it(machine, screen):
    machine.run(f"! {STUDIO_LISTENS}")
    open_staff_mode(screen)
    screen.tap(screen.scroll_to("Edit on a phone"))
    screen.tap("Start the Studio")
    screen.see("Scan this", seconds=START_SECONDS)
    invitation = zxingcpp.read_barcode(screen.still_picture()).text
    # The machine has no network card, so this is its own loopback address.
    assert invitation.startswith("https://127.0.0.1:8443/#")
    said = machine.run(shlex.join(["python3", "-Bc", f"exec({PAIR!r})", invitation]))
    assert said.split() == ["Unpaired:", "403", "Paired:", "True"]
    screen.see("A browser is paired")
    screen.tap("End the Studio")
    screen.see("Make or change an exhibit", seconds=60)
    machine.run(f"! {STUDIO_LISTENS}")
    screen.tap("Leave")


def health_gives_the_version(machine, screen):
    open_staff_mode(screen)
    screen.tap("Health")
    screen.see("Camera")
    screen.scroll_to(machine.run("wayside --version"))
    screen.tap("Leave")


def the_log_holds_no_fault(machine, screen):
    assert "Traceback" not in machine.run("journalctl -o cat -u wayside")
    assert machine.sectors_written()[0] == machine.root_sectors
    return (
        f"The root took {machine.root_sectors} sectors before the kiosk was ready, and none since."
    )


STEPS = (
    keys_do_nothing_while_it_starts,
    a_finger_turns_the_screen_every_way,
    staff_choose_a_pin_and_set_the_clock,
    staff_choose_a_loudspeaker_that_came_late,
    it_is_dark_when_closed_and_staff_still_get_in,
    an_idle_kiosk_writes_nothing,
    a_finger_begins_a_story_and_a_code_wakes_a_card,
    the_visit_is_back_after_a_power_cut_on_a_read_only_root,
    a_late_panel_works_under_a_palm_and_so_does_a_mouse,
    no_key_leaves_the_kiosk,
    the_watchdog_ends_a_freeze,
    staff_back_up_to_a_stick,
    the_studio_listens_only_while_staff_want_it,
    health_gives_the_version,
    the_log_holds_no_fault,
)
