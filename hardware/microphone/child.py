"""The program that records and recognises. Sound never leaves it, and a crash costs only it.

Its argument is the options, as JSON. Each line in or out is a JSON list: a name, then arguments.

    in:  expect PATTERNS · start · stop
    out: ready MISSING_WORDS · alive · level DECIBELS · closed · heard TEXT BEGAN_AT ·
         fault STATE ADVICE
"""

import json
import os
import queue
import resource
import sys
import threading
import time
from typing import Any, TextIO

from hardware.health import DeviceError
from hardware.microphone.capture import CHUNK_SECONDS, Capture, Chunk
from hardware.microphone.noise import loudness
from hardware.microphone.options import MicrophoneOptions
from hardware.microphone.recognition import SpeechRecogniser, Utterance

CHECK_SECONDS = 2.0
_LEVEL_CHUNKS = 2
_OVERLAP_CHUNKS = 5
"""The end of a silence is heard again, since a word may have just begun in it."""


class Listener:
    """The child's loop: it takes requests, records an utterance, and reports it."""

    def __init__(
        self, options: MicrophoneOptions, requests: queue.Queue[list[Any]], replies: TextIO
    ) -> None:
        self._requests = requests
        self._replies = replies
        self._push_to_talk = options.push_to_talk
        self._most_chunks = round(options.longest_seconds / CHUNK_SECONDS)
        self._patterns: list[str | None] | None = None
        # The microphone comes first, so that retrying an absent one does not load the model.
        self._capture = Capture(options.device)
        self._recogniser = SpeechRecogniser(options.model, self._capture.rate)

    def run(self) -> None:
        hear = self._hear_one if self._push_to_talk else self._hear_all
        while True:
            try:
                self._handle(*self._requests.get(timeout=CHECK_SECONDS))
            except queue.Empty:
                self._capture.check()
                _reply(self._replies, "alive")
            self._learn_patterns()
            if self._capture.recording:
                hear()

    def _handle(self, request: str, *arguments: Any) -> None:
        if request == "expect":
            (self._patterns,) = arguments
        elif request == "start" and not self._capture.recording:
            self._capture.start()
        elif request == "stop":
            self._close()

    def _learn_patterns(self) -> None:
        if self._patterns is not None:
            _reply(self._replies, "ready", self._recogniser.expect(self._patterns).missing)
            self._patterns = None

    def _hear_one(self) -> None:
        began_at = time.monotonic()
        heard: Utterance | None = None
        chunks: list[Chunk] = []
        left = self._most_chunks
        while not heard and left > 0 and self._capture.recording:
            overlap = chunks[-_OVERLAP_CHUNKS:]
            chunks = self._until_pause(overlap, left)
            left -= len(chunks) - len(overlap)
            heard = self._recogniser.finish()
        self._close()
        self._capture.discard()
        if heard:
            self._report(heard, chunks)
        else:
            _reply(self._replies, "heard", "", began_at)

    def _hear_all(self) -> None:
        overlap: list[Chunk] = []
        while True:
            chunks = self._until_pause(overlap, self._most_chunks)
            if heard := self._recogniser.finish():
                self._report(heard, chunks)
            overlap = [] if heard else chunks[-_OVERLAP_CHUNKS:]
            self._learn_patterns()

    def _until_pause(self, overlap: list[Chunk], most: int) -> list[Chunk]:
        chunks = list(overlap)
        for chunk in overlap:
            self._recogniser.feed(chunk.sound)
        for _ in range(most):
            # After a stop, a new start must wait for the next utterance.
            while self._capture.recording and not self._requests.empty():
                self._handle(*self._requests.get())
            if (latest := self._capture.read()) is None:
                break
            chunks.append(latest)
            if len(chunks) % _LEVEL_CHUNKS == 0:
                lately = b"".join(chunk.sound for chunk in chunks[-_LEVEL_CHUNKS:])
                _reply(self._replies, "level", round(loudness(lately)))
            if self._recogniser.feed(latest.sound) and self._capture.recording:
                break
        return chunks

    def _close(self) -> None:
        if self._capture.recording:
            self._capture.stop()
            _reply(self._replies, "closed")

    def _report(self, heard: Utterance, chunks: list[Chunk]) -> None:
        first = chunks[min(int(heard.start / CHUNK_SECONDS), len(chunks) - 1)]
        _reply(self._replies, "heard", heard.text, first.began_at)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core file would hold sound.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    # Whatever a library prints must not be taken for a reply.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests: queue.Queue[list[Any]] = queue.Queue()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()
    try:
        Listener(MicrophoneOptions.model_validate_json(sys.argv[1]), requests, replies).run()
    except DeviceError as error:
        _reply(replies, "fault", error.state, str(error))
    finally:
        os._exit(1)  # PortAudio's own clean-up can hang on a lost device.


def _read_requests(requests: queue.Queue[list[Any]]) -> None:
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)  # The parent has gone, and nobody must be left listening.


def _reply(replies: TextIO, *message: object) -> None:
    print(json.dumps(message), file=replies, flush=True)


if __name__ == "__main__":
    main()
