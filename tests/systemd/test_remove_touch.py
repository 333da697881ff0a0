import codecs
import runpy

import pytest

from tests.rigs.devices.pi import SYSTEMD

without_touch = runpy.run_path(SYSTEMD / "remove_touch.py")["without_touch"]

CASES = [
    ('[screen]\ntouch = "mtdev"\nrotation = 90\n', "[screen]\nrotation = 90\n"),
    ("[screen] # Hall é\n  touch='mouse' # Tried\n\n[nfc]", "[screen] # Hall é\n\n[nfc]"),
    ('[ "screen" ]\n"touch" = """\nmtdev"""', '[ "screen" ]\n'),
    ('[screen]\n"t\\u006fuch" = true\n', "[screen]\n"),
    ('screen.touch = "mtdev"\nscanner = true\n', "scanner = true\n"),
    ("'screen' . \"touch\" = '''mtdev'''\n", "\n"),
    ('screen = { touch = "mtdev", rotation = 90 }\n', "screen = { rotation = 90 }\n"),
    ('screen = { rotation = 90, touch = "mtdev" } # a\n', "screen = { rotation = 90 } # a\n"),
    ('screen={size="1,a=b",touch="mtdev",rotation=0}', 'screen={size="1,a=b",rotation=0}'),
    ('screen = {touch = "mtdev"}\n', "screen = {}\n"),
    (
        'story = """\ntouch = "x"\n"""\n[own]\ntouch = "x"\n[screen]\n# touch = "x"\ntouch = "x"\n',
        'story = """\ntouch = "x"\n"""\n[own]\ntouch = "x"\n[screen]\n# touch = "x"\n',
    ),
]
WAYS = [
    (b"", "utf-8"),
    (b"", "cp1252"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
]


@pytest.mark.parametrize(("before", "after"), CASES)
def test_only_touch_goes_however_the_file_was_written_and_saved(before, after):
    for mark, encoding in WAYS:
        for ending in ("\n", "\r\n", "\r") if after.strip() else "\n":
            old, new = (mark + t.replace("\n", ending).encode(encoding) for t in (before, after))
            assert without_touch(old) == new
            assert without_touch(new) == new
