"""Starts a world from the card recipe."""

import json
import shutil
from colorsys import hls_to_rgb
from pathlib import Path
from zlib import crc32

from PIL import Image, ImageDraw, ImageOps

from kiosk.authoring.new import TemplateError
from kiosk.package.loader import title_from
from kiosk.worlds.catalogue.layout import NOT_A_WORLD, as_kebab, is_kebab
from kiosk.worlds.catalogue.theme import Json
from kiosk.worlds.checks.art import INSET_SIZE
from kiosk.worlds.model import HOOKS, WALKER

_BACKDROP = (400, 400)
_ACTS = (
    {"Distant Rumble": 4, "Fallen Branch": 3},
    {"Fallen Branch": 2, "Prowler": 3, "Locked Shed": 2},
    {"Locked Shed": 1, "Prowler": 6},
)


def start_world(folder: Path) -> str:
    """Writes a world whose id is the folder's name, and returns its title. May raise `OSError`."""
    world_id, title = folder.name, title_from(folder)
    if not is_kebab(world_id) or world_id in NOT_A_WORLD:
        example = "salt-marsh" if is_kebab(world_id) else as_kebab(world_id)
        raise TemplateError(f'"{world_id}" cannot be a world\'s id. Try one like {example}.')
    if folder.is_symlink() or folder.exists():
        raise TemplateError(f"{folder} is there already, and was left alone. Choose another name.")
    files = recipe(world_id, title)
    folder.mkdir(parents=True)
    try:
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content, indent=2) + "\n", "utf-8")
        (folder / "assets" / "insets").mkdir(parents=True)
        theme, cards = files["theme.json"], files["cards.json"]["cardTemplates"]
        _paint_backdrops(folder / "assets", theme)
        for index, card in enumerate(cards.values()):
            inset = _emblem(index + 3, theme["intrusionHue"])
            inset.save(folder / "assets" / "insets" / f"{card['insetKey']}.png")
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return title


def _paint_backdrops(assets: Path, theme: Json) -> None:
    """Paints plain washes, under the names that the author's own pictures will take."""
    sky = Image.linear_gradient("L").resize(_BACKDROP)
    ImageOps.colorize(sky, "#2c3648", "#11141a").save(
        assets / f"{theme['backdrop']['realityKey']}.png"
    )
    glow = Image.new("RGB", _BACKDROP, theme["intrusionHue"])
    glow.putalpha(Image.radial_gradient("L").resize(_BACKDROP).point(lambda far: far**2 // 400))
    glow.save(assets / f"{theme['backdrop']['intrusionKey']}.png")


def _emblem(sides: int, hue: str) -> Image.Image:
    inset, middle = Image.new("RGB", INSET_SIZE, "#1b202b"), INSET_SIZE[0] // 2
    ImageDraw.Draw(inset).regular_polygon((middle, middle, middle // 2), sides, fill=hue)
    return inset


def recipe(world_id: str, title: str) -> dict[str, Json]:
    """Gives the contents of a new world's JSON files, by file name."""
    return {
        "cards.json": _cards(world_id),
        "theme.json": _theme(world_id),
        "meta.json": _meta(world_id, title),
    }


def _cards(world_id: str) -> Json:
    def own(name: str) -> str:
        """An id that neither a shared card nor another new world has."""
        return f"{world_id}-{name.lower().replace(' ', '-')}"

    def gain(name: str) -> Json:
        return {"kind": "GainCard", "template": own(name)}

    sweep = {"kind": "DealProgressAll", "base": 1}
    templates = {
        "Distant Rumble": _hazard(
            1, [], onCleared=gain("Take Heart"), onEndOfTurn={"kind": "DestroySelf"}
        ),
        "Fallen Branch": _hazard(2, ["Obstructed"], discardable=False, onEndOfTurn=_damage(1)),
        "Prowler": _hazard(4, ["Creature", "Slow"], onEndOfTurn=_damage(2), onDiscarded=_damage(3)),
        "Locked Shed": _hazard(2, ["Obstructed"], onCleared=gain("Long Pole")),
        "Long Pole": _player(
            0, {"kind": "DealProgress", "base": 2, "bonus": {"tag": "Creature", "amount": 2}}
        ),
        "Take Heart": _player(
            1, {"kind": "Sequence", "steps": [sweep, {"kind": "Draw", "player": 1}]}
        ),
    }
    acts = [
        [{"templateId": own(name), "count": count} for name, count in act.items()] for act in _ACTS
    ]
    acts[-1].append({"templateId": WALKER, "count": 1})
    return {
        "worldId": world_id,
        "threatTemplateId": own("Prowler"),
        "cardTemplates": {
            own(name): {"name": name, "insetKey": own(f"inset {name}")} | card
            for name, card in templates.items()
        },
        "deckComposition": {"acts": [{"cards": cards} for cards in acts]},
    }


def _hazard(cost: int, keywords: list[str], discardable: bool = True, **hooks: Json) -> Json:
    card: Json = {"kind": "world", "cost": cost, "keywords": keywords, "discardable": discardable}
    return card | {hook: hooks.get(hook, {"kind": "None"}) for hook in HOOKS}


def _player(energy: int, effect: Json) -> Json:
    return {"kind": "player", "energyCost": energy, "effect": effect}


def _damage(amount: int) -> Json:
    return {"kind": "Damage", "amount": amount}


def _theme(world_id: str) -> Json:
    hue = crc32(world_id.encode()) % 360 / 360

    def shade(lightness: float) -> str:
        return "#" + bytes(round(255 * part) for part in hls_to_rgb(hue, lightness, 0.6)).hex()

    return {
        "worldId": world_id,
        "intrusionHue": shade(0.6),
        "realityPalette": {
            "title": "#f6f1e4",
            "text": "#ddd6c4",
            "disabled": "#85817a",
            "confirm": "#8fd6a0",
            "cancel": "#e8957a",
        },
        "frameStyle": {
            "selectedBorder": "#f7d560",
            "targetBorder": shade(0.6),
            "discardBorder": "#f09a4e",
            "connectorProgress": shade(0.6),
            "connectorDestroy": "#e5533f",
            "connectorReturn": "#62a0e8",
            "ringAccent": shade(0.6),
            "targetGlow": shade(0.8),
            "playableGlow": "#f7d560",
            "committedTarget": shade(0.2),
            "pickedBorder": "#a6dc7a",
        },
        "backdrop": {"realityKey": f"{world_id}-reality", "intrusionKey": f"{world_id}-intrusion"},
        "doorGlowTint": shade(0.6),
    }


def _meta(world_id: str, title: str) -> Json:
    tool = "Open the Locked Shed for a Long Pole, which sends a Prowler off at once."
    return {
        "id": world_id,
        "display": {
            "name": title,
            "tagline": "A quiet day, until the ground began to hum.",
            "story": "Someone is walking along the skyline, and the woods have noticed. "
            "Hold on until the Walker comes near, and then find the Door.",
            "difficulty": 1,
        },
        "help": {"mechanics": [{"title": "The right tool", "detail": tool}]},
    }
