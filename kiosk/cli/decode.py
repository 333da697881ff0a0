"""`wayside decode`: what the camera's decoder reads in image files."""

import json
from typing import Annotated

import typer

from kiosk.cli.output import say


def decode(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures of codes.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each image.")
    ] = False,
) -> None:
    """Show what the camera's decoder reads in each image."""
    import asyncio

    if not asyncio.run(_decode_all(images, as_json)):
        raise typer.Exit(2)


async def _decode_all(images: list[str], as_json: bool) -> bool:
    """Report on every image, and say whether all of them could be opened."""
    from hardware.decoder_process import DecoderProcess
    from hardware.images import ImageError

    all_opened = True
    async with DecoderProcess() as decoder:
        for image in images:
            try:
                values = await decoder.read_file(image)
            except ImageError as error:
                say(f"Cannot read {image}: {error}", err=True)
                all_opened = False
                continue
            if as_json:
                typer.echo(json.dumps({"file": image, "values": values}))
            else:
                for value in values or ["(no code found)"]:
                    say(f"{image}: {value}")
    return all_opened
