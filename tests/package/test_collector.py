import gc

import pytest

from kiosk.package import PackageError
from kiosk.package.collector import collector_paused
from kiosk.package.story import load_story


def test_the_collector_runs_again_after_a_story_is_loaded_or_refused(tmp_path):
    (tmp_path / "tale.rea").write_text("Hello.")
    load_story(tmp_path / "tale.rea")
    assert gc.isenabled()
    with pytest.raises(PackageError):
        load_story(tmp_path / "missing.rea")
    assert gc.isenabled()


def test_an_inner_pause_does_not_end_the_outer_one():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
    assert gc.isenabled()
