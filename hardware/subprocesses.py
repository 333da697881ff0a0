"""Child processes, for the libraries that can crash or hang."""

import asyncio
import contextlib
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process


def child_command(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


def child_environment() -> dict[str, str]:
    return os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)}


async def start_child(module: str, *arguments: str, longest_reply: int) -> Process:
    """Run a module in a fresh interpreter. A fork would inherit the GL context and held locks."""
    return await asyncio.create_subprocess_exec(
        *child_command(module, *arguments),
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,  # Libraries chatter there, and may print what was scanned or said.
        env=child_environment(),
        limit=longest_reply,
        start_new_session=True,  # Ctrl-C is for the parent.
    )


async def end_child(child: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        child.kill()
    await child.wait()
