import random
import stat
import struct
import zipfile
import zlib

import pytest

from kiosk.package import PackageError, open_package


def patch(path, old, new):
    data = path.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new))
    return path


def test_an_archive_is_known_by_its_content(archive):
    assert open_package(archive({"a.rea": "Hello."}, "mill.rea")).parts[0].text == "Hello."


@pytest.mark.parametrize(("encoding", "placeholder"), [("utf-8", "cafXX"), ("cp437", "cafX")])
def test_entry_names_without_the_utf8_flag(archive, encoding, placeholder):
    path = patch(archive({f"{placeholder}.rea": ""}), placeholder.encode(), "café".encode(encoding))
    assert open_package(path).parts[0].path == "café.rea"


@pytest.mark.parametrize(
    "name", ["../x", "a/../../x", "/x", "..\\x", "C:\\x", "\\x", ".git/../../x"]
)
def test_an_entry_that_escapes_is_refused(archive, refused, name):
    refused(archive({"a.rea": "", name: ""}), "path-traversal", "old-mill.reast", name)


def test_a_link_is_refused(archive, refused):
    link = zipfile.ZipInfo("x.png")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    refused(archive({"a.rea": "", link: "../x.png"}), "path-traversal", "x.png", "link")


def test_a_cut_archive_or_a_failed_download_is_refused(archive, refused):
    path = archive({"a.rea": "Hello."})
    for data in (path.read_bytes()[:-30], b"", b"<html>Not found</html>"):
        path.write_bytes(data)
        refused(path, "invalid-archive", "old-mill.reast", "cut short")


@pytest.mark.parametrize(("name", "content"), [("a.rea", b"Hello"), ("x.ogg", b"sound")])
def test_a_bad_checksum_is_refused(archive, refused, name, content):
    path = archive({"a.rea": "Hello", "x.ogg": bytes(9000) + b"sound"}, method=zipfile.ZIP_STORED)
    refused(patch(path, content, b"?????"), "invalid-archive", name, "damaged")


def test_damage_beyond_what_opening_verifies_gives_no_asset(archive, monkeypatch):
    monkeypatch.setattr("kiosk.package.archive.VERIFIED_BYTES", 100)
    path = archive({"a.rea": "", "x.ogg": bytes(9000) + b"sound"}, method=zipfile.ZIP_STORED)
    assert open_package(patch(path, b"sound", b"?????")).asset("x.ogg") is None


@pytest.mark.parametrize(
    ("field", "value", "code", "words"),
    [
        ("flag_bits", 1, "decrypt-no-key", "password"),
        ("compress_type", 9, "invalid-archive", "unsupported compression"),
        ("file_size", 3 * 1024**3, "size-exceeded", "2 GB"),
        ("file_size", 10, "invalid-archive", "damaged"),
    ],
)
def test_what_an_entry_declares_is_checked(tmp_path, refused, field, value, code, words):
    with zipfile.ZipFile(tmp_path / "a.reast", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("a.rea", "Hello. " * 10_000)
        setattr(zipped.getinfo("a.rea"), field, value)
    refused(tmp_path / "a.reast", code, "a.reast", words)


def test_random_damage_is_refused_or_changes_nothing_that_is_read(archive):
    path = archive({"manifest.json": {"parts": ["é.rea"]}, "é.rea": "Hello. " * 20})
    sound = path.read_bytes()
    rng = random.Random(1)
    for _ in range(500):
        data = bytearray(sound)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            package = open_package(path)
        except PackageError:
            continue
        assert package.parts[0].text == "Hello. " * 20


@pytest.mark.parametrize(("made_for", "found"), [(b"k\x96.rea", "kľ.rea"), (b"old.rea", "kû.rea")])
def test_a_unicode_path_counts_unless_the_entry_was_renamed(archive, made_for, found):
    entry, name = zipfile.ZipInfo("kX.rea"), "kľ.rea".encode()
    entry.extra = b"UT\1\0\0" + struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(made_for))
    entry.extra += name
    path = patch(archive({entry: ""}), b"kX.rea", b"k\x96.rea")
    assert open_package(path).parts[0].path == found
