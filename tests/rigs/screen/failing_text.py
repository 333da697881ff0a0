"""The staff rig, on a screen that cannot draw any text with CURSED in it."""

from kiosk.ui.toolkit.typography import typeset
from tests.rigs.screen import staff


def main():
    printable = typeset.printable

    def failing(text):
        if "CURSED" in text:
            raise ValueError(text)
        return printable(text)

    typeset.printable = failing
    staff.main()


if __name__ == "__main__":
    main()
