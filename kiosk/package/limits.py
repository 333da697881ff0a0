"""How large a package may be."""

from kiosk.package.errors import PackageError

MEGABYTE = 1024**2
GIGABYTE = 1024**3

MAX_FILES = 20_000
MAX_PACKAGE_BYTES = 2 * GIGABYTE
MAX_TEXT_BYTES = 20 * MEGABYTE
MAX_IMAGE_PIXELS = 50_000_000
MAX_ASSET_BYTES = 200_000_000
"""An asset is read whole as it is copied, into a Pi's memory. A larger one is left out."""


def check_totals(where: str, files: int, size: int) -> None:
    if files > MAX_FILES:
        raise too_many_files(where)
    if size > MAX_PACKAGE_BYTES:
        cause = f"is larger than the limit of {describe_size(MAX_PACKAGE_BYTES)} unpacked"
        raise PackageError("pkg/size-exceeded", where, cause)


def too_many_files(where: str) -> PackageError:
    cause = f"holds more than the limit of {MAX_FILES:,} files"
    return PackageError("pkg/too-many-entries", where, cause)


def describe_size(size: int) -> str:
    return f"{size / GIGABYTE:g} GB" if size >= GIGABYTE else f"{size / MEGABYTE:g} MB"
