"""Finds adapters, Wayside's own and other packages', through one entry-point group."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points

from hardware.adapter import Adapter
from hardware.options import DeviceOptions

GROUP = "wayside.adapters"


class PluginError(Exception):
    """An adapter's own code is at fault. The message is the advice."""


@dataclass(frozen=True)
class Plugin:
    """An adapter class, under the name of its table in the settings."""

    name: str
    options: type[DeviceOptions]
    adapter: Callable[[DeviceOptions], Adapter]

    def build(self, options: DeviceOptions) -> Adapter:
        """Make the adapter from its options, or raise `PluginError`."""
        try:
            adapter = self.adapter(options)
            if not (isinstance(adapter.kinds, frozenset) and callable(adapter.run)):
                raise TypeError("it needs `kinds`, a frozenset, and `run`")
            if adapter.name != self.name:
                raise ValueError(f"its `name` must be {self.name!r}, as its entry point is")
        except (Exception, SystemExit) as error:
            raise _broken(self.name, error) from error
        return adapter


def plugin_names() -> list[str]:
    """List the installed adapters, without importing any."""
    return sorted(entry_points(group=GROUP).names)


def load_plugin(name: str) -> Plugin:
    """Make the adapter from its options, or raise `PluginError`."""
    try:
        found = entry_points(group=GROUP, name=name)
        targets = sorted({entry.value for entry in found})
        if len(targets) != 1:
            raise LookupError(f"it is registered as {' and '.join(targets) or 'nothing'}")
        adapter = found[name].load()
        options = getattr(adapter, "Options", DeviceOptions)
        if not issubclass(options, DeviceOptions):
            raise TypeError("its `Options` must be a DeviceOptions")
    except (Exception, SystemExit) as error:
        raise _broken(name, error) from error
    return Plugin(name, options, adapter)


def _broken(name: str, error: BaseException) -> PluginError:
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    return PluginError(
        f"The {name} adapter cannot be loaded ({cause}). Reinstall the package that supplies it."
    )
