"""No command replaces a file of another kind, and none that only reads makes anything."""

import json
import shutil
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.cli.options import store_or_exit
from kiosk.storage.store import Store

STORY = """{define card wheel trigger=scan, match="^W-1$" begin} It turns. {end card}
{zone mill, circle(@(48.1, 17.1), 30)}
Outside.
* [Go in]
"""
TRACK = """<gpx version="1.1"><trk><trkseg>
<trkpt lat="48.1" lon="17.1"><time>2026-06-15T10:00:00Z</time></trkpt>
<trkpt lat="48.1001" lon="17.1"><time>2026-06-15T10:00:10Z</time></trkpt>
</trkseg></trk></gpx>"""
PLACES = 'kind = "wayside-places"\nformat = 1\n[[place]]\nname = "mill"\nradius = 40\n'
EXPORTS = {
    "bindings export": "out.csv",
    "places export": "out.toml",
    "report -o": "visits.html",
    "report --days 99999 -o": "visits.csv",
    "backup": "out.wayside",
}
WRITERS = EXPORTS | {
    "labels mill.rea -o": "out.pdf",
    "pack mill.rea -o": "out.zip",
    "walk mill.rea walk.gpx --report": "walk.html",
    "walk mill.rea walk.gpx --geojson": "out.json",
}
READERS = [
    *(f"{command} {name}" for command, name in EXPORTS.items()),
    *("bindings list", "bindings prefix", "places list", "check mill.rea", "doctor"),
    *("labels mill.rea", "walk mill.rea walk.gpx --site"),
]


def wayside(line, typed=None):
    return CliRunner().invoke(app, line.split(), input=typed, catch_exceptions=False)


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    texts = {"mill.rea": STORY, "walk.gpx": TRACK, "in.toml": PLACES}
    for name, text in (texts | {"in.csv": "card,kind,value\nwheel,code,A\n"}).items():
        Path(name).write_text(text)


@pytest.fixture
def data():
    for line in ("install mill.rea", "bindings import in.csv", "places import in.toml"):
        assert wayside(line).exit_code == 0
    store = Store(database := Path("XDG_DATA_HOME/wayside/wayside.db"))
    with store.transaction() as rows:
        rows.execute("INSERT INTO journal VALUES ('2026-05-01', 'mill', 'visits', '', 7)")
    store.close()
    return database.parent


@pytest.mark.usefixtures("data")
def test_each_command_replaces_its_own_kind_of_file_and_no_other():
    for command, name in [*WRITERS.items()] * 2:
        assert wayside(f"{command} {name}").exit_code == 0, command
    Image.new("RGB", (9, 9)).save("catalogue.pdf")
    shutil.make_archive("photos", "zip", base_dir="walk.gpx")
    others = [*WRITERS.values(), "mill.rea", "in.csv", "catalogue.pdf", "photos.zip"]
    for command, own in WRITERS.items():
        target = Path(f"precious-{own}")
        for other in others:
            if Path(other).stem != Path(own).stem or (other != own and "visits" not in own):
                shutil.copy(other, target)
                result = wayside(f"{command} {target}")
                assert "not overwritten" in result.stderr, (command, other)
                assert (result.exit_code, target.read_bytes()) == (2, Path(other).read_bytes())


def test_pack_replaces_no_zip_that_an_author_made_or_added_to():
    wayside("pack mill.rea -o added.zip")
    for name, entry in ("added", "notes.txt"), ("own", "mill.rea"), ("other", "manifest.json"):
        with zipfile.ZipFile(f"{name}.zip", "a") as archive:
            archive.write("mill.rea", entry)
        before = files()
        assert (wayside(f"pack mill.rea -o {name}.zip").exit_code, files()) == (2, before)


@pytest.mark.parametrize("flag", ["", "--json"])
def test_a_save_replaces_only_a_save(flag):
    Path("a.draft").write_text("Notes.")
    names = ["mill.rea", "a", "a"]
    lines = [json.dumps({"save": name}) if flag else f"save {name}" for name in names]
    said = wayside(f"play mill.rea {flag}", "\n".join(lines) + "\n").stdout
    assert " ".join(said.split()).count("not overwritten") == 1
    assert (Path("mill.rea").read_text(), Path("a.draft").read_text()) == (STORY, "Notes.")
    assert wayside("play mill.rea --load a", "").exit_code == 0


def test_an_inset_replaces_only_an_inset():
    for folder in ("drawings", "photos"):
        Path(folder).mkdir()
        Image.new("RGB", (9, 9)).save(f"{folder}/a.png")
    before = files()
    assert "not overwritten" in wayside("world insets drawings -o photos").stderr
    assert files() == before
    assert [wayside("world insets drawings").exit_code for _ in range(2)] == [0, 0]


def test_a_mistyped_data_folder_is_an_error_and_nothing_is_made(data):
    before = files()
    changers = "rollback", "places clear --all", "install mill.rea", "pin", "restore a", "run"
    for line in (*READERS, *changers, "bindings import in.csv", "places import in.toml"):
        result = wayside(f"{line} --data {data.with_name('waysdie')}", "2580\n")
        assert (result.exit_code, "Did you mean" in result.stderr) == (2, True), line
    assert files() == before


def test_reading_makes_no_data_folder():
    for line in ("bindings list --story mill.rea", "check mill.rea --site", "report -o a.csv"):
        assert wayside(line).exit_code in (0, 1)
    assert wayside("backup a.wayside").exit_code == 2
    assert not Path("XDG_DATA_HOME").exists()


def test_a_lost_database_empties_no_export(data):
    for command, name in EXPORTS.items():
        wayside(f"{command} {name}")
    for name in ("wayside.db", "wayside.last-good"):
        (data / name).write_bytes(b"rubbish" * 999)
    for _ in ("damaged", "begun anew"):
        before = files()
        for command, name in EXPORTS.items():
            assert wayside(f"{command} {name}").exit_code == 2, command
        assert files() == before
        assert wayside("install mill.rea").exit_code == 0


@pytest.mark.usefixtures("data")
def test_a_period_with_no_visits_empties_no_report():
    wayside("report -o year.csv")
    before = files()
    assert "not overwritten" in wayside("report --days 1 -o year.csv").stderr
    assert files() == before


@pytest.mark.usefixtures("data")
def test_a_reports_today_is_the_kiosks(monkeypatch):
    said = set()
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "UTC")
        # These two are over a day apart.
        for name in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
            Path("s.toml").write_text(f'time_zone = "{name}"')
            said.add(wayside("report --days 1 -o day.csv --settings s.toml").stdout)
            Path("day.csv").unlink()
    time.tzset()
    assert len(said) == 2


@pytest.mark.parametrize("folder", ["new/kiosk", "mine"])
def test_a_command_that_fails_makes_no_kiosk_and_removes_nothing_else(folder):
    Path("mine/stories").mkdir(parents=True)
    Path("mine/stories/notes.txt").write_text("Mine.")
    Path("bad.rea").write_text("-> nowhere")
    before = files()
    failures = "restore nosuch.wayside", "install bad.rea", "bindings import in.csv"
    for line in (*failures, "places import in.toml"):
        assert (wayside(f"{line} --data {folder}").exit_code, files()) == (2, before), line
    result = CliRunner().invoke(app, ["bindings", "prefix", "", "--data", folder])
    assert (result.exit_code, files()) == (2, before)


@pytest.mark.parametrize("other", ["has it open", "has stored something"])
def test_a_failure_leaves_a_new_kiosk_that_another_has_begun_to_use(other):
    with suppress(ZeroDivisionError), store_or_exit(Path("new"), "create"):
        store = Store(Path("new/wayside.db"))
        if other == "has stored something":
            store.set_setting("url_prefix", "https://example.org/")
            store.close()
        raise ZeroDivisionError
    assert Path("new/wayside.db").exists()
    store.close()
