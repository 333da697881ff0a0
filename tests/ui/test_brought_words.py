"""The kiosk's own words, as a package or a site brings them, and a change of language on screen."""

import re
import shutil
import signal

import pytest
from babel.messages.pofile import read_po, write_po
from typer.testing import CliRunner

from kiosk.authoring.check import check_story
from kiosk.authoring.translation import update_translation
from kiosk.cli import app
from kiosk.examples import examples
from kiosk.package.story import load_story
from kiosk.site.languages import language_name, site_words
from kiosk.ui.languages import translations
from kiosk.ui.messages import message_matcher
from kiosk.worlds.presenter import face_of
from tests.rigs.screen.staff import StaffKiosk
from tests.rigs.screen.window import PATIENCE

STORY = """\
{define card loom name="The loom", trigger=scan, target="LOOM" begin}
A great loom.
* [Weave] It clatters.
{end card}
The hall.
* [Leave the hall]
"""
WELSH = {
    "The loom": "Y gwŷdd",
    "A great loom.": "Gwŷdd mawr.",
    "Weave": "Gwehyddu",
    "The hall.": "Y neuadd.",
}


def shouted(text):
    return re.sub(r"\{.*?\}|[^{]+", lambda m: m[0] if m[0][0] == "{" else m[0].upper(), text)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder whose French is the template's English, in capitals."""
    folder = tmp_path_factory.mktemp("site")
    result = CliRunner().invoke(app, ["translate", str(folder), "fr", "--kiosk"])
    assert result.exit_code == 0, result.output
    path = folder / "translations/kiosk/fr.po"
    catalogue = read_po(path.read_text().splitlines())
    for each in catalogue:
        if each.id:
            each.string = tuple(map(shouted, each.id)) if each.pluralizable else shouted(each.id)
    catalogue["{seconds} s"].string = "{secondes} s"
    with path.open("wb") as file:
        write_po(file, catalogue)
    return folder


@pytest.fixture(scope="module")
def brought(site):
    return (site_words(site)["fr"],)


@pytest.fixture
def mill(tmp_path):
    (folder := tmp_path / "mill").mkdir()
    (folder / "mill.rea").write_text(STORY)
    update_translation(folder, "cy", rea=WELSH)
    return folder


def test_a_language_has_its_own_name():
    codes = "cy", "es", "ja", "qqq"
    assert [*map(language_name, codes)] == ["Cymraeg", "Español", "日本語", "qqq"]


def test_brought_words_are_used_unless_their_placeholders_are_wrong(site, brought, mill):
    words = translations("fr", brought)
    assert (words.gettext("Close"), words.gettext("{seconds} s")) == ("CLOSE", "{seconds} s")
    shutil.copytree(site / "translations", mill / "translations", dirs_exist_ok=True)
    mistakes = [each for each in check_story(load_story(mill)) if each.code.endswith("mistake")]
    assert ["{seconds} s" in each.message for each in mistakes] == [True]


def test_a_rule_for_plurals_that_divides_by_zero_gives_way_to_the_shipped_words(tmp_path):
    (path := tmp_path / "translations/kiosk/de.po").parent.mkdir(parents=True)
    path.write_text('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n % 0);\\n"\n')
    words = translations("de", (site_words(tmp_path)["de"],))
    assert (words.ngettext("one", "many", 2), words.gettext("Bag")) == ("many", "Tasche")


def test_the_template_covers_all_the_rules_text_of_the_examples(brought):
    translate = message_matcher("rules", "fr", brought).translate
    doors = next(path for path in examples() if path.name == "three-doors")
    left = set()
    for world in load_story(doors).program.worlds.values():
        names = [each.name for each in world.catalogue.values()]
        for template in world.catalogue.values():
            face = face_of(world, template)
            texts = [text for rule in face.rules for text in (rule.when, rule.text)]
            texts += [text for each in face.keywords for text in (each.label, each.meaning)]
            for text in map(translate, texts):
                bare = re.sub("|".join(sorted(names, key=len, reverse=True)), "", text)
                left |= {text} if re.search("[a-z]{2}", re.sub("FROM .*", "", bare)) else set()
    assert left == set()


def test_staff_phrases_leave_other_peoples_words_alone(brought):
    translate = message_matcher("staff", "fr", brought).translate
    assert translate("Staff · Road to nowhere") == "STAFF · Road to nowhere"
    assert translate("Not used in 12 visits.") == "NOT USED IN 12 VISITS."
    assert translate("Road to nowhere") == "Road to nowhere"
    assert translate("Step 2 · Copying files") == "STEP 2 · COPYING FILES"


def test_play_takes_a_language_and_names_those_that_there_are(mill):
    def play(language):
        return CliRunner().invoke(app, ["play", str(mill), "--json", "--language", language])

    assert "Y neuadd." in play("cy-GB").output
    assert "Try en or cy." in play("de").output


def test_a_switch_keeps_the_page_and_staff_choose_what_is_offered(tmp_path, mill, site):
    shutil.copytree(site, tmp_path / "data")
    settings = '[visit]\nstaff_language = "fr"'
    with StaffKiosk(tmp_path, mill, page=None, begin=True, settings=settings) as kiosk:
        kiosk.type("LOOM")
        kiosk.see("A great loom.")
        kiosk.menu("English")
        assert not kiosk.things("Deutsch")
        kiosk.tap("Cymraeg")
        kiosk.see("Gwŷdd mawr.")

        kiosk.process.send_signal(signal.SIGTERM)
        kiosk.process.wait(PATIENCE)
        kiosk.start()
        kiosk.tap("Gwehyddu")
        kiosk.tap("Yn ôl i’r stori")
        kiosk.see("Y neuadd.")

        kiosk.report("staff kiosk.ui.staff.settings.languages:LanguagesPage")
        kiosk.see("OFFERED TO VISITORS")
        kiosk.tap("Deutsch")
        kiosk.tap("Leave")
        kiosk.tap("", spoken="Dewislen")
        kiosk.tap("Cymraeg")
        kiosk.see("Deutsch")
    report = tmp_path / "visits.csv"
    CliRunner().invoke(app, ["report", "--data", str(tmp_path / "data"), "-o", str(report)])
    assert ",Language,Welsh,,1," in report.read_text()
