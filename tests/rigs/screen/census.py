"""The probe, with one more order: `alive KIND` counts such widgets, on the screen or off it."""

import gc
import json

from tests.rigs.screen import probe


class Census(probe.Probe):
    def _obey(self, words, elapsed):
        if words[:1] != ["alive"]:
            return super()._obey(words, elapsed)
        # Some widgets are let go only when others have been.
        gc.collect()
        gc.collect()
        alive = sum(type(each).__name__ == words[1] for each in gc.get_objects())
        return print(json.dumps(alive), flush=True)


if __name__ == "__main__":
    probe.Probe = Census
    probe.main()
