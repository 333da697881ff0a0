"""Installs a model from its maker, or from its maker's files on a stick.

A model is made in a draft folder, and takes its place only when it is whole and on the disk.
"""

import hashlib
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from glob import escape
from pathlib import Path

from hardware.models import models_folder, speech_model
from hardware.vision import model as vision
from kiosk.models.sources import (
    DEFAULTS,
    SHA256,
    SPEECH_NAME,
    VOICE_NAME,
    ModelError,
    ModelKind,
    RemoteFile,
    RemoteModel,
    kind_of,
    opened,
)
from kiosk.sound.piper import PiperError, PiperProcess, piper_program
from kiosk.storage.files import flush, in_words, locked

SUFFIXES = (".safetensors", ".zip", ".onnx")
"""Of the files that the makers publish."""
_BLOCK_BYTES = 256 * 1024
_AGAIN = "Nothing was installed. Download it again."


def installed() -> dict[Path, ModelKind]:
    """The folder of each model on this machine. Of the speech models, only the one in use."""
    kinds = {path: kind_of(path.name) for path in sorted(models_folder().glob("*"))}
    found = {path: kind for path, kind in kinds.items() if kind and kind != "speech"}
    return {**found, speech: "speech"} if (speech := speech_model()) else {**found}


def download(model: RemoteModel, advance: Callable[[int], object]) -> None:
    """Fetches and installs a model. `advance` is told of each block's size. Raises `ModelError`."""
    with _drafting() as (draft, scratch):
        for remote in model.files:
            with (scratch / remote.name).open("wb") as file:
                for block in _blocks(remote):
                    advance(file.write(block))
            _check(scratch / remote.name, "md5", remote.md5)
        main = next(file for file in scratch.iterdir() if file.suffix in SUFFIXES)
        _put_in_place(draft, _unpack(main, draft))


def install_file(path: Path) -> str:
    """Installs a file that was downloaded elsewhere, and names its model. Raises `ModelError`."""
    with _drafting() as (draft, _):
        name = _unpack(path, draft)
        if kind_of(name) == "voice":
            _try_voice(draft / f"{name}.onnx")
        _put_in_place(draft, name)
    return name


@contextmanager
def _drafting() -> Iterator[tuple[Path, Path]]:
    """Gives two empty folders: one for the model, and one for what is needed meanwhile."""
    folder = models_folder()
    work = folder / ".draft"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _hand_over(folder)
        with locked(folder):
            shutil.rmtree(work, ignore_errors=True)  # A power cut may have left one.
            try:
                for name in ("model", "scratch"):
                    (work / name).mkdir(parents=True)
                yield work / "model", work / "scratch"
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        hint = " On a kiosk, use sudo." if isinstance(error, PermissionError) else ""
        raise ModelError(f"Nothing was installed in {folder}: {in_words(error)}.{hint}") from error


def _blocks(remote: RemoteFile) -> Iterator[bytes]:
    left = remote.size
    with opened(remote.url) as response:
        while left > 0 and (block := response.read(_BLOCK_BYTES)):
            left -= len(block)
            yield block


def _check(path: Path, algorithm: str, expected: str | None) -> None:
    if expected is not None:
        with path.open("rb") as file:
            if hashlib.file_digest(file, algorithm).hexdigest() != expected:
                raise ModelError(f"{path.name} is not the file that its maker published. {_AGAIN}")


def _unpack(path: Path, draft: Path) -> str:
    """Makes a model of a maker's file, which a browser may have renamed, and gives its name."""
    suffix = path.suffix.lower()
    if suffix == ".safetensors":
        return _convert_vision(path, draft)
    if suffix == ".zip":
        return _unzip_speech(path, draft)
    if suffix == ".onnx" and (found := VOICE_NAME.search(path.name)):
        return _copy_voice(path, found[0], draft)
    raise ModelError(
        f"{path.name} is not a model. Choose model.safetensors, a Vosk model's .zip, "
        f"or a Piper voice under its own name, such as {DEFAULTS['voice']}.onnx."
    )


def _convert_vision(weights: Path, draft: Path) -> str:
    _check(weights, "sha256", vision.SHA256)
    try:
        vision.convert(weights, draft)
    except ImportError as error:
        raise ModelError("The vision model needs Wayside's `vision` extra.") from error
    return DEFAULTS["vision"]


def _unzip_speech(path: Path, draft: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            tops = [each.filename.split("/")[0] for each in members if "final.mdl" in each.filename]
            if not (name := next(filter(SPEECH_NAME.fullmatch, tops), None)):
                raise ModelError(f"{path.name} holds no Vosk model.")
            if path.stem == name:
                _check(path, "sha256", SHA256.get(path.name))
            if sum(each.file_size for each in members) > shutil.disk_usage(draft).free:
                raise ModelError(f"There is no room on the disk for {name}.")
            # This keeps every file inside the folder, and checks its checksum.
            archive.extractall(draft.parent / "scratch")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ModelError(f"{path.name} is damaged or cut short. {_AGAIN}") from error
    (draft.parent / "scratch" / name).replace(draft)
    return name


def _copy_voice(path: Path, name: str, draft: Path) -> str:
    # A Mac leaves a hidden twin beside each file on a stick.
    beside = [each for each in path.parent.glob(f"*{escape(name)}*.json") if each.name[0] != "."]
    if not beside:
        raise ModelError(f"A voice has two files. Put {name}.onnx.json beside {path.name}.")
    _check(path, "sha256", SHA256.get(f"{name}.onnx"))
    shutil.copyfile(path, draft / f"{name}.onnx")
    shutil.copyfile(beside[0], draft / f"{name}.onnx.json")
    return name


def _try_voice(model: Path) -> None:
    """Has the voice say something, since no list of hashes comes with a stick."""
    if program := piper_program():
        try:
            with closing(PiperProcess(program, model)) as piper:
                piper.speak("1")
        except PiperError as error:
            raise ModelError(f"{model.name} is damaged or cut short. {_AGAIN}") from error


def _put_in_place(draft: Path, name: str) -> None:
    for path in (draft, *draft.rglob("*")):
        _hand_over(path)
        flush(path)
    place = models_folder() / name
    with suppress(FileNotFoundError):
        place.rename(draft.with_name("replaced"))
    draft.rename(place)
    flush(place.parent)


def _hand_over(path: Path) -> None:
    """Gives what was made with sudo to the account that owns the kiosk's data."""
    if os.geteuid() == 0:
        owner = models_folder().parent.stat()
        os.chown(path, owner.st_uid, owner.st_gid)
