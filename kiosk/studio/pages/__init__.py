"""The Studio's pages, and their addresses."""

from collections.abc import Awaitable, Callable

from nicegui import ui

from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.details import DetailsPage
from kiosk.studio.pages.editor import ObjectEditorPage
from kiosk.studio.pages.importing import ImportPage
from kiosk.studio.pages.objects import ObjectsPage
from kiosk.studio.pages.places import PlacesPage
from kiosk.studio.pages.publish import PublishPage
from kiosk.studio.pages.rea import ReaPage
from kiosk.studio.pages.start import StartPage
from kiosk.studio.session import StudioSession

_PAGES: dict[str, type[DraftPage]] = {
    "objects": ObjectsPage,
    "objects/{item}": ObjectEditorPage,
    "map": PlacesPage,
    "import": ImportPage,
    "details": DetailsPage,
    "rea": ReaPage,
    "publish": PublishPage,
}
_PATIENCE_SECONDS = 120


def add_pages(session: StudioSession) -> None:
    @ui.page("/", response_timeout=_PATIENCE_SECONDS)
    async def start() -> object:
        return await StartPage(session).open()

    def opener(page: type[DraftPage]) -> Callable[..., Awaitable[object]]:
        async def open_page(key: str, item: str = "") -> object:
            return await page(session, key, item).open()

        return open_page

    for path, page in _PAGES.items():
        ui.page(f"/drafts/{{key}}/{path}", response_timeout=_PATIENCE_SECONDS)(opener(page))
