"""One object, with its languages side by side."""

from functools import partial

from nicegui import ui

from kiosk.authoring.exhibit.model import USUAL_RADIUS, Exhibit, ExhibitObject
from kiosk.package.limits import MAX_IMAGE_PIXELS
from kiosk.studio.edits import clean_code, clean_text, move_object, object_with_id, unfinished
from kiosk.studio.guard import UPLOAD_LIMIT
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.fields import FIELD_PROPS, ExhibitForm
from kiosk.studio.pages.widgets import box, button, folding_panel, labelled, note, panel

_TRIGGERS = {
    "code": ("A code", "The code on its label", "Print the labels from the Publish page."),
    "tag": (
        "A tag",
        "The tag's text or serial number",
        "If you know neither, type any name. Publish, and then bind the tag in staff mode.",
    ),
    "phrase": ("A phrase", "The phrase", "Visitors say it. The kiosk needs a microphone."),
    "shake": ("A shake", "", "Visitors shake a handheld kiosk."),
    "": ("None of these", "", "Give it a place below, or views by which the camera knows it."),
}
"""For each kind of trigger: its name, what its value is called if it has one, and a hint."""
_PLACE_FIELDS = {
    "latitude": ("Latitude", -90, 90),
    "longitude": ("Longitude", -180, 180),
    "radius": ("Radius in metres", 1, 100_000),
}
_OF_PHOTOGRAPH = (
    f"It can be up to {UPLOAD_LIMIT} and {MAX_IMAGE_PIXELS // 10**6} megapixels. "
    "The description is for visitors who cannot see it."
)
_OF_PLACE = "A visitor who walks there gets its card. An indoor object needs no place."
_OF_CLIPS = f"Each can be up to {UPLOAD_LIMIT}. Subtitles are WebVTT or SRT files."
_OF_QUESTION = "Give two to eight answers, one on each line, with the right one first."
_OF_VIEWS = "Add three or more views of it, each from another side, and it needs no label."


class ObjectEditorPage(DraftPage):
    section = "objects"

    async def draw(self) -> None:
        exhibit = self.draft.exhibit
        ui.link("‹ All objects", self.address(f"objects?chosen={self.chosen}")).classes("back")
        if not (each := next((each for each in exhibit.objects if each.id == self.chosen), None)):
            self.heading("This object has been removed")
            return
        self._title = self.heading(title := exhibit.first(each.title) or "")
        self._problem = ui.label().classes("problem banner").props("role=alert")
        form = ExhibitForm(self, exhibit, each.id, title)
        with panel("Words", "An empty line begins a new paragraph."):
            form.each_language(form.line, "Title", "title")
            form.each_language(form.text, "Text", "text")
            form.each_language(form.line, "Room", "room")
        with panel("Photograph", _OF_PHOTOGRAPH):
            form.file("photo", "Photograph", "photo")
            form.each_language(form.line, "Description", "alt")
            form.each_language(form.line, "Credit", "credit")
        with panel("What wakes its card"):
            _draw_trigger(form)
        with panel("Place", _OF_PLACE):
            self._draw_place(form, each)
        _draw_extras(form, each)
        self._draw_order(exhibit, each, title)
        form.on_saved = self._follow
        self._follow()

    def _follow(self) -> None:
        exhibit = self.draft.exhibit
        each = object_with_id(exhibit, self.chosen)
        self._title.text = exhibit.first(each.title) or ""
        self._problem.text = " ".join(why for other, why in unfinished(exhibit) if other is each)
        self._remove_place.visible = bool(each.place)

    def _draw_place(self, form: ExhibitForm, each: ExhibitObject) -> None:
        saved = form.saved("Place", "place")

        async def save() -> None:
            texts = {key: (field.value or "").strip() for key, field in fields.items()}
            if not (texts["latitude"] or texts["longitude"]):
                await saved.set(None)
            elif all([field.validate() for field in fields.values()]):  # noqa: C419 (marks each)
                numbers = {key: _number(text) for key, text in texts.items()}
                await saved.set(numbers | {"polygons": []})
            else:
                self.tab.say("The place is not saved")

        async def remove() -> None:
            await saved.set(None)
            await self.redraw()

        if each.place and each.place.polygons:
            ui.label("It has an outline, from a file of places.")
        else:
            place = saved.value or {"radius": USUAL_RADIUS}
            with box("columns narrow"):
                fields = {key: _place_field(key, place.get(key)) for key in _PLACE_FIELDS}
            for field in fields.values():
                field.on_value_change(save)
        with box("buttons"):
            on_map = self.address(f"map?chosen={each.id}")
            button("Use the map", partial(self.tab.go, on_map), "place")
            self._remove_place = button("Remove the place", remove)

    def _draw_order(self, exhibit: Exhibit, each: ExhibitObject, title: str) -> None:
        async def move(number: float | None) -> None:
            with self.working():
                if number:
                    edit = partial(move_object, object_id=each.id, to=int(number) - 1)
                    await self.edit(f"Move {title}", edit)

        index = exhibit.objects.index(each)
        with box("heading"):
            field = ui.number("Its number in the list", value=index + 1, min=1, precision=0)
            field.props(FIELD_PROPS).on_value_change(lambda event: move(event.value))
            for following in exhibit.objects[index + 1 : index + 2]:
                go = partial(self.tab.go, self.address(f"objects/{following.id}"))
                button("Next object", go).props("icon-right=arrow_forward")


def _draw_trigger(form: ExhibitForm) -> None:
    """Each kind has a field of its own, so that a code never turns into a phrase."""
    saved = form.saved("Trigger", "trigger")
    present = saved.value or {"kind": "", "value": ""}
    names = {kind: name for kind, (name, _, _) in _TRIGGERS.items()}
    choice = labelled(ui.radio(names, value=present["kind"]), "What wakes it").props("inline")
    fields = {
        kind: ui.input(name, value=present["value"] if kind == present["kind"] else "")
        for kind, (_, name, _) in _TRIGGERS.items()
        if name
    }
    hint = note("")

    def show() -> None:
        hint.text = _TRIGGERS[choice.value][2]
        for kind, field in fields.items():
            field.visible = kind == choice.value

    async def save() -> None:
        show()
        clean = clean_text if choice.value == "phrase" else clean_code
        value = clean(fields[choice.value].value or "") if choice.value in fields else ""
        await saved.set({"kind": choice.value, "value": value} if choice.value else None)

    show()
    choice.on_value_change(save)
    for field in fields.values():
        field.props(FIELD_PROPS).on_value_change(save)


def _draw_extras(form: ExhibitForm, each: ExhibitObject) -> None:
    has_clips = bool(each.audio or each.film or each.subtitles)
    with folding_panel("Sound and film", _OF_CLIPS, is_open=has_clips):
        for kind, name in ("audio", "Sound"), ("film", "Film"), ("subtitles", "Subtitles"):
            form.each_language(partial(form.file, kind), name, kind)
    with folding_panel("A question", _OF_QUESTION, is_open=bool(each.question or each.answers)):
        form.each_language(form.line, "Question", "question")
        form.each_language(form.lines, "Answers", "answers")
    with folding_panel("Let the camera know it by sight", _OF_VIEWS, is_open=bool(each.views)):
        form.pictures("View", "views")


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return float("nan")


def _place_field(key: str, value: float | None) -> ui.input:
    name, least, most = _PLACE_FIELDS[key]
    rule = {f"A number from {least} to {most:,}": lambda text: least <= _number(text) <= most}
    field = ui.input(name, value="" if value is None else f"{value:.10g}", validation=rule)
    return field.without_auto_validation().props(f"{FIELD_PROPS} hide-bottom-space")
