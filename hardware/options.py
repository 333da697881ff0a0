"""The base of each device's settings."""

from pydantic import BaseModel, ConfigDict


class DeviceOptions(BaseModel):
    """One table of the settings file. Each field has a `description` that says what is allowed."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
