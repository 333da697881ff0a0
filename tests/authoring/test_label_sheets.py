from contextlib import closing
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image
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
from tests.rigs.browser import run_chromium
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


def scanned(story, scale=1):
    """Whole pages at 72 dots to the inch, times `scale`."""
    pages = pypdfium2.PdfDocument(story.with_suffix(".pdf"))
    return [
        code for page in pages for code in read_codes(page.render(scale, grayscale=True).to_pil())
    ]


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
    assert (*sticker.names, sticker.small_print[:17]) == ("day / night", "Shared by 2 cards")
    assert "`when` decides" in plan.notes[0]
    same_checksum = Bindings([Binding("scan", "buckeroo", "day")])
    assert [each.code for each in plan_labels(program, same_checksum).stickers] == ["", ""]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("Only words.", [], "Nothing to print"),
        ('{scan target="' + "x" * 3000 + '"}', [], "too long for a QR code"),
        ('{scan target="A"}', ["--paper", "a3"], "a4, letter or label"),
        ('{scan target="A"}', ["--size", "huge"], "small, medium or large"),
        ('{scan target="LAMP"}', ["--only", "lump"], 'Did you mean "lamp"'),
        ('{scan target="A"}', ["--prefix", "no address"], "https://"),
        ('{scan target="A"}', ["--site", "--data", "nowhere"], "--data"),
        ('{scan target="A"}', ["-o", "old-mill.rea"], "must end in .pdf"),
        ('{scan target="A"}', ["-o", "nowhere/a.pdf"], "cannot be written"),
    ],
    ids=range(9),
)
def test_what_cannot_be_printed_is_explained(story, monkeypatch, text, options, cause):
    monkeypatch.chdir(story.parent)
    story.write_text(text)
    result = labels(story, *options)
    assert (result.exit_code, cause in result.output) == (2, True)
    assert list(story.parent.iterdir()) == [story]


@pytest.mark.parametrize("size", ["small", "large"])
def test_labels_of_other_sizes_wake_every_card(story, size):
    assert labels(story, "--size", size).exit_code == 0
    inputs = [Input("scan", code) for code in scanned(story, 2 if size == "small" else 1)]
    assert woken(load_story(story).program, inputs, Bindings()) == sorted(WOKEN)


def test_one_label_is_printed_on_a_page_of_its_own_size(story):
    labels(story, "--only", "TEN", "--paper", "label")
    [page] = pypdfium2.PdfDocument(story.with_suffix(".pdf"))
    assert [round(side / 72 * 25.4) for side in page.get_size()] == [88, 80]
    assert scanned(story) == ["bench-10"]


def test_an_svg_has_live_text_and_scans_as_a_browser_draws_it(story, tmp_path):
    drawing, shot = tmp_path / "labels.svg", tmp_path / "shot.png"
    for _ in ("written", "replaced"):
        assert labels(story, "-o", drawing, "--only", "one", "--only", "gate").exit_code == 0
    assert {"<b>One</b> **1** {nb}", "باب المدينة"} <= {
        *ElementTree.parse(drawing).getroot().itertext()
    }
    run_chromium(drawing, f"--screenshot={shot}")
    assert set(read_codes(Image.open(shot).convert("L"))) == {"bench-1", "باب 100%/"}


def test_a_label_has_its_name_in_each_language_unless_one_is_asked_for(tmp_path):
    (tmp_path / "story.rea").write_text('{define card a name="Lamp", trigger=scan, target="1"}')
    (tmp_path / "translations").mkdir()
    (tmp_path / "translations/de.po").write_text('msgctxt "a"\nmsgid "Lamp"\nmsgstr "Leuchte"\n')

    def names(*options):
        labels(tmp_path, "-o", drawing := tmp_path / "labels.svg", *options)
        return {"Lamp", "Leuchte"} & {*ElementTree.parse(drawing).getroot().itertext()}

    assert names() == {"Lamp", "Leuchte"}
    assert names("--language", "de") == {"Leuchte"}
