import random

import pytest

from kiosk.package import open_package

STORY = "# Café\n\nThe miller’s „Gruß“ costs 5 €.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_stories_and_manifests_are_read_as_editors_save_them(folder, encoding, line_end):
    files = {"a.rea": STORY, "manifest.json": '{\n"title": "Café"\n}'}
    saved = {name: text.replace("\n", line_end).encode(encoding) for name, text in files.items()}
    package = open_package(folder(saved))
    assert (package.title, package.parts[0].text) == ("Café", STORY)
    guessed = [("manifest.json", 2, 14), ("a.rea", 1, 6)] if encoding == "cp1252" else []
    assert [(record.file, record.line, record.column) for record in package.records] == guessed


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        (b"One.\0\n", "One.\n"),
        ("Žltý kôň".encode() + b" caf\xe9", "Žltý kôň café"),
        ("Привет, старый мир.\n".encode("utf-16-le"), "Привет, старый мир.\n"),
        ("\ufeff物語".encode("utf-16-be"), "物語"),
        (b"One.\n\xef\xbb\xbfTwo.\x1a", "One.\nTwo."),
    ],
)
def test_awkward_text_is_kept(folder, data, text):
    assert open_package(folder({"a.rea": data}) / "a.rea").parts[0].text == text


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (random.Random(1).randbytes(2000), "binary"),
        (bytes(100), "binary"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"{\\rtf1\\ansi Hello}", "RTF"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=["noise", "zeros", "doc", "rtf", "pdf"],
)
def test_other_formats_are_refused(folder, refused, data, kind):
    refused(folder({"a.rea": data}) / "a.rea", "invalid-archive", "a.rea", kind, "plain text")


def test_a_word_document_is_not_taken_for_a_package(archive, refused):
    refused(archive({"word/document.xml": ""}, "a.rea"), "invalid-archive", "word processor")
