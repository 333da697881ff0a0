"""Decodes every sound and film, through PyAV. It blocks, so it runs off the event loop.

A file is read a packet at a time, and only as its samples or frames are asked for. So memory does
not grow with its length, and a decoder that is not asked stands still. `_decoded` alone moves
through a file, and the file is seekable.
"""

import struct
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, dropwhile, groupby
from operator import attrgetter
from typing import IO, Any, Self

import numpy as np

from kiosk.package.errors import DAMAGED, MediaError
from kiosk.sound.track import RATE, Samples

LONGEST_SIDE = 960
_SLOWEST_TEMPO = 0.5
"""FFmpeg goes no lower."""
_MICROSECONDS = 1_000_000
MOST_PIXELS = 4096 * 2304
CONTAINERS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dv,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav,wv"
)
"""FFmpeg also knows playlists, which would have it open other files."""
_NO_DISPLAY_TIMES = ("avi", "asf")
"""FFmpeg guesses theirs, and the guesses come out of order."""

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class FilmFrame:
    size: tuple[int, int]
    rgba: bytes
    """From the top row down."""


@dataclass(frozen=True)
class Geometry:
    """How a film's stored pictures become upright ones with square pixels."""

    pixel_aspect: float
    """A stored pixel's width over its height."""
    transposed: bool = False
    across: int = 1
    """-1 if the columns are then reversed."""
    down: int = 1
    """-1 if the rows are."""

    @classmethod
    def of(cls, stream: Any, first: Any) -> Self:
        """Reads it from PyAV's stream and its first frame."""
        aspect = float(stream.sample_aspect_ratio or 1)
        matrix = first.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls(aspect)
        # It takes (x, y) to (ax + cy, bx + dy). An odd angle gets the nearest quarter turn.
        a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
        transposed = abs(b) > abs(a)
        across, down = (c, b) if transposed else (a, d)
        return cls(aspect, transposed, -1 if across < 0 else 1, -1 if down < 0 else 1)

    def frame(self, picture: Any) -> FilmFrame:
        """Makes an upright frame of one of PyAV's."""
        size = picture.width * self.pixel_aspect, picture.height
        zoom = min(1, LONGEST_SIDE / max(size))
        width, height = (max(1, round(side * zoom)) for side in size)
        rgba = picture.to_ndarray(width=width, height=height, format="rgba")
        pixels = rgba.view(np.uint32)[..., 0]  # Whole pixels move much faster than their bytes.
        pixels = (pixels.T if self.transposed else pixels)[:: self.down, :: self.across]
        return FilmFrame((pixels.shape[1], pixels.shape[0]), pixels.tobytes())


def sound(
    opener: Opener, *, faster: float = 1, tempo: float = 1, optional: bool = False, start: float = 0
) -> Generator[Samples, None, None]:
    """Decodes sound as stereo at `RATE`. Raises `MediaError`.

    `faster` raises the pitch too, and `tempo` does not. A film's sound is `optional`: it may have
    none. `start` is in seconds.
    """
    with _open(opener) as container:
        if not container.streams.audio:
            if optional:
                return
            raise MediaError("it has no sound")
        pieces = _decoded(container, container.streams.audio)
        if start:
            wanted = (next(pieces).time or 0) + start
            pieces = _decoded(container, container.streams.audio, wanted)
            pieces = dropwhile(lambda piece: (piece.time or 0) < wanted, pieces)
        # Recordings that were joined end to end may differ in their rate or channels.
        for _, alike in groupby(pieces, _sample_format):
            yield from _resampled(_at_tempo(alike, tempo), faster)


def frames(
    opener: Opener, start: float = 0
) -> Generator[tuple[float, Callable[[], FilmFrame]], None, None]:
    """Each frame's due time in seconds, and a call that makes it, which a late one is spared.

    Raises `MediaError`.
    """
    with _open(opener) as container:
        streams = [one for one in container.streams.video if not _has(one, "attached_pic")]
        if not streams:
            raise MediaError("it has no moving pictures")
        stream = _best(streams)
        if stream.codec_context.width * stream.codec_context.height > MOST_PIXELS:
            raise MediaError("it is larger than 4K")
        stream.codec_context.thread_type = "AUTO"
        pictures = _decoded(container, [stream])
        first = next(pictures)
        geometry, rate = Geometry.of(stream, first), float(stream.guessed_rate or 25)
        stamp_of = attrgetter("dts" if container.format.name in _NO_DISPLAY_TIMES else "pts")
        origin, due = stamp_of(first) or 0, start - 1 / rate
        if start:
            pictures = _decoded(container, [stream], float(origin * stream.time_base) + start)
        for picture in pictures if start else chain([first], pictures):
            stamp = stamp_of(picture)
            due = due + 1 / rate if stamp is None else float((stamp - origin) * stream.time_base)
            if due >= start or not start:
                yield due, partial(geometry.frame, picture)


def duration(opener: Opener) -> float | None:
    """A clip's length in seconds, if its file tells it. Raises `MediaError`."""
    with _open(opener) as container:
        return container.duration / _MICROSECONDS if container.duration else None


def check_sound(opener: Opener, *, optional: bool = False) -> None:
    """Decodes a sound's beginning. Raises `MediaError`."""
    with closing(sound(opener, optional=optional)) as samples:
        next(samples, None)


def check_film(opener: Opener) -> None:
    """Decodes a film's first frame, and the beginning of its sound. Raises `MediaError`."""
    with closing(frames(opener)) as pictures:
        _, make = next(pictures)
        make()
    check_sound(opener, optional=True)


@contextmanager
def _open(opener: Opener) -> Iterator[Any]:
    import av  # It is large, and many stories are silent.

    options: dict[str, Any] = {"container_options": {"format_whitelist": CONTAINERS}}
    if av.__version__.startswith("18."):  # It alone refuses a title that is not UTF-8.
        options["metadata_errors"] = "replace"
    with opener() as file:
        try:
            with av.open(file, "r", **options) as opened:
                yield opened
        except (av.FFmpegError, OSError, ValueError) as error:
            raise MediaError(DAMAGED) from error


def _has(stream: Any, disposition: str) -> bool:
    return bool(stream.disposition & getattr(type(stream.disposition), disposition))


def _best(streams: Any) -> Any:
    """The default stream of those that can be decoded. A phone may add one of its own kind."""
    known = [stream for stream in streams if stream.codec_context]
    if not known:
        raise MediaError(f"its {streams[0].type} is of a kind that cannot be decoded")
    return max(known, key=lambda stream: _has(stream, "default"))


def _decoded(container: Any, streams: Any, seek: float | None = None) -> Iterator[Any]:
    """PyAV's frames, of the best of these streams. From the beginning, there is at least one.

    With `seek`, they begin at or before that second.
    """
    import av
    from av.stream import Discard

    stream, count = _best(streams), 0
    for other in container.streams:
        if other.index != stream.index:
            other.discard = Discard.all
    if seek is not None:
        with suppress(av.FFmpegError):  # A file with no index is decoded up to that second.
            container.seek(round(seek * _MICROSECONDS))
    for packet in container.demux(stream):
        # A tag in mid-file or a damaged packet costs only its own moment.
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                count += 1
                yield frame
    if not count and seek is None:
        raise MediaError(DAMAGED)


def _sample_format(piece: Any) -> tuple[str, str, int]:
    return piece.format.name, piece.layout.name, piece.sample_rate


def _at_tempo(pieces: Iterator[Any], tempo: float) -> Iterator[Any]:
    import av

    if tempo == 1:
        yield from pieces
        return
    first, graph = next(pieces), av.filter.Graph()
    source = graph.add_abuffer(
        format=first.format.name, layout=first.layout.name, sample_rate=first.sample_rate
    )
    stretch = graph.add("atempo", str(max(tempo, _SLOWEST_TEMPO)))
    graph.link_nodes(source, stretch, graph.add("abuffersink")).configure()
    for piece in chain([first], pieces, [None]):
        graph.push(piece)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.pull()


def _resampled(pieces: Iterator[Any], faster: float) -> Iterator[Samples]:
    import av

    first = next(pieces)
    # FFmpeg would make mono quieter as it spread it, and let surround sound clip.
    layout, channels = ("mono", 1) if first.layout.nb_channels == 1 else ("stereo", 2)
    resampler = av.AudioResampler("flt", layout, RATE, options={"rematrix_maxval": "1"})
    for piece in chain([first], pieces, [None]):
        if piece:
            piece.sample_rate, piece.pts = round(piece.sample_rate * faster), None
        for done in resampler.resample(piece):
            samples = np.asarray(done.to_ndarray(), np.float32).reshape(-1, channels)
            yield np.nan_to_num(samples.repeat(2 // channels, axis=1), copy=False)
