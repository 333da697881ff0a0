import numpy as np
from PIL import Image, ImageFilter

from hardware.camera.change_filter import RECHECK_EVERY, SETTLE_FRAMES, ChangeFilter
from hardware.camera.decoder import read_codes
from tests.rigs.devices.camera import qr
from tests.rigs.devices.supervised import on_loop


class CountingDecoder:
    """The real decoder, in this process, which can be made to miss."""

    def __init__(self, misses=lambda look, second_try: False):
        self.looks = 0
        self._misses = misses

    async def read_frame(self, grey, *, second_try):
        self.looks += 1
        return [] if self._misses(self.looks, second_try) else read_codes(grey, second_try=False)


def frames(count, held=None, at=(20, 20)):
    wall = Image.new("L", (320, 240), 170)
    if held:
        wall.paste(held, at)
    random = np.random.default_rng(0)
    for _ in range(count):
        noisy = np.asarray(wall) + random.normal(0, 4, (240, 320))
        yield Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


async def watch(scene, film):
    return [await scene.codes_in(frame) for frame in film]


@on_loop
async def test_a_still_scene_is_seldom_decoded():
    decoder = CountingDecoder()
    assert await watch(ChangeFilter(decoder), frames(4 * RECHECK_EVERY)) == [[]] * 4 * RECHECK_EVERY
    assert decoder.looks == SETTLE_FRAMES + 3


@on_loop
async def test_small_codes_shown_for_one_frame_each_are_all_read():
    scene = ChangeFilter(CountingDecoder())
    await watch(scene, frames(7))
    film = [*frames(1, qr("a", scale=2)), *frames(1, qr("b", scale=2)), *frames(1)]
    assert await watch(scene, film) == [["a"], ["b"], []]


@on_loop
async def test_a_code_is_read_as_soon_as_it_comes_into_focus():
    scene = ChangeFilter(CountingDecoder())
    code = qr("a", scale=3)
    assert await watch(scene, frames(7, code.filter(ImageFilter.GaussianBlur(4)))) == [[]] * 7
    assert await watch(scene, frames(1, code)) == [["a"]]


@on_loop
async def test_a_still_code_that_read_only_once_stays_in_view():
    scene = ChangeFilter(CountingDecoder(misses=lambda look, _: look > 1))
    assert await watch(scene, frames(40, qr("a"))) == [["a"]] * 40


@on_loop
async def test_a_moving_code_that_needs_the_second_try_is_found_and_then_kept():
    scene = ChangeFilter(CountingDecoder(misses=lambda _, second_try: not second_try))
    film = [frame for step in range(10) for frame in frames(1, qr("a"), at=(step * 5, 20))]
    assert await watch(scene, film) == [[]] * 3 + [["a"]] * 7
