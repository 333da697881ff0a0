"""How a story asks for something to be played or spoken."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Media:
    """How a picture, a sound or a film is to be played."""

    autoplay: bool = False
    loop: bool = False
    volume: float = 1
    name: str | None = None
    """What a `{stop}` calls it."""
    fallback: str | None = None
    """Another asset, if this one cannot be used."""
    poster: str | None = None


@dataclass(frozen=True)
class Voice:
    """Words to be spoken. The numbers run from 1 to 9."""

    speaker: str = "narrator"
    speed: int = 5
    pitch: int = 5
    volume: int = 5
