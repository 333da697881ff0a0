"""One object, with its languages side by side."""

from functools import partial

from nicegui import html, ui

from kiosk.authoring.exhibit.model import USUAL_RADIUS, ExhibitObject
from kiosk.package.limits import MAX_IMAGE_PIXELS
from kiosk.studio.edits import find, move_object, tidy, unfinished
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.fields import TYPING, ExhibitForm
from kiosk.studio.pages.parts import LIMIT, box, button, labelled, note, panel

_TRIGGERS = {
    "code": ("A code", "The code on its label", "Print the labels from the Publish page."),
    "tag": (
        "A tag",
        "The tag's text or UID",
        "Staff can also bind a tag by tapping it on the kiosk.",
    ),
    "phrase": ("A phrase", "The phrase", "Visitors say it. The kiosk needs a microphone."),
    "shake": ("A shake", "", "Visitors shake a handheld kiosk."),
    "": ("Only its place or its views", "", "It needs no label."),
}
"""For each kind of trigger: its name, what its value is called if it has one, and a hint."""
_VIEWS = "With three or more photographs that it fills, the camera can know it by sight."
_PLACE = {"latitude": "Latitude", "longitude": "Longitude", "radius": "Radius in metres"}


class ObjectEditorPage(DraftPage):
    section = "objects"

    async def draw(self) -> None:
        exhibit = self.draft.exhibit
        ui.link("‹ All objects", self.address("objects")).classes("back")
        if not any(each.id == self.item for each in exhibit.objects):
            html.h1("This object has been removed")
            return
        each = find(exhibit, self.item)
        with html.h1():
            self._title = ui.label(name := exhibit.first(each.title) or "")
        self._problem = ui.label().classes("problem banner").props("role=alert")
        form = ExhibitForm(self, exhibit, each.id, name)
        form.on_saved = self._follow
        self._follow()
        with panel("Words", "An empty line begins a new paragraph."):
            form.each_language(form.line, "Title", "title")
            form.each_language(form.text, "Text", "text")
            form.each_language(form.line, "Room", "room")
        with panel("Photograph", f"Up to {LIMIT} and {MAX_IMAGE_PIXELS // 10**6} megapixels."):
            form.file("photo", "Photograph", "photo")
            form.each_language(form.line, "What it shows", "alt")
            form.each_language(form.line, "Credit", "credit")
        with panel("What wakes its card"):
            self._draw_trigger(form)
        with panel("Views", _VIEWS):
            form.pictures("View", "views")
        with panel("Place", "Arriving there wakes its card. Leave it empty for an indoor object."):
            self._draw_place(form, each)
        with panel("Sound and film", f"Up to {LIMIT} each. Subtitles are WebVTT or SRT."):
            for kind, label in ("audio", "Sound"), ("film", "Film"), ("subtitles", "Subtitles"):
                form.each_language(partial(form.file, kind), label, kind)
        with panel("Question", "Give two to eight answers, one a line, with the right one first."):
            form.each_language(form.line, "Question", "question")
            form.each_language(form.lines, "Answers", "answers")
        with box("buttons"):
            number = exhibit.objects.index(each) + 1
            position = ui.number("Position in the list", value=number, min=1, precision=0)
            position.props(TYPING).on_value_change(lambda event: self._move(name, event.value))
            if following := exhibit.objects[number : number + 1]:
                go = partial(self.go, self.address(f"objects/{following[0].id}"))
                button("Next object", go, "arrow_forward")

    def _follow(self) -> None:
        exhibit = self.draft.exhibit
        self._title.text = exhibit.first(find(exhibit, self.item).title) or ""
        self._problem.text = " ".join(why for o, why in unfinished(exhibit) if o.id == self.item)

    def _draw_trigger(self, form: ExhibitForm) -> None:
        saved = form.saved("Trigger", "trigger")
        trigger = saved.value or {"kind": "", "value": ""}
        names = {kind: words[0] for kind, words in _TRIGGERS.items()}
        choice = labelled(ui.radio(names, value=trigger["kind"]), "What wakes it").props("inline")
        value = ui.input(value=trigger["value"]).props(f"{TYPING} maxlength=1000")
        hint = note("")

        def show() -> None:
            _, value.label, hint.text = _TRIGGERS[choice.value]
            value.visible = bool(value.label)

        async def save() -> None:
            show()
            typed = tidy(value.value or "") if value.visible else ""
            await saved.set({"kind": choice.value, "value": typed} if choice.value else None)

        show()
        choice.on_value_change(save)
        value.on_value_change(save)

    def _draw_place(self, form: ExhibitForm, each: ExhibitObject) -> None:
        saved = form.saved("Place", "place")

        async def save() -> None:
            texts = {name: (field.value or "").strip() for name, field in fields.items()}
            if not (texts["latitude"] or texts["longitude"]):
                await saved.set(None)
            elif all([field.validate() for field in fields.values()]):  # noqa: C419 (marks each)
                numbers = {name: _number(text) for name, text in texts.items()}
                await saved.set(numbers | {"polygons": []})
            else:
                self.say("The place is not saved")

        async def remove() -> None:
            await saved.set(None)
            await self.redraw()

        if each.place and each.place.polygons:
            ui.label("It has an outline, from a file of places.")
        else:
            place = saved.value or {"radius": USUAL_RADIUS}
            with box("languages three"):
                fields = {name: _place_field(name, place.get(name)) for name in _PLACE}
            for field in fields.values():
                field.on_value_change(save)
        with box("buttons"):
            button("Use the map", partial(self.go, self.address(f"map?item={each.id}")), "place")
            if each.place:
                button("Remove the place", remove)

    async def _move(self, name: str, position: float | None) -> None:
        with self.working():
            if position:
                move = partial(move_object, name=self.item, to=int(position) - 1)
                await self.edit(f"Move {name}", move)


def _number(text: str) -> float:
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return float("nan")


def _place_field(name: str, value: float | None) -> ui.input:
    least, most = {"latitude": (-90, 90), "longitude": (-180, 180), "radius": (1, 100_000)}[name]
    rule = {f"A number from {least} to {most:,}": lambda text: least <= _number(text) <= most}
    field = ui.input(_PLACE[name], value="" if value is None else f"{value:.10g}", validation=rule)
    return field.without_auto_validation().props(f"{TYPING} hide-bottom-space")
