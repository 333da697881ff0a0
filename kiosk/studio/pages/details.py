"""What holds for a whole exhibit: its title, languages, words and look."""

from nicegui import html, ui

from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.fields import TYPING, ExhibitForm, language_choice
from kiosk.studio.pages.parts import LIMIT, labelled, panel


class DetailsPage(DraftPage):
    section = "details"

    async def draw(self) -> None:
        exhibit = self.draft.exhibit
        form = ExhibitForm(self, exhibit, "", "the exhibit")
        html.h1("Details")
        with panel("Title and languages", "If you take a language away, its words are kept."):
            form.each_language(form.line, "Title", "title")
            languages = form.saved("Languages", "languages")

            async def set_languages(tags: list[str]) -> None:
                if tags:
                    await languages.set(tags)
                await self.redraw()

            choice = language_choice("Languages, with the main one first", exhibit.languages)
            choice.on_value_change(lambda event: set_languages(event.value))
        with panel("Welcome and reward", "If these are empty, the story has words of its own."):
            form.each_language(form.text, "Welcome", "sentences", "welcome")
            form.each_language(form.text, "Reward", "sentences", "reward")
            finds = form.saved("Finds for the reward", "reward_after")
            number = ui.number("Finds that earn the reward", placeholder="10", value=finds.value)
            number.props(f"{TYPING} min=1").on_value_change(lambda event: finds.set(event.value))
            order = form.saved("Order", "in_order")
            switch = ui.switch("Lead visitors from each stop to the next", value=order.value)
            switch.on_value_change(lambda event: order.set(event.value))
        with panel("Look", f"A logo is a picture of up to {LIMIT}."):
            theme = form.saved("Theme", "theme")
            radio = ui.radio({"dark": "Dark", "light": "Light"}, value=theme.value).props("inline")
            labelled(radio, "Theme").on_value_change(lambda event: theme.set(event.value))
            form.file("logo", "Logo", "logo")
