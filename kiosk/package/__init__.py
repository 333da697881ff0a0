"""Files, folders and archives, read as a story with its assets."""

from kiosk.package.errors import PackageError
from kiosk.package.loader import open_package
from kiosk.package.package import Package

__all__ = ["Package", "PackageError", "open_package"]
