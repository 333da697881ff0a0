"""`wayside report`: the journal of visits, as a page or a table."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.loading import cannot_write, give_up, printable
from kiosk.cli.site import DataPath, SettingsPath, database_of


def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .html or .csv.")
    ],
    days: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the last N days, today included.")
    ] = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Write the counts of visits as a web page or a spreadsheet."""
    from contextlib import closing
    from datetime import date

    from kiosk.reports.visit_files import FORMATS
    from kiosk.reports.visits import summarise
    from kiosk.station.disk import in_words, replacing
    from kiosk.station.journal import ledger
    from kiosk.station.store import Store
    from kiosk.station.words import counted

    if not (make := FORMATS.get(output.suffix.lower())):
        give_up(f"{output}: the name must end in .html or .csv")
    database = database_of(settings_path, data)
    book, today = ledger.Book(), date.today()
    try:
        has_database = database.exists()
    except OSError as error:
        give_up(f"{database.parent} cannot be read: {in_words(error)}")
    if has_database:
        with closing(Store(database)) as store:
            book = ledger.read(store)
        if store.trouble and not book.entries:
            give_up(store.trouble)
    else:
        typer.echo(printable(f"No kiosk has kept its data in {database.parent} yet."), err=True)
    try:
        with replacing(output) as draft:
            draft.write_bytes(make(book, today, days))
    except OSError as error:
        cannot_write(output, error)
    summary = summarise(book, today, days)
    typer.echo(printable(f"{output}: {counted(summary.totals.visits, 'visit')}, {summary.period}"))
