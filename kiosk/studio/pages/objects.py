"""The list of an exhibit's objects."""

from functools import lru_cache, partial

from nicegui import html, ui

from kiosk.authoring.exhibit.headings import plain
from kiosk.authoring.exhibit.model import Exhibit, ExhibitObject
from kiosk.studio.edits import add_object, move_object, remove_object, unfinished
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.widgets import box, button, icon_button, language_in_english, note, picture
from kiosk.text import counted

_ROWS_SHOWN = 20

_RowControls = dict[str, ui.element]
"""A row's link and buttons, by the names `open`, `up` and `down`."""


class ObjectsPage(DraftPage):
    """Only a few rows are drawn at a time, so the list's length makes no difference."""

    section = "objects"
    _search, _first = "", 0

    async def draw(self) -> None:
        with box("heading"):
            self.heading("Objects", takes_focus=not self.chosen)
            self._count = note("")
        with box("toolbar"):
            title = ui.input("Title of a new object").props("outlined dense")
            title.on("keydown.enter", lambda: self._add(title), [])
            button("Add", lambda: self._add(title), "add", main=True)
            if self.draft.exhibit.objects:
                search = ui.input("Search", value=self._search)
                search.props("outlined dense debounce=150 type=search").classes("search")
                search.on_value_change(lambda event: self._search_for(event.value or ""))
        with box("panel list"):
            self._rows = ui.element()
            with box("buttons pager") as self._pager:
                icon_button("Earlier objects", partial(self._turn, -1), "chevron_left")
                self._range = note("").props("aria-live=polite")
                icon_button("Later objects", partial(self._turn, 1), "chevron_right")
        self._draw_rows(self.chosen)
        self.chosen = ""

    def _search_for(self, words: str) -> None:
        self._search, self._first = words, 0
        with self.working():
            self._draw_rows()

    def _turn(self, by: int) -> None:
        self._first += by * _ROWS_SHOWN
        with self.working():
            self._draw_rows()

    def _draw_rows(self, focused_id: str = "", control: str = "open") -> None:
        """With `focused_id`, turns to that object and gives one of its controls the focus."""
        if self.is_closed:
            return
        exhibit, words = self.draft.exhibit, plain(self._search).split()
        found = [(n, each) for n, each in enumerate(exhibit.objects, 1) if _has_words(each, words)]
        self._ids = [each.id for _, each in found]
        index = self._ids.index(focused_id) if focused_id in self._ids else self._first
        self._first = max(0, min(index, len(found) - 1)) // _ROWS_SHOWN * _ROWS_SHOWN
        shown = found[self._first : self._first + _ROWS_SHOWN]
        self._count.text = counted(len(exhibit.objects), "object")
        self._range.text = f"{self._first + 1} to {self._first + len(shown)} of {len(found):,}"
        self._pager.visible = len(found) > _ROWS_SHOWN
        problems = {each.id: why for each, why in unfinished(exhibit)}
        with self._rows.clear():
            if not exhibit.objects:
                self._draw_empty()
            elif not found:
                note("No object has those words.").classes("empty")
            for number, each in shown:
                controls = self._draw_row(exhibit, number, each, problems.get(each.id, ""))
                if each.id == focused_id:
                    self.tab.focus(controls[control], scroll=True)

    def _draw_empty(self) -> None:
        with box("empty"):
            ui.icon("category")
            html.h2("No objects yet")
            note("Type the first one's title above, or bring them all in at once.")
            ui.link("Import a spreadsheet", self.address("import"))

    def _draw_row(
        self, exhibit: Exhibit, number: int, each: ExhibitObject, problem: str
    ) -> _RowControls:
        title = exhibit.first(each.title) or ""
        with box("row-of-list"):
            with html.a().classes("grow plain object") as link:
                link.props["href"] = self.address(f"objects/{each.id}")
                if each.photo:
                    picture(f"{self.media_address(each.photo)}?small=1").classes("thumbnail")
                else:
                    ui.icon("place" if each.place else "image").classes("thumbnail")
                with box("grow"):
                    ui.label(title).classes("title")
                    note(" · ".join([f"No. {number}", *_facts(exhibit, each)]))
                    if problem:
                        ui.label(problem).classes("problem")
            controls: _RowControls = {"open": link}
            for way in "up", "down":
                move = partial(self._move, each.id, title, way)
                controls[way] = icon_button(f"Move {title} {way}", move, f"arrow_{way}ward")
            icon_button(f"Remove {title}", partial(self._remove, each, title), "delete_outline")
        return controls

    async def _add(self, field: ui.input) -> None:
        title, field.value = field.value or "", ""
        with self.working():
            object_id = await self.edit(f"Add {title}", partial(add_object, title=title))
            self.tab.go(self.address(f"objects/{object_id}"))

    async def _move(self, object_id: str, title: str, way: str) -> None:
        with self.working():
            move = partial(move_object, object_id=object_id, by=-1 if way == "up" else 1)
            await self.edit(f"Move {title}", move)
            self._draw_rows(object_id, way)

    async def _remove(self, each: ExhibitObject, title: str) -> None:
        index = self._ids.index(each.id)
        neighbours = self._ids[index + 1 :] or self._ids[:index][-1:] or [""]
        with self.working():
            try:
                await self.edit(f"Remove {title}", partial(remove_object, seen=each))
                self.tab.say("Removed. Undo brings it back")
            finally:
                self._draw_rows(neighbours[0])


_plain = lru_cache(maxsize=4096)(plain)


def _has_words(each: ExhibitObject, words: list[str]) -> bool:
    if not words:
        return True
    code = each.trigger.value if each.trigger else ""
    text = _plain(" ".join([code, *each.title.values(), *each.room.values(), *each.text.values()]))
    return all(word in text for word in words)


def _facts(exhibit: Exhibit, each: ExhibitObject) -> list[str]:
    facts = [f"{each.trigger.kind.capitalize()} {each.trigger.value}"] if each.trigger else []
    facts += ["On the map"] * bool(each.place) + [exhibit.first(each.room) or ""]
    for tag in exhibit.languages:
        if any(words and tag not in words for words in (each.title, each.text)):
            facts.append(f"Needs {language_in_english(tag)}")
    return list(filter(None, facts))
