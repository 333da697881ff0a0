"""`wayside report`: the journal of visits, as a page or a table."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from kiosk.cli.options import DataPath, SettingsPath, folder_of, or_last_good, store_or_exit
from kiosk.cli.output import VISITS, give_up, print_line, refuse_to_empty, write_or_exit
from kiosk.reports.visit_files import FORMATS
from kiosk.reports.visits import Summary, summarise
from kiosk.site.journal import store as journal_store
from kiosk.site.settings import SettingsError, find_settings, load_settings, parse_settings
from kiosk.site.settings.changes import with_changes
from kiosk.site.wall_clock import use_time_zone
from kiosk.text import counted

Maker = TypeVar("Maker")
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .html or .csv.")
]
Days = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Only the last N days, today included.")
]


def report(
    output: Output, days: Days = None, settings_path: SettingsPath = None, data: DataPath = None
) -> None:
    make = maker_or_exit(FORMATS, output)
    folder = folder_of(settings_path, data)
    try:
        written = load_settings(settings_path or find_settings())
    except SettingsError:
        written = parse_settings("")  # With `--data`, they need not be readable.
    with store_or_exit(folder, "read", must_exist=bool(data)) as store:
        use_time_zone(with_changes(or_last_good(written, settings_path, folder), store))
        journal, today = journal_store.read(store), date.today()
    write_report(output, make(journal, today, days), summarise(journal, today, days))


def maker_or_exit(formats: Mapping[str, Maker], output: Path) -> Maker:
    if not (make := formats.get(output.suffix.lower())):
        give_up(f"{output}: the name must end in .html or .csv")
    return make


def write_report(output: Path, content: bytes, summary: Summary) -> None:
    if not summary.totals.visits:
        refuse_to_empty(output, f"No visit has been counted from {summary.period}")
    write_or_exit(output, content, VISITS)
    print_line(f"{output}: {counted(summary.totals.visits, 'visit')}, {summary.period}")
    for sentence in summary.coverage:
        print_line(sentence)
