"""Who and what is on the server."""

from dataclasses import dataclass

DAY = 24 * 60 * 60
MEGABYTE = 2**20

KIOSK, PROP, STAFF = "kiosk", "prop", "staff"

TRIGGERS = "wayside.trigger"
"""From props. MQTT writes each dot as a slash."""
CARDS = "wayside.card"
"""To props."""
SHELF_API = "wayside.shelf"
"""Where a kiosk may ask for what staff have pushed."""


@dataclass(frozen=True)
class Bucket:
    """Keys and values on the server. It is made when it is first used."""

    name: str
    keep_for: float | None = None
    """Seconds from a key's last change. No watcher is told when it goes."""
    max_bytes: int | None = None

    @property
    def stream(self) -> str:
        return f"KV_{self.name}"


GROUPS = Bucket("wayside-groups", DAY, 256 * MEGABYTE)
TOKENS = Bucket("wayside-tokens", 8 * DAY, 128 * MEGABYTE)
KIOSKS = Bucket("wayside-kiosks", max_bytes=16 * MEGABYTE)
JOURNALS = Bucket("wayside-journals", max_bytes=512 * MEGABYTE)

ROLLOUT = Bucket("wayside-rollout")
"""On the shelf: which story the kiosks are to show."""
STORIES = "wayside-stories"
"""On the shelf: the stories' files."""
STORIES_STREAM = f"OBJ_{STORIES}"


def at_the_shelf(user: str) -> str:
    """Pushed stories are in an account of their own, so each user has a second name there."""
    return f"{user}-shelf"
