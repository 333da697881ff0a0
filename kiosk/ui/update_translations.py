"""Brings every catalogue up to date with the interface's words, and lists what is untranslated.

python -m kiosk.ui.update_translations
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po

from kiosk.ui.languages import CATALOGUES, SHIPPED

INTERFACE = Path(__file__).parents[1]
_LITERALS = {"tr": 1, "count": 2}
"""How many of each `Style` method's arguments are words."""


def template(folder: Path = INTERFACE) -> Catalog:
    """All that is given to `style.tr` and `style.count` in a folder of code."""
    catalogue = Catalog()
    for path in sorted(folder.rglob("*.py")):
        for words in _words(path):
            catalogue.add(words if len(words) > 1 else words[0], locations=[(path.name, 0)])
    return catalogue


def untranslated(catalogue: Catalog) -> list[Message]:
    def forms(message: Message) -> list[str | None]:
        return [*message.string] if isinstance(message.string, list | tuple) else [message.string]

    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each)))]


def update(path: Path, words: Catalog) -> Catalog:
    """Add the new words and drop those that are gone. The file's name is its language's code."""
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file, abort_invalid=True)
    else:
        catalogue = Catalog(path.stem, header_comment="# Wayside's interface.", fuzzy=False)
    catalogue.update(words, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, 100, ignore_obsolete=True, include_lineno=False)
    return catalogue


def _words(path: Path) -> Iterator[tuple[str, ...]]:
    """Finds a file's literals. Babel would miss those in f-strings, and take any list's `count`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(ast.Attribute(owner, method), arguments) if method in _LITERALS:
                if not ast.unparse(owner).endswith("style"):
                    continue
                given = [getattr(each, "value", None) for each in arguments[: _LITERALS[method]]]
                words = tuple(each for each in given if isinstance(each, str))
                if len(words) < _LITERALS[method]:
                    raise ValueError(f"{path.name}:{node.lineno}: style.{method} needs literals")
                yield words
            case ast.Call(ast.Name("tr"), [ast.Constant(str(literal))]):
                # After `tr = style.tr`.
                yield (literal,)


def main() -> None:
    words = template()
    for code in SHIPPED:
        path = CATALOGUES / f"{code}.po"
        missing = untranslated(update(path, words))
        print(f"{path}: {len(missing)} of {len(words)} to translate")


if __name__ == "__main__":
    main()
