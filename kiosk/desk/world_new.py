"""Starts a world from the card recipe."""

import json
import shutil
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from kiosk.desk.template import TemplateError
from kiosk.desk.world_recipe import recipe
from kiosk.package.loader import title_from
from kiosk.worlds.catalogue.looks import Json
from kiosk.worlds.catalogue.words import NOT_A_WORLD, as_kebab, is_kebab
from kiosk.worlds.checks.art import INSET_SIZE

_BACKDROP = (400, 400)


def start_world(folder: Path) -> str:
    """Gives the title. The folder's name is the world's id. May also raise `OSError`."""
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
    """Plain washes, under the names that the author's own pictures will take."""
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
