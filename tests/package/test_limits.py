import io
import os
import struct
import zipfile

import pytest
from PIL import Image

from kiosk.package import open_package


def picture(kind, mode="RGB", **options):
    stream = io.BytesIO()
    Image.new(mode, (300, 200)).save(stream, kind, **options)
    return stream.getvalue()


def test_too_many_files(archive, refused):
    files = {"a.rea": "", **dict.fromkeys(map(str, range(20_000)), "")}
    refused(archive(files), "too-many-entries", "20,000 files")


@pytest.mark.parametrize("is_zip64", [False, True])
@pytest.mark.parametrize("limit", ["_MOST_ENTRIES", "_LONGEST_LIST"])
def test_a_crowded_archive_is_refused_before_its_list_is_read(
    archive, refused, monkeypatch, limit, is_zip64
):
    if is_zip64:
        monkeypatch.setattr("zipfile.ZIP_FILECOUNT_LIMIT", 1)
    path = archive(dict.fromkeys(["a.rea", "b", "c"], ""))
    with zipfile.ZipFile(path, "a") as written:
        written.comment = b"x" * 0xFFFF
    assert (b"PK\6\6" in path.read_bytes()) == is_zip64
    assert open_package(path).file("c")
    monkeypatch.setattr(f"kiosk.package.archive.{limit}", 2)
    monkeypatch.delattr("zipfile.ZipFile")
    refused(path, "too-many-entries", "20,000 files")


def test_hidden_files_do_not_count(folder, refused, monkeypatch):
    monkeypatch.setattr("kiosk.package.limits.MAX_FILES", 2)
    root = folder(dict.fromkeys(["a.rea", "b", ".git/1", ".git/2", "Thumbs.db"], ""))
    assert open_package(root).file("b")
    (root / "c").touch()
    refused(root, "too-many-entries", "2 files")


def test_a_folder_that_is_too_large(folder, refused):
    root = folder({"a.rea": "", "film.mp4": ""})
    os.truncate(root / "film.mp4", 2 * 1024**3 + 1)
    refused(root, "size-exceeded", "old-mill", "2 GB")


def test_a_story_file_that_is_too_large(packed, refused):
    refused(packed({"a.rea": b"a" * (20 * 1024**2 + 1)}), "size-exceeded", "a.rea", "20 MB")


@pytest.mark.parametrize(
    "image",
    [
        *(pytest.param(picture(kind), id=kind) for kind in ("PNG", "JPEG", "GIF", "BMP", "TIFF")),
        pytest.param(picture("WEBP"), id="lossy WebP"),
        pytest.param(picture("WEBP", lossless=True), id="lossless WebP"),
        pytest.param(picture("WEBP", "RGBA"), id="extended WebP"),
    ],
)
def test_images_are_measured_whatever_their_name(packed, refused, monkeypatch, image):
    path = packed({"a.rea": "", "art.dat": image})
    assert open_package(path).asset("art.dat") == image
    monkeypatch.setattr("kiosk.package.images.MAX_IMAGE_PIXELS", 300 * 200 - 1)
    refused(path, "size-exceeded", "art.dat", "300x200")


def test_a_huge_image_is_refused_or_withheld_from_a_lone_story(folder, refused):
    huge = picture("JPEG").replace(struct.pack(">HH", 200, 300), struct.pack(">HH", 20_000, 30_000))
    root = folder({"a.rea": "", "huge.jpg": huge, "broken.jpg": b"\xff\xd8\xff"})
    refused(root, "size-exceeded", "huge.jpg", "30000x20000", "50 megapixels")
    lone = open_package(root / "a.rea")
    assert (lone.file("huge.jpg"), lone.asset("huge.jpg")) == (None, None)
    assert lone.file("broken.jpg")
