"""The `[gpio]` table, which says what is wired to which pin."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from hardware.events import ControlName
from hardware.options import DeviceOptions

Pin = Annotated[int, Field(strict=True, ge=2, le=27)]

_PIN = "a GPIO (BCM) number from 2 to 27"
_KEYS: tuple[ControlName, ...] = "next", "select", "left", "right", "talk"


class Button(DeviceOptions):
    pin: Pin = Field(description=_PIN)
    value: str = Field(default="", description="any text, for a card's `match=`")
    kind: str = Field(
        default="button",
        pattern="^[a-z][a-z0-9_]*$",
        description='a word in lower case, for a card\'s `trigger=`, such as "button"',
    )


class GpioOptions(DeviceOptions):
    buttons: tuple[Button, ...] = Field(
        default=(), description="[[gpio.buttons]] tables, each with a `pin` and a `value`"
    )
    next: Pin | None = Field(default=None, title="Pin of the Next key", description=_PIN)
    select: Pin | None = Field(default=None, title="Pin of the Select key", description=_PIN)
    left: Pin | None = Field(default=None, title="Pin of the Left key", description=_PIN)
    right: Pin | None = Field(default=None, title="Pin of the Right key", description=_PIN)
    talk: Pin | None = Field(default=None, title="Pin of the Talk key", description=_PIN)
    presence: Pin | None = Field(default=None, title="Pin of the presence sensor", description=_PIN)
    led: Pin | None = Field(default=None, title="Pin of the LED", description=_PIN)
    buzzer: Pin | None = Field(default=None, title="Pin of the buzzer", description=_PIN)
    buzzer_active_low: bool = Field(
        default=False,
        title="Buzzer sounds when low",
        description="true if the buzzer sounds while its pin is low, or false",
    )
    bounce_ms: int = Field(
        default=20,
        title="Bounce time",
        ge=1,
        le=100,
        description="how long a contact must be steady, in milliseconds, from 1 to 100",
    )

    @property
    def keys(self) -> dict[int, ControlName]:
        return {pin: name for name in _KEYS if (pin := getattr(self, name))}

    @model_validator(mode="after")
    def _each_pin_has_one_use(self) -> Self:
        uses = [
            *((getattr(self, name), f"`{name}`") for name in (*_KEYS, "presence", "led", "buzzer")),
            *((button.pin, f"button {number}") for number, button in enumerate(self.buttons, 1)),
        ]
        first_use: dict[int, str] = {}
        for pin, use in uses:
            if pin and first_use.setdefault(pin, use) != use:
                raise ValueError(
                    f"GPIO {pin} is named twice, for {first_use[pin]} and for {use}. "
                    "Give each a pin of its own"
                )
        return self
