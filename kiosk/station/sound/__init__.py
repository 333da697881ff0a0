"""What a story sounds like: its recordings, its films and its words read aloud."""

from kiosk.station.sound.film import Frame
from kiosk.station.sound.loudspeaker import Loudspeaker
from kiosk.station.sound.sound import Sound

__all__ = ["Frame", "Loudspeaker", "Sound"]
