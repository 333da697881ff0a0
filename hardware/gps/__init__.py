"""Where the kiosk is, from gpsd or a serial port. No position is stored or logged."""

from hardware.gps.adapter import GpsAdapter
from hardware.gps.filter import Fix, FixFilter
from hardware.gps.nmea import NmeaReader
from hardware.gps.options import GpsOptions

__all__ = ["Fix", "FixFilter", "GpsAdapter", "GpsOptions", "NmeaReader"]
