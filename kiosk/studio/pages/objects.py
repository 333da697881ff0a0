"""The list of an exhibit's objects."""

from functools import partial

from nicegui import html, ui

from kiosk.authoring.exhibit.headings import plain
from kiosk.authoring.exhibit.model import Exhibit, ExhibitObject
from kiosk.studio.edits import add_object, move_object, remove_object, unfinished
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.parts import box, button, icon_button, language_of, note
from kiosk.text import counted

_A_PAGE = 25


class ObjectsPage(DraftPage):
    section = "objects"
    _search, _first = "", 0

    async def draw(self) -> None:
        exhibit = self.draft.exhibit
        with box("heading"):
            html.h1("Objects")
            self._count = note("")
        with box("toolbar"):
            title = ui.input("Title of a new object").props("outlined dense maxlength=1000")
            title.on("keydown.enter", lambda: self._add(title.value or ""))
            button("Add", lambda: self._add(title.value or ""), "add", main=True)
            if exhibit.objects:
                search = ui.input("Search", value=self._search)
                search.props("outlined dense debounce=200 type=search").classes("search")
                search.on_value_change(lambda event: self._show(event.value or "", 0))
        self._list = box("panel list")
        self._draw_list(exhibit)

    def _show(self, search: str, first: int) -> None:
        self._search, self._first = search, first
        with self.working():
            self._draw_list(self.draft.exhibit)

    def _draw_list(self, exhibit: Exhibit, focus: tuple[str, int] | None = None) -> None:
        """Only one page of it is made, so its length makes no difference to the browser."""
        words, problems = plain(self._search), {o.id: why for o, why in unfinished(exhibit)}
        found = [
            (number, each)
            for number, each in enumerate(exhibit.objects, 1)
            if not words or words in plain(_searched(each))
        ]
        first = max(0, min(self._first, (len(found) - 1) // _A_PAGE * _A_PAGE))
        self._count.text = counted(len(exhibit.objects), "object")
        with self._list.clear():
            if not exhibit.objects:
                with box("empty"):
                    ui.icon("category")
                    html.h2("No objects yet")
                    note("Type the first one's title above, or bring them all in at once.")
                    ui.link("Import a spreadsheet", self.address("import"))
            elif not found:
                note("No object has those words.").classes("empty")
            for number, each in found[first : first + _A_PAGE]:
                self._draw_row(exhibit, number, each, problems.get(each.id, ""), focus)
            if len(found) > _A_PAGE:
                with box("buttons pager"):
                    last, turn = min(first + _A_PAGE, len(found)), partial(self._show, self._search)
                    back = icon_button("Earlier", partial(turn, first - _A_PAGE), "chevron_left")
                    note(f"{first + 1} to {last} of {len(found):,}")
                    forward = icon_button("Later", partial(turn, last), "chevron_right")
                    back.enabled, forward.enabled = first > 0, last < len(found)

    def _draw_row(
        self,
        exhibit: Exhibit,
        number: int,
        each: ExhibitObject,
        problem: str,
        focus: tuple[str, int] | None,
    ) -> None:
        title = exhibit.first(each.title) or ""
        with box("item"):
            with ui.link(target=self.address(f"objects/{each.id}")).classes("grow object"):
                if each.photo:
                    source = f"{self.media(each.photo)}?small=1"
                    html.img().classes("thumb").props.update(src=source, alt="", loading="lazy")
                else:
                    ui.icon("place" if each.place else "image").classes("thumb")
                with box("grow"):
                    ui.label(title).classes("title")
                    note(" · ".join([str(number), *_facts(exhibit, each)]))
                    if problem:
                        ui.label(problem).classes("problem")
            for by, way in (-1, "up"), (1, "down"):
                move = partial(self._move, each.id, title, by)
                made = icon_button(f"Move {title} {way}", move, f"arrow_{way}ward")
                if focus == (each.id, by):
                    element = f"getHtmlElement({made.id})"
                    self.client.run_javascript(f"setTimeout(() => {element}.focus(), 50)")
            icon_button(f"Remove {title}", partial(self._remove, each, title), "delete_outline")

    async def _add(self, title: str) -> None:
        with self.working():
            name = await self.edit(f"Add {title}", partial(add_object, title=title))
            self.go(self.address(f"objects/{name}"))

    async def _move(self, name: str, title: str, by: int) -> None:
        with self.working():
            await self.edit(f"Move {title}", partial(move_object, name=name, by=by))
            self._draw_list(self.draft.exhibit, (name, by))

    async def _remove(self, each: ExhibitObject, title: str) -> None:
        with self.working():
            await self.edit(f"Remove {title}", partial(remove_object, seen=each))
            self.say("Removed. Undo brings it back")
        self._show(self._search, self._first)


def _searched(each: ExhibitObject) -> str:
    code = each.trigger.value if each.trigger else ""
    return " ".join([code, *each.title.values(), *each.room.values(), *each.text.values()])


def _facts(exhibit: Exhibit, each: ExhibitObject) -> list[str]:
    facts = [f"{each.trigger.kind.capitalize()} {each.trigger.value}"] if each.trigger else []
    facts += ["Place"] * bool(each.place) + [exhibit.first(each.room) or ""]
    for tag in exhibit.languages:
        if any(words and tag not in words for words in (each.title, each.text)):
            facts.append(f"Needs {language_of(tag)}")
    return list(filter(None, facts))
