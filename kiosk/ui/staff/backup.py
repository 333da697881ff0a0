"""Backing up to a stick, and restoring from one."""

import asyncio
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from kiosk.site import backup
from kiosk.site.installs import InstallError, Installs
from kiosk.site.settings.changes import with_changes
from kiosk.storage import usb
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.usb import choose_file, tell_saved
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.update import FIXED
from kiosk.ui.toolkit.widgets.box import Box

_ERRORS = (InstallError, usb.StickError)
_MOST_NOTES = 3


class BackupPage(Page):
    title = "Back up and restore"

    def build(self, w: Widgets) -> Iterable[Box]:
        live_library = self.staff.kiosk.live_library
        if not (installs := live_library.installs):
            yield w.note(FIXED)
            return
        if live_library.wants_restart:
            yield w.banner("Restored. Tap Leave. The kiosk restarts between visitors.", "good")
        save, open_it = partial(self._back_up, installs), partial(self._open, installs)
        choose = partial(choose_file, self.staff, "backup", (backup.SUFFIX,), open_it)
        holds = "The story, drafts, bindings, visit counts, PIN and settings, in one file."
        yield w.row("Back up to a USB stick", holds, save, icon="stick")
        yield w.row(
            "Restore from a USB stick", "Turns this kiosk into that one.", choose, icon="load"
        )
        if live_library.state.restores:
            undo = partial(open_it, None)
            yield w.row(
                "Undo the last restore", "Brings back what it replaced.", undo, icon="again"
            )

    def _back_up(self, installs: Installs) -> None:
        def save() -> tuple[Path, str]:
            with usb.saving(backup.todays_name()) as path:
                _, notes = backup.back_up(installs, self.staff.kiosk.settings, path)
            more = [f"And {len(notes) - _MOST_NOTES:,} more"] if notes[_MOST_NOTES:] else []
            left_out = [f"{note}." for note in (*notes[:_MOST_NOTES], *more)]
            return path, " ".join([*backup.fallbacks(installs), *left_out])

        self.staff.run("Backing up…", save, lambda it: tell_saved(self.staff, *it), errors=_ERRORS)

    def _open(self, installs: Installs, path: Path | None) -> None:
        def check() -> backup.Backup:
            if not (found := [path] if path else backup.replaced(installs)):
                raise InstallError("What the last restore replaced is no longer on this kiosk.")
            return backup.open_backup(installs, self.staff.kiosk.settings, found[0])

        self.staff.run("Checking the backup…", check, partial(self._ask, installs), errors=_ERRORS)

    def _ask(self, installs: Installs, opened: backup.Backup) -> None:
        words = [
            f"This is {opened.description}.",
            *([f"This kiosk loses: {'; '.join(opened.losses)}."] if opened.losses else []),
            *([] if opened.has_pin else ["The backup has no PIN, so this kiosk keeps its own."]),
            *(f"Left out: {why}" for why in opened.set_aside),
        ]
        restore = partial(self._restore, installs, opened)
        self.staff.confirm("Restore this backup?", " ".join(words), "Restore", restore)

    def _restore(self, installs: Installs, opened: backup.Backup) -> None:
        kiosk = self.staff.kiosk

        async def work() -> None:
            await asyncio.to_thread(backup.restore, installs, kiosk.settings, opened)
            # A second backup before the restart must not mix the two kiosks.
            kiosk.settings = await asyncio.to_thread(with_changes, kiosk.settings, kiosk.store)
            await kiosk.live_library.refresh()

        self.staff.run("Restoring…", work(), errors=_ERRORS)
