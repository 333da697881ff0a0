"""Dies at each step that touches the disk, one after another.

A child process does the work, and leaves a copy of the folder as it stands before every step.
"""

import os
import shutil
import sqlite3
import sys
import traceback

_STEPS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "shutil.copyfile"}


def cuts(folder, work):
    """Every different state that `folder` passes through, from before `work` to after it."""
    (states := folder.with_name("cuts")).mkdir()
    if (child := os.fork()) == 0:
        try:
            _record(folder, work, states)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    return sorted(states.iterdir())


def _record(folder, work, states):
    seen, busy, connect = [], [], sqlite3.connect

    def step(*_):
        if not busy:
            busy.append(True)
            files = [path for path in sorted(folder.rglob("*")) if path.suffix != ".db-shm"]
            state = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
            if state not in seen:
                seen.append(state)
                ignore = shutil.ignore_patterns("*-shm")
                shutil.copytree(folder, states / f"{len(seen):03}", ignore=ignore)
            busy.clear()

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(step)
        return database

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: event in _STEPS and step())
    work()
    step()
