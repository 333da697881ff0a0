"""Finds the codes in front of the camera, and skips frames that have not changed."""

from typing import cast

from PIL import Image, ImageChops

from hardware.camera.decoder_process import DecoderProcess

BLOCK_PIXELS = 4
"""Frames are compared by the means of blocks this wide, which evens out the sensor's noise."""
CHANGE_LEVELS = 14
"""The picture has changed when any one block has, by this much out of 255."""
SECOND_TRY_EVERY = 4
"""The slow decoder gets one changing frame in this many."""
SETTLE_FRAMES = SECOND_TRY_EVERY
"""Frames decoded after each change, so that both decoders see what has come to rest."""
RECHECK_EVERY = 15
"""A still picture is decoded once in this many frames, for changes too faint to notice."""


class ChangeFilter:
    """Remembers the codes of a still picture, so that the decoder can rest."""

    def __init__(self, decoder: DecoderProcess) -> None:
        self._decoder = decoder
        self._frames = 0
        self._still_frames = 0
        self._at_last_change: Image.Image | None = None
        self._codes: list[str] = []

    async def codes_in(self, grey: Image.Image) -> list[str]:
        """The codes in view in this, the next frame."""
        self._frames += 1
        had_codes = bool(self._codes)
        if self._notice_change(grey):
            self._still_frames = 0
            self._codes = []
        else:
            self._still_frames += 1

        settling = self._still_frames < SETTLE_FRAMES
        if settling or self._still_frames % RECHECK_EVERY == 0:
            second_try = had_codes or not settling or self._frames % SECOND_TRY_EVERY == 0
            found = await self._decoder.read_frame(grey, second_try=second_try)
            # While nothing moves, a code that reads only now and then has not gone anywhere.
            self._codes = list(dict.fromkeys(self._codes + found))
        return self._codes

    def _notice_change(self, grey: Image.Image) -> bool:
        # Not against the previous frame: a slow change must add up to one.
        before, now = self._at_last_change, grey.reduce(BLOCK_PIXELS)
        if before is not None:
            _, greatest = cast(tuple[int, int], ImageChops.difference(before, now).getextrema())
            if greatest < CHANGE_LEVELS:
                return False
        self._at_last_change = now
        return True
