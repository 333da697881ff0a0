import pytest

from kiosk.package import open_package

STORY = "# Café\n\nThe miller’s „Gruß“ costs 5 €.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stories_and_manifests_are_read_as_editors_save_them(folder, encoding, line_end):
    files = {"a.rea": STORY, "manifest.json": '{\n"title": "Café"\n}'}
    saved = {name: text.replace("\n", line_end).encode(encoding) for name, text in files.items()}
    package = open_package(folder(saved))
    assert (package.title, package.parts[0].text) == ("Café", STORY)


@pytest.mark.parametrize("name", ["a.rea", "b.rext", "manifest.json", "reast.json"])
@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-le", "utf-32"])
def test_no_other_encoding_is_guessed(folder, refused, name, encoding):
    files = {"a.rea": "Hello.", name: "Čo je nové, ľudia".encode(encoding)}
    refused(folder(files), "invalid-archive", name, "line 1", "Save it as UTF-8")


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        ("\ufeff物語".encode("utf-16-be"), "物語"),
        (b"One.\n\xef\xbb\xbfTwo.\x1a", "One.\nTwo."),
    ],
)
def test_awkward_text_is_kept(folder, data, text):
    assert open_package(folder({"a.rea": data}) / "a.rea").parts[0].text == text


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (bytes(range(1, 100)), "binary"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"{\\rtf1\\ansi Hello}", "RTF"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=["controls", "doc", "rtf", "pdf"],
)
def test_other_formats_are_refused(folder, refused, data, kind):
    refused(folder({"a.rea": data}) / "a.rea", "invalid-archive", "a.rea", kind, "plain text")


def test_a_word_document_is_not_taken_for_a_package(archive, refused):
    refused(archive({"word/document.xml": ""}, "a.rea"), "invalid-archive", "word processor")


def test_a_preset_that_is_no_number_is_named(folder):
    package = open_package(folder({"a.rea": "Hello.", "reast.json": '{"price": NaN}'}))
    assert (package.presets, "NaN is not a number" in package.diagnostics[0].message) == ({}, True)
