"""An exhibit as plain data, and the file that keeps it in its story's folder."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.text import NotUtf8Error, decoded

RECORD = "exhibit.json"
USUAL_RADIUS = 25.0
_USUAL_FINDS = 10

T = TypeVar("T")

ByLanguage = dict[str, str]
"""Literal text, or the path of a file in the story's folder, for each language tag."""
LanguageTag = Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$")]
Ring = list[tuple[float, float]]
"""Points, each a latitude and a longitude."""


class _Data(BaseModel, extra="forbid", allow_inf_nan=False):
    """Data in which a misspelt key is an error."""


class ObjectTrigger(_Data):
    """The input that wakes an object's card. A shake has no value."""

    kind: Literal["code", "tag", "phrase", "shake"] = "code"
    value: str = ""


class ObjectPlace(_Data):
    """Where an arrival wakes an object's card: in its polygons, or else in a circle."""

    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    radius: float = Field(default=USUAL_RADIUS, gt=0)
    polygons: list[list[Ring]] = []
    """Each is an outline, and then its holes."""


class ExhibitObject(_Data):
    """An object or a stop. It has a trigger, views or a place, or several of these."""

    id: str = Field(default="", pattern=r"^\w*$")
    """Its card's id, by which bindings and counts know it."""
    title: ByLanguage = Field(min_length=1)
    text: ByLanguage = {}
    photo: str = ""
    credit: ByLanguage = {}
    alt: ByLanguage = {}
    audio: ByLanguage = {}
    film: ByLanguage = {}
    subtitles: ByLanguage = {}
    room: ByLanguage = {}
    question: ByLanguage = {}
    answers: dict[str, list[str]] = {}
    """The right one is first."""
    views: list[str] = []
    """Photographs by which the camera knows it."""
    trigger: ObjectTrigger | None = None
    place: ObjectPlace | None = None

    @property
    def has_input(self) -> bool:
        """Whether anything but its place wakes it."""
        return bool(self.trigger or self.views)


class ExhibitMap(_Data):
    """A picture with north at its top, and its edges in degrees."""

    picture: str
    north: float
    west: float
    south: float
    east: float


class Exhibit(_Data):
    """All that a generated story is made from."""

    id: str
    languages: list[LanguageTag] = Field(default=["en"], min_length=1)
    """The story is written in the first."""
    title: ByLanguage = Field(min_length=1)
    theme: Literal["dark", "light"] = "dark"
    logo: str = ""
    sentences: dict[str, ByLanguage] = {}
    """Replacements for those in `sentences.toml`, such as `welcome` and `reward`."""
    reward_after: int | None = Field(default=None, ge=1)
    in_order: bool = False
    map: ExhibitMap | None = None
    paths: list[Ring] = []
    """Lines for the plan that a trail with no map gets."""
    objects: list[ExhibitObject] = []

    @property
    def finds_for_reward(self) -> int:
        return min(self.reward_after or _USUAL_FINDS, len(self.objects))

    def stops(self) -> Iterator[tuple[ExhibitObject, ObjectPlace]]:
        return ((each, each.place) for each in self.objects if each.place)

    def first(self, values: Mapping[str, T]) -> T | None:
        """The value in the first language that has one."""
        return next((values[tag] for tag in (*self.languages, *values) if values.get(tag)), None)


class LastImport(_Data):
    """What the last import gave and was told. By it, the next can tell edits from changes."""

    objects: list[ExhibitObject] = []
    removed: list[ExhibitObject] = []
    """The ids, titles and triggers of those that earlier imports gave, in case they come back."""
    languages: list[str] = []
    map: ExhibitMap | None = None
    """The one that was found beside the source."""
    columns: list[str] = []
    language: str = ""
    worksheet: str = ""
    highest_number: int = 100
    """Of the codes that were made up. None is given twice, since its label may be on a wall."""


class LastWritten(_Data):
    """What the generator last wrote. Anything else in those places is the author's."""

    hashes: dict[str, str] = {}
    manifest: dict[str, str] = {}
    theme: dict[str, str] = {}


class ExhibitRecord(_Data):
    """The content of `exhibit.json`."""

    format: Literal[1] = 1
    exhibit: Exhibit
    imported: LastImport = LastImport()
    written: LastWritten = LastWritten()

    def dump(self) -> bytes:
        """JSON without what is empty or usual, so that it can be read."""
        rest = self.model_dump_json(indent=2, exclude_defaults=True)
        return f'{{\n  "format": {self.format},{rest[1:]}\n'.encode()


def parse_record(content: bytes) -> ExhibitRecord:
    """Raises `ExhibitError`."""
    try:
        return ExhibitRecord.model_validate_json(decoded(content))
    except NotUtf8Error as error:
        raise ExhibitError(f"{RECORD} {error}") from None
    except ValidationError as error:
        if any(each["loc"] == ("format",) for each in error.errors()):
            raise ExhibitError(f"{RECORD} is from a newer Wayside.") from None
        places = ((".".join(map(str, each["loc"])), each["msg"]) for each in error.errors())
        raise ExhibitError(*(f"{RECORD} {at}: {why}." for at, why in places)) from None


def read_record(folder: Path) -> ExhibitRecord | None:
    """None if the folder has no exhibit. Raises `ExhibitError` or `OSError`."""
    return parse_record((folder / RECORD).read_bytes()) if (folder / RECORD).is_file() else None


def without_history(content: bytes) -> bytes:
    """A record for others: its last import lacks whatever has since been removed or changed.

    Raises `ExhibitError`.
    """
    record = parse_record(content)
    last, present = record.imported, {each.id: dict(each) for each in record.exhibit.objects}
    kept = (each for each in last.objects if each.id in present)
    last.objects = [ExhibitObject(**_withheld(dict(each), present[each.id])) for each in kept]
    last.removed = []
    return record.dump()


def _withheld(imported: Any, present: Any) -> Any:
    """A changed value becomes a mark, by which a later import still sees that it was edited."""
    if imported == present or not imported:
        return imported
    if isinstance(imported, dict):
        return {key: _withheld(value, present.get(key)) for key, value in imported.items()}
    return "…" if isinstance(imported, str) else ["…"] if isinstance(imported, list) else None
