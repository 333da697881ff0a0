"""What a visitor is told when they show their ticket or wristband."""

from kiosk.station.tokens import News
from kiosk.ui.shell.screen import Screen
from kiosk.ui.style.kit import Kit
from kiosk.ui.widgets.notice import Notice

_ICONS: dict[News, str] = {"kept": "tick", "back": "tick", "moved": "walker"}


def words_for(kit: Kit, news: News) -> str:
    return {
        "kept": kit.say("Your place is kept. Show this again to carry on."),
        "back": kit.say("Welcome back. Here is where you were."),
        "moved": kit.say("The story has gone on at another kiosk."),
        "choose": kit.say("Choose a story, and your place will be kept."),
        "show again": kit.say("Show your ticket or wristband to keep this new start."),
        "other story": kit.say("Your story is at another kiosk. Your place is safe."),
        "other version": kit.say("Your story cannot go on here. Try the kiosk where you began."),
    }[news]


def show_news(kit: Kit, screen: Screen, news: News) -> str:
    """In place of any other notice. It gives the words."""
    for earlier in [each for each in screen.walk() if isinstance(each, Notice)]:
        earlier.dismiss()
    words = words_for(kit, news)
    notice = Notice(kit, words, _ICONS.get(news, "tag"), screen.width, quiet=False)
    # It is below the signs, since nothing may hide a live microphone.
    screen.news.put(notice, top=kit.metrics.px(86))
    return words
