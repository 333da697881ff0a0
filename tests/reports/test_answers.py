"""The answers to a story's questions, from the visit to the report."""

import asyncio
from datetime import date

from hardware.bus import Bus
from kiosk.engine.commands import Answer, Choose
from kiosk.package.story import load_story
from kiosk.reports.visit_files import as_csv, as_html
from kiosk.reports.visits import summarise
from kiosk.site.journal import Journal
from kiosk.site.journal import store as journal_store
from kiosk.storage.store import Store
from tests.rigs.visits import StoredVisit

DAY = date(2026, 6, 15)
STORY = """
{input name="story.name"}
[#ask]
{menu counted begin}
  %s, {story.name}?
  + [%s] -> ask
  + [1 < 2: gas] -> ask
{end menu}
"""


def test_first_answers_are_counted_in_the_first_language_and_hold_nothing_typed(tmp_path):
    (tmp_path / "en.rea").write_text(STORY % ("What burns", "Oil"))
    (tmp_path / "de.rea").write_text(STORY % ("Was brennt", "Öl"))
    english, german = load_story(tmp_path / "en.rea"), load_story(tmp_path / "de.rea")
    store = Store(tmp_path / "w.db")
    journal = Journal(store, today=lambda: DAY)

    async def visits():
        for number, choices in enumerate([(0, 1, 1), (0,), (1, 0)]):
            own, views = Store(tmp_path / f"{number}.db"), asyncio.Queue()
            visit = StoredVisit(german, own, Bus(), observers=[journal.observe])
            visit.subscribe(views.put_nowait)
            journal.begin(visit, named_as=english)
            task = asyncio.create_task(visit.run())
            for command in [Answer("Siân"), *map(Choose, choices)]:
                step = visit.view.step
                visit.send(command)
                while (await views.get()).step <= step:
                    pass
            task.cancel()
            journal.end()
        await journal.flush()

    asyncio.run(visits())
    data = journal_store.read(store)
    [question] = summarise(data, DAY).stories[0].questions
    assert question.text == "What burns, …?"
    assert question.answers == [("Oil", "", 2), ("1 < 2: gas", "", 1)]
    page, table = as_html(data, DAY).decode(), as_csv(data, DAY).decode()
    assert "1 &lt; 2: gas" in page
    assert 'Answer,"What burns, …?",Oil,2' in table
    assert "Siân" not in page + table
