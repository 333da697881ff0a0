"""What a story sounds like: its recordings, its films and its words read aloud."""

from kiosk.sound.clips import Playhead
from kiosk.sound.decoder import FilmFrame
from kiosk.sound.loudspeaker import Loudspeaker
from kiosk.sound.player import Sound

__all__ = ["FilmFrame", "Loudspeaker", "Playhead", "Sound"]
