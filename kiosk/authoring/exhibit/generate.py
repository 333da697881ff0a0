"""Writes an ordinary package from an exhibit, and leaves the author's own files alone.

All is made in a draft first. Only when that has worked is anything moved into the story's folder.
"""

import hashlib
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kiosk.authoring.exhibit.drawings import draw_medal, draw_plan
from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError
from kiosk.authoring.exhibit.media import ASSET_NAME, ASSETS, MediaCopier
from kiosk.authoring.exhibit.model import RECORD, Exhibit, ExhibitRecord, LastWritten, read_record
from kiosk.authoring.exhibit.script import ExhibitScript, ScriptTranslation, stock_sentences
from kiosk.authoring.translation import (
    GIVEN,
    TranslationError,
    is_by_a_person,
    open_catalogue,
    update_translation,
)
from kiosk.package import PackageError
from kiosk.package.folder import list_folder, real
from kiosk.package.layout import MANIFEST, THINGS
from kiosk.package.references import THEME
from kiosk.package.translations import STORY_FOLDER
from kiosk.rea.patterns.pattern import folded
from kiosk.storage.files import flush
from kiosk.text import decoded, shortened

SCRIPT = "story/0000-exhibit.rea"
"""It comes first by name, so the story begins here whatever an author puts beside it."""

_TEXT = re.compile(r"(?i)\.(rea|rext|po|json)$")
_ACCENTS = {"dark": "#e0b25c", "light": "#8a3b12"}


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Gives an empty folder on the same disk as a story's. It is gone afterwards."""
    near = next(each for each in (real(folder), *real(folder).parents) if each.is_dir())
    with TemporaryDirectory(prefix=".wayside-draft-", dir=near) as scratch:
        (draft := Path(scratch, "story")).mkdir()
        yield draft


def write_story(
    folder: Path, draft: Path, record: ExhibitRecord, *, overwrite: bool = False
) -> list[str]:
    """Writes the story and its record. `draft` is from `drafting`, and may hold new media.

    Returns the edits to generated files that it overwrote. Raises `ExhibitError` or `OSError`.
    """
    if mistakes := list(_mistakes(record.exhibit)):
        raise ExhibitError(*mistakes)
    try:
        for file in list_folder(folder) if folder.exists() else ():
            if _TEXT.search(file.path):
                _write(draft / file.path, b"".join(file.chunks(file.size)))
        before = {name: _hash(draft / name) for name in {SCRIPT, *record.written.hashes}}
        written, replaced = _generate(record, folder, draft)
    except (PackageError, TranslationError) as error:
        raise ExhibitError(str(error).replace(str(draft), str(folder))) from None
    edits = [
        f"{name} was edited, and what the exhibit puts there is written again."
        for name, was in before.items()
        if name != THEME and was not in ("", record.written.hashes.get(name), _hash(draft / name))
    ]
    edits += replaced
    if edits and not overwrite:
        raise EditsAtRiskError(*edits)
    _write(draft / RECORD, record.model_copy(update={"written": written}).dump())
    dropped = [name for name, was in before.items() if was and not (draft / name).exists()]
    _commit(folder, draft, [*dropped, *_place_views(record.exhibit, folder, draft)])
    return edits


def _mistakes(exhibit: Exhibit) -> Iterator[str]:
    """Those that an edit can bring. An import names its own, by row."""
    if not exhibit.objects:
        yield "There is no object or stop to show."
    ids = Counter(each.id for each in exhibit.objects)
    yield from (f'Each object needs an id of its own: "{i}".' for i in ids if ids[i] > 1 or not i)
    triggers = [(t.kind, folded(t.value)) for each in exhibit.objects if (t := each.trigger)]
    for (kind, value), uses in Counter(triggers).items():
        if kind != "shake" and (uses > 1 or not value.strip()):
            yield f'Each {kind} must have a value, and be for one object alone: "{value}".'
    for each in exhibit.objects:
        if not (each.has_input or each.place):
            yield f'Nothing wakes "{each.id}". Give it a trigger or a place.'
    for name in exhibit.sentences.keys() - stock_sentences()["en"].keys():
        yield f'There is no sentence "{name}". There are: {", ".join(stock_sentences()["en"])}.'


def _generate(record: ExhibitRecord, folder: Path, draft: Path) -> tuple[LastWritten, list[str]]:
    """Fills the draft. Also gives a line for each person's translation that it has replaced."""
    exhibit, last, copier = record.exhibit, record.written, MediaCopier(folder, draft)
    base_map = (exhibit.map or draw_plan(exhibit, copier)) if any(exhibit.stops()) else None
    script = ExhibitScript(exhibit, base_map, draw_medal(copier))
    _write(draft / SCRIPT, script.text.encode())

    photos = (each.photo for each in exhibit.objects if each.photo)
    ours = {"id": exhibit.id, "title": script.title, "language": exhibit.languages[0]}
    ours |= {"intro": script.intro, "cover": next(photos, base_map.picture if base_map else "")}
    manifest = _keys_in(draft / MANIFEST) if (draft / MANIFEST).exists() else {"rea": "1.0"}
    for key in "integrity", "signed", "signature":  # They would not hold.
        manifest.pop(key, None)
    # A key that the author has changed stays so, until the exhibit changes it too.
    manifest |= {k: v for k, v in ours.items() if k not in manifest or last.manifest.get(k) != v}
    # Named here, the record goes wherever the story is packed or installed.
    _write(draft / MANIFEST, _json(manifest | {"exhibit": RECORD}))

    _write_theme(record, folder, draft)

    generated, replaced = [SCRIPT], []
    earlier = (Path(name).stem for name in last.hashes if name.startswith(f"{STORY_FOLDER}/"))
    for tag, words in (dict.fromkeys(earlier, ScriptTranslation()) | script.translations).items():
        if tag == exhibit.languages[0]:
            name = f"{STORY_FOLDER}/{tag}.po"
            if any(map(is_by_a_person, open_catalogue(draft / name, tag, "")[1].values())):
                replaced.append(f"{name} was edited, and goes now that {tag} is the main language.")
            (draft / name).unlink(missing_ok=True)
            continue
        progress = update_translation(draft, tag, words.literal, words.rea, words.stock)
        name = progress.path.relative_to(draft).as_posix()
        replaced += (
            f'{name}: the translation of "{shortened(text)}" is replaced.'
            for text in progress.replaced
        )
        if tag in script.translations:
            generated.append(name)
        elif not open_catalogue(progress.path, tag, "")[1]:
            progress.path.unlink()
    hashes = {name: _hash(draft / name) for name in generated}
    return LastWritten(hashes=hashes, manifest=ours, theme=_theme_keys(exhibit)), replaced


def _theme_keys(exhibit: Exhibit) -> dict[str, str]:
    return {"scheme": exhibit.theme, "logo": exhibit.logo}


def _write_theme(record: ExhibitRecord, folder: Path, draft: Path) -> None:
    """Changes the keys that the exhibit has changed, and the accent unless it is the author's."""
    path, last, ours = draft / THEME, record.written, _theme_keys(record.exhibit)
    # An older record has the file's hash in place of its keys.
    if _hash(path) in ("", last.hashes.get(THEME)):
        theme = {}
    else:
        was = last.theme or _theme_keys((read_record(folder) or record).exhibit)
        if not (ours := {key: value for key, value in ours.items() if was.get(key) != value}):
            return
        theme = _keys_in(path)
    if theme.get("intrusionHue") in (None, *_ACCENTS.values()):
        theme["intrusionHue"] = _ACCENTS[record.exhibit.theme]
    _write(path, _json({key: value for key, value in (theme | ours).items() if value != ""}))


def _place_views(exhibit: Exhibit, folder: Path, draft: Path) -> list[str]:
    """Copies each object's views to where a package has its things. Returns the stale copies."""
    wanted = {
        f"{THINGS}/{each.id}/{Path(view).name}": view
        for each in exhibit.objects
        for view in each.views
    }
    for name, view in wanted.items():
        if not (folder / name).is_file():
            sources = (each / view for each in (draft, folder) if ASSET_NAME.fullmatch(view))
            if not (source := next(filter(Path.is_file, sources), None)):
                raise ExhibitError(f'The view "{view}" is not a picture in {ASSETS}.')
            _write(draft / name, source.read_bytes())
    copies = (p for p in folder.glob(f"{THINGS}/*/*") if ASSET_NAME.fullmatch(f"{ASSETS}/{p.name}"))
    return [name for p in copies if (name := p.relative_to(folder).as_posix()) not in wanted]


def _keys_in(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(decoded(path.read_bytes())))
    except (ValueError, TypeError):
        raise ExhibitError(f"{path.name} cannot be read. wayside check shows why.") from None


def _hash(path: Path) -> str:
    """A hash of what we write in a file: of a PO file, that is only some entries."""
    if not path.is_file():
        return ""
    if path.suffix == ".po":
        entries = open_catalogue(path, path.stem, "")[1].items()
        text = json.dumps(
            sorted((key, each.string) for key, each in entries if GIVEN in each.flags)
        )
    else:
        text = "\n".join(decoded(path.read_bytes(), "replace").splitlines())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _commit(folder: Path, draft: Path, dropped: list[str]) -> None:
    """Moves a draft in: whole if it is new, or else the media first and the record last."""
    files = [path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()]
    texts = {name: (draft / name).read_bytes() for name in files if _TEXT.search(name)}
    changed = [
        n for n in files if not (folder / n).is_file() or (folder / n).read_bytes() != texts.get(n)
    ]
    changed.sort(key=lambda name: (name in texts, name == RECORD))
    for name in changed:
        flush(draft / name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)
        return
    for name in changed:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name in changed:
        shutil.move(draft / name, folder / name)
    used = {n for text in texts.values() for n in ASSET_NAME.findall(decoded(text, "replace"))}
    copies = (f"{ASSETS}/{path.name}" for path in (folder / ASSETS).iterdir())
    for name in [*dropped, *(n for n in copies if ASSET_NAME.fullmatch(n) and n not in used)]:
        (folder / name).unlink(missing_ok=True)


def _json(keys: dict[str, Any]) -> bytes:
    return (json.dumps(keys, indent=2, ensure_ascii=False) + "\n").encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
