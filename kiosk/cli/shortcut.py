"""Reads the usual forms of `wayside play` without typer's help.

To check even one argument, typer loads pydantic, which takes a fifth of the start. Help, groups,
mistakes and any other spelling are still left to typer.
"""

import re
from pathlib import Path
from typing import Any


def usual_play(arguments: list[str]) -> dict[str, Any] | None:
    """What to call `play` with, or None if this is anything else."""
    if arguments[:1] != ["play"]:
        return None
    options: dict[str, Any] = {}
    rest = arguments[1:]
    while rest:
        match rest:
            case ["--json", *rest]:
                options["as_json"] = True
            case ["--seed", number, *after] if re.fullmatch("[0-9]{1,20}", number):
                options["seed"], rest = int(number), after
            case ["--load", save, *rest]:
                options["load"] = Path(save)
            case ["--now", time, *rest]:
                options["now"] = time
            case [story, *after] if not story.startswith("-") and "path" not in options:
                options["path"], rest = Path(story), after
            case _:
                return None
    return options if "path" in options else None
