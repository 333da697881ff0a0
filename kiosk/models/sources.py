"""The kinds of model, and where their makers publish each one."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any, Literal
from urllib.parse import quote
from urllib.request import urlopen

from hardware.models import HUGGING_FACE
from hardware.vision import model as vision
from kiosk.text import closest

ModelKind = Literal["vision", "speech", "voice"]

PIPER = f"{HUGGING_FACE}/rhasspy/piper-voices/resolve/main"
VOSK = "https://alphacephei.com/vosk/models"
TIMEOUT_SECONDS = 15
"""A server may say nothing for so long."""

DEFAULTS: dict[ModelKind, str] = {
    "vision": "vision",
    "speech": "vosk-model-small-en-us-0.15",
    "voice": "en_US-ljspeech-medium",
}
SPEECH_NAME = re.compile(r"vosk-model[\w.-]+")
VOICE_NAME = re.compile(r"[a-z]{2,3}_[A-Z]{2}-\w+-(?:x_low|low|medium|high)")
SHA256 = {
    "vosk-model-small-en-us-0.15.zip": (
        "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498"
    ),
    "en_US-ljspeech-medium.onnx": (
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"
    ),
}
"""Of the defaults' files, however they come. Others are checked against their makers' lists."""


class ModelError(Exception):
    """A model cannot be had. Its text is for staff."""


@dataclass(frozen=True)
class RemoteFile:
    """One file on a maker's site."""

    url: str
    size: int
    md5: str | None = None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class RemoteModel:
    """A model as its maker lists it."""

    name: str
    language: str
    files: tuple[RemoteFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def kind_of(name: str) -> ModelKind | None:
    if SPEECH_NAME.fullmatch(name):
        return "speech"
    if VOICE_NAME.fullmatch(name):
        return "voice"
    return "vision" if name == DEFAULTS["vision"] else None


def find_model(name: str) -> RemoteModel:
    """Looks up a model by its name, or a default by its kind. Raises `ModelError`."""
    name = next((default for kind, default in DEFAULTS.items() if kind == name), name)
    kind = kind_of(name)
    offered = {model.name: model for model in published(kind)} if kind else {}
    if name not in offered:
        near = closest(name, offered or DEFAULTS)
        hint = f"Did you mean {near}?" if near else "See `wayside models list --help`."
        raise ModelError(f"There is no model called {name}. {hint}")
    return offered[name]


def published(kind: ModelKind) -> list[RemoteModel]:
    """What a maker offers. Raises `ModelError`."""
    if kind == "vision":
        return [RemoteModel(DEFAULTS[kind], "", (RemoteFile(vision.URL, vision.SIZE),))]
    url = f"{VOSK}/model-list.json" if kind == "speech" else f"{PIPER}/voices.json"
    try:
        with opened(url) as response:
            listed = json.load(response)
        models = list(_speech_models(listed) if kind == "speech" else _voices(listed))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ModelError(f"{url} is not a list of models. Does the network want a login?") from None
    return [model for model in models if kind_of(model.name) == kind]


@contextmanager
def opened(url: str) -> Iterator[Any]:
    """A server's response. A failure to open or to read it is a `ModelError`."""
    try:
        with urlopen(quote(url, safe=":/"), timeout=TIMEOUT_SECONDS) as response:
            yield response
    except (OSError, HTTPException) as error:
        raise ModelError(f"{url} cannot be fetched: {getattr(error, 'reason', error)}.") from error


def _speech_models(listed: Any) -> Iterator[RemoteModel]:
    for each in listed:
        if each["obsolete"] != "true" and each["type"] not in ("spk", "tts"):
            archive = RemoteFile(f"{VOSK}/{each['name']}.zip", int(each["size"]), each["md5"])
            yield RemoteModel(each["name"], each["lang_text"], (archive,))


def _voices(listed: Any) -> Iterator[RemoteModel]:
    for name, each in listed.items():
        files = tuple(
            RemoteFile(f"{PIPER}/{path}", int(file["size_bytes"]), file["md5_digest"])
            for path, file in each["files"].items()
            if path.endswith((f"/{name}.onnx", f"/{name}.onnx.json"))
        )
        yield RemoteModel(name, each["language"]["name_english"], files)
