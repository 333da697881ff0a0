"""The text of the server's files.

A permission limits where a client publishes, but not where it has the server publish for it: a
reply, a consumer's delivery or a stream's republishing. Only an account bounds those. So there are
four, and nothing that is published in another can arrive in the one that holds the stories.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kiosk.fleet import names
from kiosk.station.settings.model import NATS_PORT

FORMAT = 1


@dataclass(frozen=True)
class Place:
    listen: str = "0.0.0.0"
    port: int = NATS_PORT
    mqtt_port: int = 1883


def server_settings(place: Place, hashes: Mapping[str, str]) -> str:
    """`hashes` has each user's password, as bcrypt leaves it."""

    def login(user: str, name: str | None = None) -> str:
        return f'user: "{name or user}", password: "{hashes[user]}"'

    def shelf_login(user: str) -> str:
        return login(user, names.at_the_shelf(user))

    rollout, stories = names.ROLLOUT.stream, names.STORIES_STREAM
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
jetstream {{store_dir: $STATE_DIRECTORY}}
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


def unit(program: str, settings: Path) -> str:
    """systemd hands the server a copy of its settings, so the folder stays closed to it."""
    return f"""\
[Unit]
Description=Wayside's server for several kiosks
Wants=network-online.target
After=network-online.target nats-server.service
Conflicts=nats-server.service
StartLimitIntervalSec=0

[Service]
LoadCredential=server.conf:{str(settings).replace("%", "%%")}
ExecStart="{program}" -c ${{CREDENTIALS_DIRECTORY}}/server.conf
KillSignal=SIGINT
Restart=always
RestartSec=2

DynamicUser=yes
StateDirectory=wayside-server
StateDirectoryMode=0700
UMask=0077
CapabilityBoundingSet=
PrivateDevices=yes
ProtectHome=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
SystemCallFilter=@system-service

[Install]
WantedBy=multi-user.target
"""


def for_kiosks(server: str, password: str, secret: str) -> str:
    return f"""\
# For the end of each kiosk's settings. Give each kiosk a name of its own.
[fleet]
# name = "great-hall"
server = "{server}"
user = "{names.KIOSK}"
password = "{password}"
secret = "{secret}"
"""


def for_staff(server: str, password: str) -> str:
    return f"""\
# For `wayside fleet ... --settings`. It can push a story, so keep it off the kiosks.
[fleet]
server = "{server}"
user = "{names.STAFF}"
password = "{password}"
"""


def for_props(host: str, port: int, password: str) -> str:
    triggers, cards = (subject.replace(".", "/") for subject in (names.TRIGGERS, names.CARDS))
    return f"""\
Protocol  MQTT 3.1.1
Host      {host}
Port      {port}
User      {names.PROP}
Password  {password}

To trigger every kiosk, publish to  {triggers}/all/NAME
To trigger one kiosk, publish to    {triggers}/KIOSK/NAME
To hear of woken cards, follow      {cards}/#
"""


def bracketed(host: str) -> str:
    """As an IPv6 address is written before a port."""
    return f"[{host}]" if ":" in host else host
