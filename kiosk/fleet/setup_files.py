"""The text of the server's files.

A permission limits where a client publishes, but not where it has the server publish for it: a
reply, a consumer's delivery or a stream's republishing. Only an account bounds those. So there are
four, and nothing that is published in another can arrive in the one that holds the stories.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kiosk.fleet import names

FORMAT = 1


@dataclass(frozen=True)
class Place:
    listen: str
    port: int
    mqtt_port: int
    data: Path


def server_settings(place: Place, hashes: Mapping[str, str]) -> str:
    """`hashes` has each user's password, as bcrypt leaves it."""

    def login(user: str, name: str | None = None) -> str:
        return f'user: "{name or user}", password: "{hashes[user]}"'

    def shelf_login(user: str) -> str:
        return login(user, names.at_the_shelf(user))

    rollout, stories = f"KV_{names.ROLLOUT.name}", f"OBJ_{names.STORIES}"
    questions = [
        *(f"STREAM.{ask}.{stream}" for stream in (rollout, stories) for ask in ("INFO", "MSG.GET")),
        f"DIRECT.GET.{stories}",
    ]
    exports = "\n      ".join(
        f'{{service: "$JS.API.{question}", accounts: [READERS]}}' for question in questions
    )
    imports = "\n      ".join(
        f'{{service: {{account: SHELF, subject: "$JS.API.{question}"}},'
        f' to: "{names.SHELF_API}.{question}"}}'
        for question in questions
    )
    return f"""\
# Written by `wayside fleet setup` (format {FORMAT}), which replaces any change made here.
server_name: wayside
host: "{place.listen}"
port: {place.port}
jetstream {{store_dir: {json.dumps(str(place.data), ensure_ascii=False)}}}
mqtt {{host: "{place.listen}", port: {place.mqtt_port}}}

accounts {{
  # Groups, tokens and each kiosk's status.
  GALLERY {{
    jetstream {{max_file: 1GB, max_mem: 64MB}}
    users: [
      {{{login(names.KIOSK)}, allowed_connection_types: [STANDARD]}}
      {{{login(names.STAFF)}, allowed_connection_types: [STANDARD]}}
    ]
    exports: [{{stream: "{names.CARDS}.>", accounts: [PROPS]}}]
    imports: [{{stream: {{account: PROPS, subject: "{names.TRIGGERS}.>"}}}}]
  }}

  # Pushed stories. Only staff are in here.
  SHELF {{
    jetstream: enabled
    users: [{{{shelf_login(names.STAFF)}, allowed_connection_types: [STANDARD]}}]
    exports: [
      {exports}
    ]
  }}

  # Kiosks ask for stories from here, where none of them can answer another.
  READERS {{
    users: [{{
      {shelf_login(names.KIOSK)}, allowed_connection_types: [STANDARD]
      permissions: {{publish: "{names.SHELF_API}.>", subscribe: "_INBOX.>"}}
    }}]
    imports: [
      {imports}
    ]
  }}

  # MQTT keeps its sessions in JetStream, and delivers through $MQTT.sub.
  PROPS {{
    jetstream {{max_file: 64MB, max_mem: 16MB}}
    users: [{{
      {login(names.PROP)}, allowed_connection_types: [MQTT]
      permissions: {{
        publish: "{names.TRIGGERS}.>"
        subscribe: ["{names.CARDS}", "{names.CARDS}.>", "$MQTT.sub.>"]
      }}
    }}]
    exports: [{{stream: "{names.TRIGGERS}.>", accounts: [GALLERY]}}]
    imports: [{{stream: {{account: GALLERY, subject: "{names.CARDS}.>"}}}}]
  }}
}}
"""
