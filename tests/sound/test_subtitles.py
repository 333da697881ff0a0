"""Subtitles as their editors save them."""

import io
from functools import partial

import pytest

from kiosk.authoring.pack import pack_story
from kiosk.package.errors import MediaError
from kiosk.package.files import File
from kiosk.package.story import load_story
from kiosk.site.stories.checks import check_story
from kiosk.sound.subtitles import read_subtitles
from tests.rigs.sound import movie

VTT = """WEBVTT - The last shift

STYLE
::cue { color: red }

first
00:01.000 --> 00:02.500 align:start
<v Siân>Tŷ <i>Mawr</i> &amp; {co}
1 &lt; 2

NOTE checked by the curator

second
00:00:03.000 --> 00:00:04.000
1984
"""
SRT = """
1
00:00:01,000 --> 00:00:02,500
{\\an8}Tŷ <i>Mawr</i> & {co}
1 < 2

2
00:00:03,000 --> 00:00:04,000
1984

"""


def read(data):
    return read_subtitles(File("a", "a", len(data), partial(io.BytesIO, data)))


@pytest.mark.parametrize("text", [VTT, SRT])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_subtitles_are_plain_text(text, encoding, newline):
    data = text.replace("\n", newline).encode(encoding)
    assert read(data) == [(1, 2.5, "Tŷ Mawr & {co}\n1 < 2"), (3, 4, "1984")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no WebVTT"),
        (b"WEBVTT\n", "no WebVTT"),
        (b"Hello", "no WebVTT"),
        (b"\xe2n", "UTF-8"),
        pytest.param(
            b"WEBVTT\n\n00:01.000 --> 00:02.000\n&#" + b"9" * 5000, "no WebVTT", id="number"
        ),
    ],
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(MediaError, match=cause):
        read(data)


def test_they_are_checked_and_packed(tmp_path):
    (folder := tmp_path / "story").mkdir()
    (folder / "story.rea").write_text('[>A film < a.mp4, subtitles="a.vtt"]\n')
    (folder / "a.mp4").write_bytes(movie([(0, 0, 0)]))
    assert [each.code for each in check_story(load_story(folder))] == ["link/missing-media"]
    (folder / "a.vtt").write_text("A transcript with no times.")
    assert [each.code for each in check_story(load_story(folder))] == ["link/unreadable-media"]
    (folder / "a.vtt").write_text(VTT)
    pack_story(folder, tmp_path / "a.reast")
    assert len(read_subtitles(load_story(tmp_path / "a.reast").package.file("a.vtt"))) == 2
