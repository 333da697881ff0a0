"""Starts a story from one of the folders in `templates/`."""

import json
import shutil
from pathlib import Path
from uuid import uuid4

from kiosk.package.layout import MANIFEST
from kiosk.package.loader import title_from

_TEMPLATES = Path(__file__).parent / "templates"


class TemplateError(Exception):
    """A story or a world cannot be started. The text is one line for the author."""


def templates() -> list[str]:
    return sorted(manifest.parent.name for manifest in _TEMPLATES.glob(f"*/{MANIFEST}"))


def start_story(folder: Path, template: str) -> str:
    """Copies a template, and returns a title from the folder's name. May raise `OSError`."""
    if template not in templates():
        raise TemplateError(
            f'There is no template "{template}". Try one of: {", ".join(templates())}.'
        )
    if folder.is_symlink() or (folder.exists() and (folder.is_file() or any(folder.iterdir()))):
        raise TemplateError(f"{folder} is there already, and was left alone. Choose another name.")
    source, title, is_new = _TEMPLATES / template, title_from(folder), not folder.exists()
    manifest = {"id": str(uuid4()), "title": title} | json.loads((source / MANIFEST).read_bytes())
    try:
        # File by file, since an installed template's read-only modes must not come along.
        for file in filter(Path.is_file, source.rglob("*")):
            copy = folder / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        (folder / MANIFEST).write_text(
            json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", "utf-8"
        )
    except OSError:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return title
