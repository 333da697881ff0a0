"""The text of the server's files.

A permission limits where a client publishes, but not where it has the server publish for it: a
reply, a consumer's delivery or a stream's republishing. Only an account bounds those. So each kiosk
is alone in an account that stores nothing, and what that account imports is all that it can reach.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kiosk.fleet import names
from kiosk.site.settings.model import NATS_PORT

FORMAT = 2
SERVER_SETTINGS, SERVER_KEY, AUTHORITY = "server.conf", "server.pem", "authority.pem"
MQTT_PORT, PLAIN_MQTT_PORT = 8883, 1883

_RUNTIME = "/run/wayside-server"


@dataclass(frozen=True)
class ServerPorts:
    listen: str = "0.0.0.0"
    port: int = NATS_PORT
    mqtt_port: int | None = None
    plain_mqtt: bool = False

    @property
    def props_port(self) -> int:
        return self.mqtt_port or (PLAIN_MQTT_PORT if self.plain_mqtt else MQTT_PORT)


def server_settings(
    ports: ServerPorts, hashes: Mapping[str, str], kiosks: Mapping[str, str]
) -> str:
    """Writes `server.conf`. `hashes` and `kiosks` have users' and kiosks' bcrypt hashes."""
    # A small prop takes seconds over a handshake.
    tls = f'tls {{cert_file: "{SERVER_KEY}", key_file: "{SERVER_KEY}", timeout: 10}}'
    mqtt = f'host: "{ports.listen}", port: {ports.props_port}'
    staff = hashes[names.STAFF]
    return f"""\
# Written by `wayside fleet setup` (format {FORMAT}), which replaces any change made here.
# The server looks for {SERVER_KEY} in the folder that it is started in.
server_name: wayside
host: "{ports.listen}"
port: {ports.port}
{tls}
jetstream {{store_dir: $STATE_DIRECTORY}}
mqtt {{{mqtt if ports.plain_mqtt else f"{mqtt}, {tls}"}}}

accounts {{
  # Groups, tokens, and each kiosk's status and counts.
  GALLERY {{
    jetstream {{max_file: 1GB, max_mem: 64MB}}
    users: [{{{_user(names.STAFF, staff)}}}]
    exports: [{{service: "$JS.API.STREAM.>"}}, {{service: "$KV.>"}}]
  }}

  # Pushed stories.
  SHELF {{
    jetstream: enabled
    users: [{{{_user(names.push_store_user(names.STAFF), staff)}}}]
    exports: [{{service: "$JS.API.STREAM.>"}}, {{service: "$JS.API.DIRECT.GET.>"}}]
  }}

  # MQTT keeps its sessions in JetStream, and delivers through $MQTT.sub.
  PROPS {{
    jetstream {{max_file: 64MB, max_mem: 16MB}}
    users: [{{
      {_user(names.PROP, hashes[names.PROP], "MQTT")}
      permissions: {{
        publish: "{names.TRIGGERS}.>"
        subscribe: ["{names.CARDS}", "{names.CARDS}.>", "$MQTT.sub.>"]
      }}
    }}]
    exports: [{{stream: "{names.TRIGGERS}.>"}}, {{service: "{names.CARDS}.>"}}]
  }}
{"".join(_kiosk_account(name, hashed) for name, hashed in kiosks.items())}\
}}
"""


def _user(name: str, hashed: str, protocol: str = "STANDARD") -> str:
    return f'user: "{name}", password: "{hashed}", allowed_connection_types: [{protocol}]'


def _kiosk_account(name: str, hashed: str) -> str:
    """Writes a kiosk's account: it may make a missing bucket, but no consumer or change."""
    reads = "STREAM.INFO", "STREAM.MSG.GET"
    requests = [
        *(
            ("GALLERY", f"{request}.{bucket.stream}")
            for bucket in names.SHARED_BUCKETS
            for request in (*reads, "STREAM.CREATE")
        ),
        *(("SHELF", f"{request}.{names.PUSH_STATE.stream}") for request in reads),
        *(("SHELF", f"{request}.{names.STORIES_STREAM}") for request in (*reads, "DIRECT.GET")),
    ]
    writes = [
        names.GROUPS.subject(">"),
        names.TOKENS.subject(">"),
        names.KIOSKS.subject(name),
        names.KIOSKS.subject(names.CLOCK),
        names.JOURNALS.subject(f"{name}.*.*"),
        names.JOURNALS.subject(name + names.LABELS_SUFFIX),
    ]
    cards = f"{names.CARDS}.{name}.>"
    services = [
        *((owner, f"$JS.API.{each}", f"{names.KIOSK_API}.{each}") for owner, each in requests),
        *(("GALLERY", each, f"{names.KIOSK_API}.{each}") for each in writes),
        ("PROPS", cards, cards),
    ]
    imports = "\n      ".join(
        f'{{service: {{account: {owner}, subject: "{subject}"}}, to: "{local}"}}'
        for owner, subject, local in services
    )
    return f"""
  "KIOSK_{name}" {{
    users: [{{{_user(names.kiosk_user(name), hashed)}}}]
    imports: [
      {{stream: {{account: PROPS, subject: "{names.TRIGGERS}.>"}}}}
      {imports}
    ]
  }}
"""


def unit(program: str, folder: Path) -> str:
    """Writes the systemd unit, in which root copies two files out of the closed folder."""
    files = " ".join(_argument(folder / name) for name in (SERVER_SETTINGS, SERVER_KEY))
    copy = f"+/usr/bin/install -m 0644 {files} {_RUNTIME}"
    return f"""\
[Unit]
Description=Wayside's server for several kiosks
Wants=network-online.target
After=network-online.target nats-server.service
Conflicts=nats-server.service
StartLimitIntervalSec=0

[Service]
ExecStartPre={copy}
ExecStart="{program}" -c {_RUNTIME}/{SERVER_SETTINGS}
ExecReload={copy}
# Twice, since the server starts a new account's imports only at the next reload.
ExecReload=/bin/sh -c "kill -HUP $MAINPID && sleep 1 && kill -HUP $MAINPID"
KillSignal=SIGINT
Restart=always
RestartSec=2

DynamicUser=yes
RuntimeDirectory=wayside-server
RuntimeDirectoryMode=0700
WorkingDirectory={_RUNTIME}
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


def _argument(path: Path) -> str:
    """Quotes a path for a command in a systemd unit."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})
    return f'"{str(path).translate(escapes)}"'


def for_kiosk(server: str, name: str, password: str, secret: str, authority: str) -> str:
    return f"""\
# For the end of the settings of the kiosk {name}, and of no other.
[fleet]
name = "{name}"
server = "{server}"
user = "{names.kiosk_user(name)}"
password = "{password}"
secret = "{secret}"
authority = '''
{authority}'''
"""


def for_staff(server: str, password: str, authority: str) -> str:
    return f"""\
# For `wayside fleet ... --settings`. It can push a story, so keep it off the kiosks.
[fleet]
server = "{server}"
user = "{names.STAFF}"
password = "{password}"
authority = '''
{authority}'''
"""


def for_props(host: str, ports: ServerPorts, password: str) -> str:
    triggers, cards = (subject.replace(".", "/") for subject in (names.TRIGGERS, names.CARDS))
    return f"""\
Protocol  MQTT 3.1.1
TLS       {"Off" if ports.plain_mqtt else f"On. The CA certificate is {AUTHORITY}."}
Host      {host}
Port      {ports.props_port}
User      {names.PROP}
Password  {password}

To trigger every kiosk, publish to  {triggers}/all/NAME
To trigger one kiosk, publish to    {triggers}/KIOSK/NAME
To hear of woken cards, follow      {cards}/#
"""


def bracketed(host: str) -> str:
    """Puts an IPv6 address in brackets, as it is written before a port."""
    return f"[{host}]" if ":" in host else host
