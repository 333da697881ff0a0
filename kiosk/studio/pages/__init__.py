"""The Studio's pages, and their addresses."""

from collections.abc import Awaitable, Callable
from urllib.parse import unquote

from nicegui import ui

from kiosk.studio.pages.base import DraftPage, StudioPage
from kiosk.studio.pages.details import DetailsPage
from kiosk.studio.pages.editor import ObjectEditorPage
from kiosk.studio.pages.importing import ImportPage
from kiosk.studio.pages.map import MapPage
from kiosk.studio.pages.objects import ObjectsPage
from kiosk.studio.pages.publish import PublishPage
from kiosk.studio.pages.rea import ReaPage
from kiosk.studio.pages.start import StartPage
from kiosk.studio.pages.tab import BrowserTab
from kiosk.studio.session import StudioSession

_PAGES: dict[str, type[DraftPage] | None] = {
    "/": None,
    "/drafts/{number}/objects": ObjectsPage,
    "/drafts/{number}/objects/{chosen}": ObjectEditorPage,
    "/drafts/{number}/map": MapPage,
    "/drafts/{number}/import": ImportPage,
    "/drafts/{number}/details": DetailsPage,
    "/drafts/{number}/rea": ReaPage,
    "/drafts/{number}/publish": PublishPage,
}


def add_pages(session: StudioSession) -> None:
    """A tab loads once, and then changes its page in place.

    A browser caches nothing from a certificate that it does not know, so a load is slow.
    """

    def open_tab() -> None:
        tab = BrowserTab(session)
        routes = {path: _opener(tab, kind) for path, kind in _PAGES.items()}
        ui.sub_pages(routes).classes(replace="")

    for path in _PAGES:
        ui.page(path)(open_tab)


def _opener(tab: BrowserTab, kind: type[DraftPage] | None) -> Callable[..., Awaitable[None]]:
    async def open_page(number: str = "", chosen: str = "") -> None:
        await _page_for(tab, kind, number, unquote(chosen)).open()

    return open_page


def _page_for(
    tab: BrowserTab, kind: type[DraftPage] | None, number: str, chosen: str
) -> StudioPage:
    """The page that was asked for, or the nearest one that there is."""
    workspace = tab.session.workspace
    number = "1" if workspace.folder else number
    if not (draft := workspace.drafts.get(number)):
        return StartPage(tab)
    kind = kind or ObjectsPage
    if not (draft.is_exhibit or kind is PublishPage):
        kind = ReaPage
    return kind(tab, number, chosen)
