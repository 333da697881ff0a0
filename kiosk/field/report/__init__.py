"""What came of a walk, as one offline page with a map, or as GeoJSON."""

from kiosk.field.report.geojson import to_geojson
from kiosk.field.report.page import to_html

__all__ = ["to_geojson", "to_html"]
