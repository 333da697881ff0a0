"""A story on its way to the kiosks. Every call blocks, and raises `InstallError`."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kiosk.engine.bindings import Binding
from kiosk.package.archive import check_crowding
from kiosk.package.folder import text_name
from kiosk.site.bindings import BindingStore
from kiosk.site.installs import DefaultStories, InstallError, Installs, names_of
from kiosk.site.installs.state import in_plain_words
from kiosk.site.stories.copying import StoryCopy, need_room
from kiosk.site.stories.library import Edition
from kiosk.site.stories.text_migration import migrate_text
from kiosk.storage.store import Store


@dataclass(frozen=True)
class PushArchive:
    path: Path
    name: str
    """Of the story in the archive. Empty if that is a folder of stories."""
    editions: Sequence[Edition]
    bindings: list[Binding] | None
    warnings: Sequence[str]
    left_out: Sequence[str]

    @property
    def title(self) -> str:
        return text_name(names_of(self.editions))

    @property
    def story_ids(self) -> tuple[str, ...]:
        return tuple(sorted({text_name(each.story.package.id) for each in self.editions}))


@contextmanager
def packed(story: Path, csv: bytes | None, kinds: frozenset[str]) -> Iterator[PushArchive]:
    """Packs a story, once an install on a scratch kiosk has passed the checks of a real one.

    `csv` is a CSV file of bindings, which can also raise `BindingError`.
    """
    with TemporaryDirectory() as name, closing(Store(Path(name, "wayside.db"))) as store:
        update = Installs(store, Path(name), _NoStories([])).prepare(story)
        editions, warnings, bindings = update.editions, [*update.warnings], None
        if csv is not None:
            if len({each.story.package.id for each in editions}) > 1:
                raise InstallError(f"Bindings belong to one story, and {story.name} has several.")
            binding_store, first = BindingStore(store), editions[0].story
            warnings += binding_store.import_csv(first, csv, kinds=kinds).warnings
            bindings = binding_store.listed(first)
        archive = Path(name, "parcel.zip")
        with in_plain_words(f"{story.name or story} cannot be packed"):
            _write(archive, editions)
        lone = "" if editions[1:] else text_name(editions[0].path.name)
        yield PushArchive(archive, lone, editions, bindings, warnings, update.left_out)


def unpack(archive: Path, folder: Path) -> None:
    with in_plain_words("The push cannot be unpacked"):
        try:
            with archive.open("rb") as stream:
                check_crowding(stream, "The push")
            with zipfile.ZipFile(archive) as opened:
                need_room(archive.parent, sum(entry.file_size for entry in opened.infolist()))
                opened.extractall(folder)
        except zipfile.BadZipFile:
            raise InstallError("The push is damaged. Push it again.") from None
        archive.unlink()
        for story in list(folder.glob("*")):
            migrate_text(story)


def _write(archive: Path, editions: Sequence[Edition]) -> None:
    with zipfile.ZipFile(archive, "w") as opened:
        for edition in editions:
            StoryCopy(edition.path).add_to(opened)


class _NoStories(DefaultStories):
    """An empty set of default stories, which saves opening the examples."""

    @property
    def paths(self) -> list[Path]:
        return []
