import csv
import re
from datetime import date, timedelta
from html import unescape

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.reports.fleet import as_html as fleet_html
from kiosk.reports.visit_files import as_csv, as_html
from kiosk.reports.visits import summarise
from kiosk.reports.words import describe, duration, percent
from kiosk.site.journal import store as ledger
from kiosk.site.journal.trigger_history import TriggerHistory
from kiosk.site.journal.visit_counts import Metric, Outline, VisitCounts
from kiosk.storage.store import Store
from tests.rigs.browser import open_page
from tests.rigs.journal import NAMES, make_up_visits

TODAY = date(2026, 6, 15)
HOSTILE = {
    **NAMES,
    "lamp": "</style><script>document.title='ran'</script>",
    "bell": '"><img src=gone.png>{{ 7 * 7 }}',
    "chart": "=1+1",
    "gull": "\u202e" + "W" * 199,
}


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "wayside.db")


def test_a_summary_adds_up_its_period(store):
    tallies = [t for t in make_up_visits(store, TODAY, 20, busy=10) if t.day >= "2026-06-09"]
    summary = summarise(ledger.read(store), TODAY, 7)
    [story] = summary.stories
    assert summary.period == "9 Jun 2026 to 15 Jun 2026"
    assert summary.totals[:2] == (len(tallies), sum(t.finished for t in tallies))
    assert sum(bar.visits for bar in summary.bars) == len(tallies)
    assert sum(line.number for line in story.lengths) == len(tallies)
    assert sum(line.number for line in story.stops) == sum(not t.finished for t in tallies)
    lamps = sum("lamp" in t.cards for t in tallies)
    assert story.triggers[0] == ("The Keeper's Lamp", "Scanned code", lamps)
    assert [each.name for each in story.quiet] == ["The Fog Bell"]
    assert [each.name for each in story.unused] == ["The Cellar Door"]


@pytest.mark.parametrize("today", [TODAY, date(1970, 1, 1)])
def test_wrong_dates_are_counted_and_do_not_stretch_the_chart(store, today):
    story = Outline("tale", "Tale", {}, [])
    days = "", "2026-06-14", "2026-06-15", "2099-01-01"
    ledger.write(store, [VisitCounts(story, day) for day in days])
    summary = summarise(ledger.read(store), today)
    assert (summary.totals.visits, len(summary.bars)) == (4, 7)
    assert summary.period.endswith(" to 1 Jan 2099")
    assert "clock may have been wrong" in summary.coverage[-1]
    assert "The chart shows" in summary.chart_note
    assert b"No date" in as_html(ledger.read(store), today)


def test_a_period_says_what_it_lacks(store):
    story = Outline("tale", "Tale", {}, [])
    ledger.write(store, [VisitCounts(story, day) for day in ("", "2026-06-14", "2027-01-01")])
    summary = summarise(ledger.read(store), TODAY, 30)
    begins, left_out = summary.coverage
    assert (summary.totals.visits, begins) == (1, "The counts begin on 14 Jun 2026.")
    assert left_out.startswith("The figures leave out 2 visits with no date, or a date after today")


def test_a_year_of_200_labels_reports_every_visit(store):
    """One day is counted and then copied, since counting them all is slow."""
    story, cards = Outline("hall", "Hall", {}, []), [f"case{n}" for n in range(200)]
    days = [(TODAY - timedelta(ago)).isoformat() for ago in reversed(range(365))]
    day = [VisitCounts(story, days[-1], cards=cards[n % 20 :: 20]) for n in range(40)]
    for tally in day:
        tally.triggers = [f"scan:{card}" for card in tally.cards]
    ledger.write(store, day)
    with store.transaction() as database:
        copy = "INSERT INTO journal SELECT ?, story, measure, subject, count FROM journal"
        database.executemany(f"{copy} WHERE day = ?", [(each, days[-1]) for each in days[:-1]])
        database.execute("DELETE FROM journal WHERE day = ?", days[-1:])
    ledger.write(store, day)

    book = ledger.read(store)
    summary = summarise(book, TODAY)
    assert (summary.totals.visits, summary.period) == (14_600, "16 Jun 2025 to 15 Jun 2026")
    assert sum(bar.visits for bar in summary.bars) == 14_600
    note = "Cards, triggers and stops leave out 4,640 visits (16 Jun 2025 to 9 Oct 2025)"
    assert [sentence[: len(note)] for sentence in summary.coverage] == [note]
    fleet = fleet_html({"hall": book}, TODAY).decode()
    assert all(words in fleet for words in ("<dd>14,600</dd>", note, ">5%<"))


def test_figures_are_not_rounded_into_a_lie():
    assert [percent(n, 1000) for n in (0, 1, 999, 1000)] == ["0%", "<1%", "99%", "100%"]
    assert [duration(s) for s in (0, 59.7, 61, 4000)] == ["0 s", "1 min", "1 min 1 s", "67 min"]


def test_a_part_is_named_by_a_title():
    files = "story/0001-the-hall.rea", "old_mill.REA", "1984.rea"
    names = [describe(Metric.STOPPED, f"part:{file}", TriggerHistory())[0] for file in files]
    assert names == ["The hall", "Old mill", "1984"]


def test_csv_keeps_text_as_text(store):
    tallies = make_up_visits(store, TODAY, 3, names=HOSTILE, title="@title")
    rows = list(csv.DictReader(as_csv(ledger.read(store), TODAY).decode("utf-8-sig").splitlines()))
    assert sum(int(row["Count"]) for row in rows if row["Measure"] == "Visits") == len(tallies)
    assert {row["Story"] for row in rows} == {"'@title"}
    assert {row["Name"] for row in rows if row["Id"] == "chart"} == {"'=1+1"}


def test_400_days_of_hostile_names_open_in_a_browser(store, tmp_path):
    tallies = make_up_visits(store, TODAY, 400, busy=1, names=HOSTILE, title="</title><b>")
    (page := tmp_path / "visits.html").write_bytes(as_html(ledger.read(store), TODAY))
    opened = open_page(page, (800, 900))
    assert opened.console == []
    assert not re.search("<(script|img)", opened.dom)
    assert "<title>Visits, 12 May 2025 to 15 Jun 2026</title>" in opened.dom
    assert f"<dd>{len(tallies)}</dd>" in opened.dom
    assert opened.dom.count("<title>Week from") == 58
    assert all(HOSTILE[card] in unescape(opened.dom) for card in ("lamp", "bell"))
    # The policy let the style in, and the chart's bars are drawn in it.
    pixels = {colour: count for count, colour in opened.picture.getcolors(1 << 24)}
    assert opened.picture.getpixel((2, 2)) == (0xF6, 0xF3, 0xEC)
    assert pixels[0xA5, 0xCD, 0xD0] > 2000


def report(*arguments):
    return CliRunner().invoke(app, ["report", *map(str, arguments)])


def test_the_command_writes_either_file(store, tmp_path):
    today = date.today()
    story = Outline("tale", "Tale", {}, [])
    ledger.write(store, [VisitCounts(story, str(today - timedelta(ago))) for ago in (0, 0, 9)])
    assert "3 visits" in report("-o", tmp_path / "v.HTML", "--data", tmp_path).output
    assert "<dd>3</dd>" in (tmp_path / "v.HTML").read_text()
    assert "2 visits" in report("-o", tmp_path / "v.csv", "--days", 5, "--data", tmp_path).output
    assert str(today - timedelta(9)) not in (tmp_path / "v.csv").read_text()
    assert (
        "3 visits" in report("-o", tmp_path / "v.csv", "--days", 10**9, "--data", tmp_path).output
    )


@pytest.mark.usefixtures("store")
def test_the_command_with_no_visits_or_a_bad_name(tmp_path):
    assert report("-o", tmp_path / "v.html", "--data", tmp_path).exit_code == 0
    assert "No visits in this period" in (tmp_path / "v.html").read_text()
    for name, cause in (("v.pdf", ".html or .csv"), ("gone/v.csv", "cannot be written")):
        result = report("-o", tmp_path / name, "--data", tmp_path)
        assert (result.exit_code, cause in result.stderr) == (2, True)
    assert [file.name for file in tmp_path.glob("v*")] == ["v.html"]
