"""The virtual machine: its power, its shell, its display and what is plugged into it."""

import json
import socket
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 800, 480
# Emulation is slow, and slower on a busy host. Only a machine that hangs takes this long.
HOST_SECONDS = 900
QEMU = f"""
    qemu-system-x86_64 -accel tcg -M q35,i8042=off -cpu Nehalem -m 2048 -nic none -no-reboot
    -icount shift=1,sleep=on -rtc clock=vm -kernel vmlinuz -initrd initrd.img
    -drive file=root.img,format=raw,if=virtio,cache=unsafe
    -drive file=data.img,format=raw,if=virtio,cache=unsafe
    -vga none -display none -device virtio-gpu-pci,xres={WIDTH},yres={HEIGHT}
    -device qemu-xhci -device usb-kbd -device virtio-rng-pci
    -audiodev wav,id=built-in,path=built-in.wav -device intel-hda
    -device hda-output,audiodev=built-in -audiodev wav,id=usb,path=usb.wav
    -serial null -serial unix:shell.socket,server=on,wait=off
    -qmp unix:qmp.socket,server=on,wait=off -qmp unix:cutter.socket,server=on,wait=off
"""
# With these, QEMU translates a library once for all processes, and keeps its page tables.
KERNEL_WORDS = "mitigations=off norandmaps"
WAV_HEADER = 44
KEY_NAMES = {"-": "minus", " ": "spc", "\n": "ret"}


class Connection:
    """Lines to and from one of QEMU's sockets. Once QEMU has gone, it raises `ConnectionError`."""

    def __init__(self, path, qemu):
        self._socket = socket.socket(socket.AF_UNIX)
        while self._socket.connect_ex(str(path)):
            assert qemu.poll() is None, "QEMU did not start"
            time.sleep(0.1)
        self._socket.settimeout(HOST_SECONDS)
        self._lines = self._socket.makefile(errors="replace")

    def send(self, line):
        self._socket.sendall(f"{line}\n".encode())

    def receive(self):
        if not (line := self._lines.readline()).endswith("\n"):
            raise ConnectionError("The machine has stopped")
        return line


class Qmp(Connection):
    """QEMU's own commands."""

    def __init__(self, path, qemu):
        super().__init__(path, qemu)
        self.receive()
        self("qmp_capabilities")

    def __call__(self, command, **arguments):
        self.send(json.dumps({"execute": command, "arguments": arguments}))
        while "event" in (answer := json.loads(self.receive())):
            pass
        assert "error" not in answer, answer
        return answer["return"]

    def disk_counts(self, name):
        """For the root and the data partition, as the disks themselves count."""
        return [
            disk["stats"][name] for disk in self("query-blockstats") if "virtio" in disk["device"]
        ]


class Machine:
    """`-icount` makes its clock count instructions, so its timeouts hold however slow the host."""

    def __init__(self, folder):
        self.folder = folder
        self._qemu = None

    def start_qemu(self, *, read_only):
        words = f"{(self.folder / 'cmdline.txt').read_text().strip()} {KERNEL_WORDS}"
        words += " overlayroot=tmpfs:recurse=0" * read_only
        self._qemu = subprocess.Popen([*QEMU.split(), "-append", words], cwd=self.folder)

    def switch_on(self, *, read_only):
        """Returns early in the boot, with the panel plugged in and the kiosk not yet started."""
        self.start_qemu(read_only=read_only)
        self.connect()
        self._shell.receive()
        self.plug_in_panel()

    def connect(self):
        self._shell = Connection(self.folder / "shell.socket", self._qemu)
        self.qmp = Qmp(self.folder / "qmp.socket", self._qemu)

    def cut_power(self):
        """All that the machine had not yet sent to a disk is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    @contextmanager
    def cutting_power(self, writes):
        """Cuts the power after so many writes to the data disk, or else as the block ends."""
        qmp = Qmp(self.folder / "cutter.socket", self._qemu)
        due = qmp.disk_counts("wr_operations")[1] + writes
        has_ended = threading.Event()

        def cut_when_due():
            while not has_ended.wait(0.003):
                if qmp.disk_counts("wr_operations")[1] >= due:
                    self.cut_power()
                    return True
            return False

        with ThreadPoolExecutor() as pool:
            was_cut = pool.submit(cut_when_due)
            try:
                yield
            except ConnectionError:
                if not was_cut.result():
                    raise
            finally:
                has_ended.set()
        self.cut_power()

    @contextmanager
    def paused(self):
        """Stops its clock too, so that no page times out while a busy host reads it."""
        self.qmp("stop")
        try:
            yield
        finally:
            self.qmp("cont")

    def run(self, command):
        """What a command prints in the machine's root shell. It must succeed."""
        self._shell.send(f"{{ {command}\n}} </dev/null 2>&1; echo $'\\n'status=$?")
        lines = []
        while not (line := self._shell.receive()).startswith("status="):
            lines.append(line)
        output = "".join(lines).strip()
        assert line == "status=0\n", f"`{command}` failed: {output}"
        return output

    def wait(self, seconds):
        self.run(f"sleep {seconds}")

    def until(self, condition, seconds=30):
        self.run(f"timeout {seconds} bash -c 'until {condition}; do sleep 0.2; done'")

    def uptime(self):
        return float(self.run("read -r up _ </proc/uptime; echo $up"))

    def picture(self):
        self.qmp("screendump", filename="screen.ppm")
        with Image.open(self.folder / "screen.ppm") as picture:
            return picture.copy()

    def plug_in_panel(self):
        self.run(f"modprobe uinput; coproc panel {{ exec /opt/test/panel.py {WIDTH} {HEIGHT}; }}")
        self.panel("wait 0")

    def unplug_panel(self):
        self.run("kill $panel_PID; wait")

    def panel(self, *actions):
        self.run(f"echo '{'; '.join(actions)}' >&${{panel[1]}} && read -ru ${{panel[0]}}")

    def press(self, *keys):
        """Presses keys together, on the USB keyboard."""
        self.qmp(
            "send-key", keys=[{"type": "qcode", "data": key} for key in keys], **{"hold-time": 10}
        )

    def type(self, text):
        for letter in text:
            self.press(*["shift"] * letter.isupper(), KEY_NAMES.get(letter, letter.lower()))

    def click(self, x, y):
        """With a mouse, which knows only how far it has moved."""
        for across, down in (-WIDTH, -HEIGHT), (round(x), round(y)):
            self._send("rel", {"axis": "x", "value": across}, {"axis": "y", "value": down})
        for is_down in True, False:
            self._send("btn", {"button": "left", "down": is_down})

    def _send(self, kind, *events):
        self.qmp("input-send-event", events=[{"type": kind, "data": each} for each in events])
        self.wait(1)

    def plug_in(self, device, **properties):
        self.qmp("device_add", driver=device, id=device, **properties)

    def plug_in_stick(self, files):
        """Plugs in a new FAT stick with these files, and gives its image."""
        (stick := self.folder / "stick.img").unlink(missing_ok=True)
        subprocess.check_output(["/sbin/mkfs.vfat", "-CF32", stick, "200000"])
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files.items():
                (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            for path in Path(folder).iterdir():
                subprocess.check_output(["mcopy", "-si", stick, path, "::"])
        node = f"stick{time.monotonic_ns()}"
        self.qmp("blockdev-add", driver="file", filename=stick.name, **{"node-name": node})
        self.plug_in("usb-storage", drive=node)
        self.until("findmnt /dev/sda")
        return stick

    def unplug(self, device):
        self.qmp("device_del", id=device)

    def sound(self, card):
        """All that the `built-in` or `usb` card has played since the machine was switched on."""
        return np.fromfile(self.folder / f"{card}.wav", np.int16)[WAV_HEADER // 2 :]

    def sectors_written(self):
        return [count // 512 for count in self.qmp.disk_counts("wr_bytes")]
