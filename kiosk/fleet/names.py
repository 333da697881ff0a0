"""The names of the users, subjects and buckets on the server."""

from dataclasses import dataclass

DAY = 24 * 60 * 60
MEGABYTE = 2**20

KIOSK, PROP, STAFF = "kiosk", "prop", "staff"

TRIGGERS = "wayside.trigger"
"""From props. MQTT writes each dot as a slash."""
CARDS = "wayside.card"
"""To props."""
KIOSK_API = "wayside.api"
"""In a kiosk's account, the prefix of all that it may ask the server to read or write."""
SERVER_NAME = "wayside-server"
"""In the server's certificate, whatever its address."""
CLOCK = "=clock"
"""A key among the kiosks' that none of them can have for its name."""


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

    def subject(self, key: str) -> str:
        return f"$KV.{self.name}.{key}"


GROUPS = Bucket("wayside-groups", DAY, 256 * MEGABYTE)
TOKENS = Bucket("wayside-tokens", 8 * DAY, 128 * MEGABYTE)
KIOSKS = Bucket("wayside-kiosks", max_bytes=16 * MEGABYTE)
JOURNALS = Bucket("wayside-journals", max_bytes=512 * MEGABYTE)
SHARED_BUCKETS = GROUPS, TOKENS, KIOSKS, JOURNALS
LABELS_SUFFIX = ".wall"
"""After a kiosk's name, the key in `JOURNALS` of its labels and bindings."""

PUSH_STATE = Bucket("wayside-rollout")
"""In the push store: which story the kiosks are to show."""
STORIES = "wayside-stories"
"""In the push store: the stories' files."""
STORIES_STREAM = f"OBJ_{STORIES}"


def kiosk_user(name: str) -> str:
    return f"{KIOSK}-{name}"


def kiosk_of(user: str | None) -> str | None:
    """The name of the kiosk whose login this is, if it is a kiosk's."""
    kind, _, name = (user or "").partition("-")
    return name if kind == KIOSK and name else None


def push_store_user(user: str) -> str:
    """Gives staff's second user name, for the separate account that holds pushed stories."""
    return f"{user}-shelf"
