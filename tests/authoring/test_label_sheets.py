from contextlib import closing

import pypdfium2
import pytest
from typer.testing import CliRunner

from hardware.camera.decoder import read_codes
from kiosk.authoring.labels.stickers import plan_labels
from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.commands import Input, TypeCode
from kiosk.engine.view import paragraphs
from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from kiosk.storage.store import Store
from tests.rigs.visitor import NOON, compiled

PREFIX = "https://museum.example/s/"
STORY = r"""
{define action knock name="Knock", scan="^door$"}
{define card one trigger=scan, match="bench-1\b", name="<b>One</b> **1** \{nb\}" begin}one{end card}
{define card ten trigger=scan, match="bench-10", name="Ten 🦋" begin}ten{end card}
{define card gate trigger=scan, match="^باب 100%/$", name="باب المدينة" begin}gate{end card}
{define card cafe trigger=scan, match="^café-(?!1)\d{3}$", name="NAME" begin}cafe{end card}
{define card url trigger=scan, match="^https://old\.example/\w+$" begin}url{end card}
{define card museum trigger=scan, match="museum" begin}museum{end card}
{define card long trigger=scan, match="^long[a-z]{300}$" begin}long{end card}
{define card shadowed trigger=scan, match="museum-shop" begin}shadowed{end card}
{define card spare name="Spare" begin}spare{end card}
{on scan "BELL" begin}bell{end on}
* hidden [&knock]
  knock
* [Leave]
""".replace("NAME", "A long name " * 40)
WOKEN = {"knock", "one", "ten", "gate", "cafe", "url", "museum", "long", "bell"}


@pytest.fixture
def story(tmp_path):
    (tmp_path / "old-mill.rea").write_text(STORY)
    return tmp_path / "old-mill.rea"


def labels(story, *options):
    arguments = ["labels", story, "-o", story.with_suffix(".pdf"), *options]
    return CliRunner().invoke(app, list(map(str, arguments)))


def scanned(story):
    """Whole pages at 72 dots to the inch."""
    pages = pypdfium2.PdfDocument(story.with_suffix(".pdf"))
    return [code for page in pages for code in read_codes(page.render(grayscale=True).to_pil())]


def woken(program, commands, bindings):
    views = (Reading.start(program, 1, NOON, bindings=bindings).apply(each) for each in commands)
    return sorted(paragraphs(view.blocks)[-1] for view in views)


def test_the_printed_labels_wake_every_card(story):
    result = labels(story)
    assert result.exit_code == 0
    assert 'No label for card "shadowed"' in result.output
    program = load_story(story).program
    assert woken(program, [Input("scan", x) for x in scanned(story)], Bindings()) == sorted(WOKEN)

    pages = pypdfium2.PdfDocument(story.with_suffix(".pdf"))
    text = "\n".join(page.get_textpage().get_text_bounded() for page in pages)
    codes = [line for line in text.splitlines() if line.isdigit()]
    assert woken(program, map(TypeCode, codes), Bindings()) == sorted(WOKEN)
    assert all(words in text for words in ("Old mill", "<b>One</b> **1** {nb}", "…"))
    assert round(pages[0].get_width()) == 595


def test_a_site_adds_its_bindings_and_its_prefix(story, tmp_path):
    loaded = load_story(story)
    with closing(Store(tmp_path / "wayside.db")) as store:
        book = BindingStore(store)
        book.set_url_prefix(PREFIX)
        book.add(loaded, Binding("scan", "bench-10", "spare"))
        bindings = book.of(loaded)
    result = labels(story, "--site", "--data", tmp_path, "--paper", "Letter")
    assert 'No label for card "ten": this kiosk has bound bench-10 to "spare"' in result.output
    codes = scanned(story)
    assert [code for code in codes if not code.startswith(PREFIX)] == ["https://old.example/1"]
    inputs = [Input("scan", code) for code in codes]
    assert woken(loaded.program, inputs, bindings) == sorted(WOKEN - {"ten"} | {"spare"})
    assert pypdfium2.PdfDocument(story.with_suffix(".pdf"))[0].get_size() == (612, 792)


def test_a_shared_label_says_so_and_a_doubtful_code_is_not_printed():
    program = compiled("""
        {define card day trigger=scan, match="^plumless$" when story.day begin}Day.{end card}
        {define card night trigger=scan, match="^plumless$" when !story.day begin}Dark.{end card}
    """)
    plan = plan_labels(program)
    [sticker] = plan.stickers
    assert (sticker.name, sticker.small_print[:17]) == ("day / night", "Shared by 2 cards")
    assert "`when` decides" in plan.notes[0]
    same_checksum = Bindings([Binding("scan", "buckeroo", "day")])
    assert [each.code for each in plan_labels(program, same_checksum).stickers] == ["", ""]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("Only words.", [], "Nothing to print"),
        ('{scan target="' + "x" * 3000 + '"}', [], "too long for a QR code"),
        ('{scan target="A"}', ["--paper", "a3"], "a4 or letter"),
        ('{scan target="A"}', ["--prefix", "no address"], "https://"),
        ('{scan target="A"}', ["--site", "--data", "nowhere"], "--data"),
        ('{scan target="A"}', ["-o", "old-mill.rea"], "must end in .pdf"),
        ('{scan target="A"}', ["-o", "nowhere/a.pdf"], "cannot be written"),
    ],
    ids=range(7),
)
def test_what_cannot_be_printed_is_explained(story, monkeypatch, text, options, cause):
    monkeypatch.chdir(story.parent)
    story.write_text(text)
    result = labels(story, *options)
    assert (result.exit_code, cause in result.output) == (2, True)
    assert list(story.parent.iterdir()) == [story]
