import base64
import hashlib

import pytest

from kiosk.package import open_package

DIGEST = hashlib.sha256(b"Hello.\r\n").digest()


@pytest.fixture
def described(folder):
    return lambda manifest: folder({"manifest.json": manifest, "a.rea": "Hello.\r\n", "c.png": ""})


def test_what_the_manifest_says_is_kept(described):
    said = {"id": "m1", "title": "Mlyn", "version": "2.0.1", "language": "sk", "intro": "Voda."}
    manifest = {
        **said,
        "cover": "./C.png",
        "domains": {"story": "物語"},
        "author": [],
        "rea": "1.0",
    }
    package = open_package(described(manifest))
    assert {key: getattr(package, key) for key in said} == said
    assert (package.cover, package.domains, package.diagnostics) == ("c.png", {"story": "物語"}, ())


def test_a_loose_manifest_is_understood(described):
    text = '{"rea": 1, "version": 1.10, "title": "Mill, 1884!", "parts": "a.rea", "intro": null}'
    package = open_package(described(text))
    assert (package.id, package.version, package.intro) == ("mill-1884", "1.10", "")
    assert package.diagnostics == ()


def test_oddities_become_records(described):
    text = '{"rea": "1.3",\n "titel": "x",\n"domains": {"world": "w"},\n"cover": "gone.png"}'
    package = open_package(described(text))
    assert [(r.code, r.severity, r.line, r.column) for r in package.diagnostics] == [
        ("pkg/manifest-older-minor", "degraded", 1, 2),
        ("pkg/manifest-unknown-key", "info", 2, 2),
        ("pkg/manifest-unknown-key", "info", 3, 13),
        ("env/missing-image", "degraded", 1, 1),
    ]
    assert '"title"' in package.diagnostics[1].hint
    assert (package.cover, package.domains) == (None, {})


@pytest.mark.parametrize(
    ("manifest", "code", "words"),
    [
        ('{\r\n"title": "x"\r\n"id": 1}', "manifest-invalid-json", "line 3, column 1"),
        ("", "manifest-invalid-json", "empty"),
        ('{"title": "x",\n}', "manifest-invalid-json", "remove the comma"),
        ("// Mill\n{}", "manifest-invalid-json", "no comments"),
        ("{“title”: 1}", "manifest-invalid-json", "straight double quotes"),
        pytest.param("[" * 100_000, "manifest-invalid-json", "nested", id="deep"),
        ("[]", "manifest-schema-error", "object"),
        ({"title": ["x"]}, "manifest-schema-error", '"title" must be text'),
        ({"title": True}, "manifest-schema-error", '"title" must be text'),
        ({"parts": 3}, "manifest-schema-error", '"parts" must be a list'),
        ({"parts": ["a.rea", {"name": "B"}]}, "manifest-schema-error", 'entry 2 of "parts"'),
        ({"parts": ["b.rea"]}, "manifest-schema-error", '"b.rea", which is missing'),
        ({"integrity": {"a.rea": []}}, "manifest-schema-error", '"a.rea" in "integrity"'),
        ({"domains": {"story": "part"}}, "manifest-schema-error", "taken"),
        ({"domains": {"story": "x", "part": "x"}}, "manifest-schema-error", "taken"),
        ({"domains": {"story": "a.b"}}, "manifest-schema-error", "not a valid name"),
        ({"rea": "new"}, "manifest-schema-error", '"rea" must be a version'),
        ({"rea": "2.0", "parts": 3}, "manifest-unsupported-version", "2.0"),
        ({"parts": ["../a.rea"]}, "path-traversal", "../a.rea"),
        ({"decks": ["C:\\deck"]}, "path-traversal", "C:\\deck"),
        ({"integrity": {"/a.rea": "0"}}, "path-traversal", "/a.rea"),
        ({"integrity": {"b.rea": "0"}}, "integrity-mismatch", '"b.rea", which is missing'),
    ],
)
def test_a_bad_manifest_is_refused(described, refused, manifest, code, words):
    refused(described(manifest), code, "manifest.json", words)


@pytest.mark.parametrize("prefix", ["", "sha256-", "SHA256:"])
@pytest.mark.parametrize("spelling", [DIGEST.hex().upper(), base64.b64encode(DIGEST).decode()])
def test_integrity_covers_the_bytes_as_saved(described, refused, prefix, spelling):
    root = described({"integrity": {"a.rea": prefix + spelling}})
    assert open_package(root).parts[0].text == "Hello.\n"
    (root / "a.rea").write_text("Hullo.")
    refused(root, "integrity-mismatch", "a.rea", "hash")


@pytest.mark.parametrize(("language", "is_odd"), [("Slovak", 1), ("sk", 0), ("zh_Hant-TW", 0)])
def test_a_language_that_is_no_tag_is_warned_of(described, language, is_odd):
    diagnostics = open_package(described({"language": language})).diagnostics
    assert [each.severity for each in diagnostics] == ["warning"] * is_odd
