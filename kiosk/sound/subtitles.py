"""Reads a film's subtitles, from WebVTT or SRT, through PyAV."""

import html
import io
import re
from collections.abc import Iterable
from typing import NamedTuple

from kiosk.package.errors import MediaError
from kiosk.package.files import File
from kiosk.text import NotUtf8Error, decoded

MOST_BYTES = 2_000_000
_NOT_SUBTITLES = "it holds no WebVTT or SRT subtitles"
_MARKUP = re.compile(r"</?[A-Za-z][^<>\n]*>|<[\d:.]+>|\{\\[^{}\n]*\}")


class Subtitle(NamedTuple):
    """Words, and the seconds between which they are shown."""

    start: float
    end: float
    text: str


def read_subtitles(file: File) -> list[Subtitle]:
    """A file's subtitles as plain text. It blocks, and raises `MediaError`."""
    import av

    if file.size > MOST_BYTES:
        raise MediaError(f"it is larger than {MOST_BYTES // 1_000_000} MB")
    try:
        text = decoded(file.read(MOST_BYTES)).lstrip()
        kind = "webvtt" if text.startswith("WEBVTT") else "srt"
        with av.open(io.BytesIO(text.encode()), "r", format=kind) as container:
            subtitles = [
                Subtitle(
                    float(packet.pts * packet.time_base),
                    float((packet.pts + packet.duration) * packet.time_base),
                    html.unescape(_MARKUP.sub("", bytes(packet).decode())).replace("\r", ""),
                )
                for packet in container.demux()
                if packet.pts is not None and packet.duration and packet.time_base
            ]
    except NotUtf8Error as error:
        raise MediaError(f"it {error}".removesuffix(".")) from None
    except (av.FFmpegError, ValueError) as error:
        raise MediaError(_NOT_SUBTITLES) from error
    if not subtitles:
        raise MediaError(_NOT_SUBTITLES)
    return subtitles


def text_at(subtitles: Iterable[Subtitle], seconds: float) -> str:
    return "\n".join(each.text.strip() for each in subtitles if each.start <= seconds < each.end)
