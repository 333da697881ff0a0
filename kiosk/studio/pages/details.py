"""What holds for a whole exhibit: its title, languages, words and look."""

from nicegui import ui

from kiosk.authoring.exhibit.script import stock_sentences
from kiosk.studio.guard import UPLOAD_LIMIT
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.fields import FIELD_PROPS, ExhibitForm
from kiosk.studio.pages.widgets import labelled, language_choice, panel

_OF_LANGUAGES = "If you take a language away, visitors cannot choose it, but its words are kept."


class DetailsPage(DraftPage):
    section = "details"

    async def draw(self) -> None:
        form = ExhibitForm(self, self.draft.exhibit, "", "the exhibit")
        self.heading("Details")
        with panel("Title and languages", _OF_LANGUAGES):
            form.each_language(form.line, "Title", "title")
            self._draw_languages(form)
        with panel("Welcome and reward", "If you leave one empty, visitors read the grey words."):
            _draw_sentences(form)
        with panel("Look", f"A logo is a picture of up to {UPLOAD_LIMIT}."):
            theme = form.saved("Theme", "theme")
            radio = ui.radio({"dark": "Dark", "light": "Light"}, value=theme.value).props("inline")
            labelled(radio, "Theme").on_value_change(lambda event: theme.set(event.value))
            form.file("logo", "Logo", "logo")

    def _draw_languages(self, form: ExhibitForm) -> None:
        languages = form.saved("Languages", "languages")

        async def save(tags: list[str]) -> None:
            if tags:
                await languages.set(tags)
            else:
                self.tab.say("Add another language first")
            await self.redraw()

        language_choice(form.exhibit.languages).on_value_change(lambda event: save(event.value))


def _draw_sentences(form: ExhibitForm) -> None:
    stock, exhibit = stock_sentences(), form.exhibit

    def sentence(name: str, *keys: str) -> None:
        _, key, tag = keys
        usual = stock.get(tag.partition("-")[0], stock["en"])[key]
        own = exhibit.sentences.get(key, {}).get(exhibit.languages[0])
        form.text(name, *keys).props["placeholder"] = own or usual

    form.each_language(sentence, "Welcome", "sentences", "welcome")
    form.each_language(sentence, "Reward", "sentences", "reward")
    finds = form.saved("Finds for the reward", "reward_after")
    name = "How many finds earn the reward"
    number = ui.number(name, placeholder="10", value=finds.value, min=1, precision=0)
    number.props(FIELD_PROPS).classes("short")
    number.on_value_change(lambda event: finds.set(event.value))
    order = form.saved("Order", "in_order")
    switch = ui.switch("On a trail, lead visitors from each stop to the next", value=order.value)
    switch.on_value_change(lambda event: order.set(event.value))
