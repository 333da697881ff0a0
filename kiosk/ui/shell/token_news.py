"""What a visitor is told when they show their ticket or wristband."""

from kiosk.ui.shell.root import RootWidget
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.notice import Notice
from kiosk.visit.tokens import TokenNews

_ICONS: dict[TokenNews, str] = {"kept": "tick", "back": "tick", "moved": "walker"}


def words_for(style: Style, news: TokenNews) -> str:
    return {
        "kept": style.tr("Your place is kept. Show this again to carry on."),
        "back": style.tr("Welcome back. Here is where you were."),
        "moved": style.tr("The story has gone on at another kiosk."),
        "choose": style.tr("Choose a story, and your place will be kept."),
        "show again": style.tr("Show your ticket or wristband to keep this new start."),
        "other story": style.tr("Your story is at another kiosk. Your place is safe."),
        "other version": style.tr("Your story cannot go on here. Try the kiosk where you began."),
    }[news]


def show_news(style: Style, screen: RootWidget, news: TokenNews) -> str:
    """In place of any other notice. It gives the words."""
    for earlier in [each for each in screen.walk() if isinstance(each, Notice)]:
        earlier.dismiss()
    words = words_for(style, news)
    notice = Notice(style, words, _ICONS.get(news, "tag"), screen.width, quiet=False)
    # It is below the signs, since nothing may hide a live microphone.
    screen.news.put(notice, top=style.metrics.px(86))
    return words
