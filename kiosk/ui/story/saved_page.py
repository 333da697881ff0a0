"""What the screen adds to a visit's save, so that a restart comes back to the same page.

The engine does not know which page is up: it has gone on past a card with no more to ask, and past
every interlude.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from kiosk.engine.view import Block, Ending, ObjectiveView, View
from kiosk.ui.story.page_state import PageState


@dataclass(frozen=True)
class InterludeContent:
    """What an interlude shows. With none of these, it is a world's opening."""

    prose: tuple[Block, ...] = ()
    ended: Ending | None = None
    objectives: tuple[ObjectiveView, ...] = ()


class SavedPage(BaseModel, frozen=True):
    in_aside: bool
    card: str | None
    from_bag: bool
    reign_interludes: tuple[InterludeContent, ...] = ()
    reign_news: tuple[Block, ...] = ()
    world_interludes: tuple[InterludeContent, ...] = ()

    @classmethod
    def load(cls, data: object) -> Self | None:
        """None if there is none or it is damaged. The story's own page is then shown."""
        try:
            return cls.model_validate(data)
        except ValidationError:
            return None

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def page(self, view: View) -> PageState:
        scene = PageState.opening(view)
        # An edit to the story may have taken the interruption off the page.
        if not (view.interrupted or any(block.aside for block in view.page)):
            return scene
        in_aside = self.in_aside or view.interrupted
        return replace(scene, in_aside=in_aside, card=self.card, from_bag=self.from_bag)
