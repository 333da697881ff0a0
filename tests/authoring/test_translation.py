"""A story goes to a translator and comes back, and a reading changes its language."""

import json
import shutil
import wave
from datetime import UTC, datetime

import pytest
from babel.messages.pofile import read_po, write_po
from typer.testing import CliRunner

from kiosk.authoring.check import check_story
from kiosk.authoring.pack import pack_story
from kiosk.authoring.translation import TranslationError, update_translation
from kiosk.cli import app
from kiosk.engine import Reading
from kiosk.engine.commands import Choose, Follow, Input, Undo
from kiosk.examples import examples
from kiosk.package.story import load_story

NOW = datetime(2026, 6, 15, tzinfo=UTC)
STORY = """\
{set story.coins = 3}
{set story.mood = "calm"}
{define item lamp name="Lamp" begin}{end define}
{define card loom name="The loom", trigger=scan, match="^loom$" begin}
A _great_ loom.
{give lamp}
{end define}
# The hall

You have {story.coins} coins, and feel {story.mood}.
{set story.coins = 9}
{&Rain|Snow} falls on the [@lamp]. See [the yard > #yard].

[?A voice < assets/voice.wav]

* [Stay]
  {if story.mood = "calm" begin}You rest.{end if}
  + + [Again] -> the_hall
* [Leave] -> yard

[#yard]
The yard.
"""
WELSH = {
    "Mill": "Melin",
    "Lamp": "Llusern",
    "The hall": "Y neuadd",
    "calm": "dawel",
    "A _great_ loom.": "Gwŷdd _mawr_.",
    "You have {story.coins} coins, and feel {story.mood}.": "Yn {story.mood}: {story.coins} darn.",
    "{&Rain|Snow} falls on the [@lamp]. See [the yard > #yard].": (
        "[Y buarth > #yard].\n\nAr y [@lamp]: {&glaw|eira}."
    ),
    "A voice": "Llais",
    "assets/voice.wav": "assets/llais.wav",
    "Stay": "Aros",
    "Leave": "Gadael",
    "Again": "Eto",
    "You rest.": "Gorffwys.",
}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mill"
    (folder / "story").mkdir(parents=True)
    (folder / "assets").mkdir()
    (folder / "manifest.json").write_text('{"id": "mill", "title": "Mill", "language": "en"}')
    (folder / "story/mill.rea").write_text(STORY)
    for name in ("voice", "llais"):
        with wave.open(str(folder / f"assets/{name}.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(1600))
    return folder


def translate(folder, words):
    path = update_translation(folder, "cy").path
    catalogue = read_po(path.read_text().splitlines())
    for entry in catalogue:
        if entry.id:
            entry.string = words(entry) or ""
    with path.open("wb") as file:
        write_po(file, catalogue)
    return load_story(folder)


def start(story):
    return Reading.start(story.program, 1, NOW)


def page(reading):
    return [block.text for block in reading.view.page if block.text]


def found(folder):
    diagnostics = check_story(load_story(folder))
    return [(each.code, each.message) for each in diagnostics if "translation/" in each.code]


def test_a_switch_shows_the_same_page_with_the_values_that_it_had(folder):
    story = translate(folder, lambda entry: WELSH.get(entry.id))
    english, welsh = start(story), story.in_language("cy")
    reading = english.in_language_of(welsh.program)
    assert welsh.package.title == "Melin"
    assert page(reading) == [
        "Y neuadd",
        "Yn dawel: 3 darn.\nY buarth.",
        "Ar y Llusern: glaw.",
        "Llais",
    ]
    assert reading.view.page == start(welsh).view.page
    assert reading.view.page[-1].source == "assets/llais.wav"
    assert reading.view.choices == ("Aros", "Gadael")
    assert reading.in_language_of(story.program).view.page == english.view.page
    reading.apply(Follow("Y buarth"))
    assert page(reading) == ["The yard."]


def test_a_save_goes_on_in_another_language_with_its_finds_and_its_undo(folder):
    story = translate(folder, lambda entry: WELSH.get(entry.id))
    english = start(story)
    english.apply(Input("scan", "loom"))
    english.apply(Choose("Stay"))
    save = json.loads(json.dumps(english.save()))
    reading = Reading.restore(story.in_language("cy").program, save)
    assert (page(reading), reading.view.bag) == (["Gorffwys."], ("lamp",))
    reading.apply(Undo())
    assert page(reading)[0] == "Y neuadd"
    assert page(reading)[-1] == "Gwŷdd mawr."
    reading.apply(Choose("Aros"))
    assert page(reading) == ["Gorffwys."]
    reading.apply(Choose("Eto"))
    assert "Ar y Llusern: eira." in page(reading)
    assert reading.view.choices == ("Gadael",)


def test_a_save_from_before_the_translation_still_opens(folder):
    save = start(load_story(folder)).save()
    story = translate(folder, lambda entry: WELSH.get(entry.id))
    assert "language" not in save
    assert Reading.restore(story.program, save).view.choices == ("Stay", "Leave")


@pytest.mark.parametrize(
    "mistake",
    [
        "{stori.coins} {story.mood}",
        "{story.coins {story.mood}",
        "{story.coins}",
        "{story.coins} {story.mood} {give lamp}",
        "{story.coins} {story.mood} -> yard",
        "{story.coins} {story.mood} {end if}",
        "{story.coins} {story.mood} {a|b}",
        "{story.coins} {story.mood} {random(1, 6)}",
        "{story.coins} {story.mood} [x > #nowhere]",
        "{" * 5000,
    ],
    ids=lambda text: text[-20:],
)
def test_a_translators_mistake_shows_the_original(folder, mistake):
    story = translate(folder, lambda entry: mistake if "coins" in entry.id else None)
    assert start(story.in_language("cy")).view.page == start(story).view.page
    assert [code for code, _ in found(folder)].count("translation/mistake") == 1


def test_a_damaged_entry_costs_only_itself(folder):
    translate(folder, lambda entry: WELSH.get(entry.id))
    path = folder / "translations/cy.po"
    path.write_text(path.read_text().replace('msgstr "Aros"', 'msgtsr "Aros"'), "utf-8-sig")
    assert start(load_story(folder).in_language("cy")).view.choices == ("Stay", "Gadael")
    assert "translation/unreadable" in dict(found(folder))
    with pytest.raises(TranslationError, match="line"):
        update_translation(folder, "cy")


def test_an_entry_with_two_plurals_is_passed_over(folder):
    (path := folder / "translations/kiosk/cy.po").parent.mkdir(parents=True)
    path.write_text('msgid "a"\nmsgid_plural "b"\nmsgid_plural "c"\nmsgstr[0] "d"\n')
    assert "translation/unreadable" in dict(found(folder))
    assert len(load_story(folder).package.kiosk_words["cy"].catalogue) == 0


@pytest.mark.parametrize(("under", "flags"), [("", []), ("kiosk", ["--kiosk"])])
def test_translate_reports_an_entry_with_two_plurals_and_leaves_the_file(folder, under, flags):
    (path := folder / "translations" / under / "cy.po").parent.mkdir(parents=True)
    path.write_text(text := '\nmsgid "a"\nmsgid_plural "b"\nmsgid_plural "c"\nmsgstr[0] "d"\n')
    result = CliRunner().invoke(app, ["translate", str(folder), "cy", *flags])
    assert result.exit_code
    assert "line 2: An entry can have only one msgid_plural." in " ".join(result.output.split())
    assert path.read_text() == text


@pytest.mark.parametrize("count", ["INTEGER", "9" * 30])
def test_a_damaged_header_costs_no_translation(folder, count):
    translate(folder, lambda entry: WELSH.get(entry.id))
    path = folder / "translations/cy.po"
    path.write_text(path.read_text().replace("nplurals=6", f"nplurals={count}"))
    assert page(start(load_story(folder).in_language("cy")))[0] == "Y neuadd"


def test_an_edit_makes_a_translation_stale_and_an_update_loses_none(folder):
    translate(folder, lambda entry: WELSH.get(entry.id))
    assert ("translation/untranslated", "“The yard.” is not translated into cy.") in found(folder)
    edited = STORY.replace("You rest.", "You rest now.").replace("[Leave]", "[Go]")
    (folder / "story/mill.rea").write_text(edited)
    assert ("translation/stale", "The story no longer says “You rest.”.") in found(folder)
    progress = update_translation(folder, "cy")
    text = progress.path.read_text()
    assert progress.stale == 1
    assert 'msgid "You rest now."\nmsgstr "Gorffwys."' in text
    assert '#~ msgstr "Gadael"' in text
    assert update_translation(folder, "cy").path.read_text() == text


def test_literal_text_stays_literal(folder):
    odd = "* {give lamp} [a > b] -> _x_ `y` \\\n\n# Two"
    update_translation(folder, "cy", {("loom", "A great loom."): odd, ("", "The loom"): "{G}"})
    reading = start(load_story(folder).in_language("cy"))
    reading.apply(Input("scan", "loom"))
    assert page(reading)[-2:] == odd.split("\n\n")
    assert reading.card("loom").name == "{G}"


def test_an_archive_carries_translations_and_their_files(folder, tmp_path):
    translate(folder, lambda entry: WELSH.get(entry.id))
    pack_story(folder, tmp_path / "mill.reast")
    welsh = load_story(tmp_path / "mill.reast").in_language("cy")
    assert welsh.package.file("assets/llais.wav")
    assert page(start(welsh))[0] == "Y neuadd"


def test_an_install_and_a_backup_carry_translations(folder, tmp_path):
    translate(folder, lambda entry: WELSH.get(entry.id))
    backup, first, second = (tmp_path / name for name in ("backup.zip", "first", "second"))
    for *command, data in (
        ("install", folder, first),
        ("backup", backup, first),
        ("restore", backup, "--yes", second),
    ):
        result = CliRunner().invoke(app, [*map(str, command), "--data", str(data)])
        assert result.exit_code == 0, result.output
    [catalogue] = second.rglob("cy.po")
    welsh = load_story(catalogue.parents[1]).in_language("cy")
    assert start(welsh).view.page[-1].source == "assets/llais.wav"


@pytest.mark.parametrize("example", examples(), ids=lambda path: path.name)
def test_a_switch_at_any_step_gives_the_page_of_a_reading_begun_in_that_language(example, tmp_path):
    folder = shutil.copytree(example, tmp_path / "story")
    plain = start(load_story(folder))
    story = translate(folder, lambda e: None if "file" in str(e.auto_comments) else f"«{e.id}»")
    other = story.in_language("cy")
    assert not other.translator.mistakes
    first, second = start(story), start(other)
    for step in range(25):
        switched = first.in_language_of(other.program)
        assert page(first) == page(plain)
        assert (page(switched), switched.view.choices) == (page(second), second.view.choices)
        assert switched.view.reign == second.view.reign
        if game := second.view.game:
            assert switched.view.game.table.hand == game.table.hand
        readings = plain, first, second
        for reading in readings:
            if commands := reading.possible_commands():
                reading.apply(commands[step % len(commands)][1])
