import pytest

from tests.soak import limits

SLOW = (limits.crowded_folder, limits.long_step)
"""They take a second or more each, so only the full run has them."""


@pytest.mark.parametrize("case", [case for case in limits.CASES if case not in SLOW])
def test_a_limit_is_named_within_the_memory_cap(case, tmp_path):
    limits.exceed(case, tmp_path)


def test_the_cap_holds(tmp_path):
    with pytest.raises(AssertionError, match="MemoryError"):
        limits.exceed(lambda *_: lambda: bytes(2 * limits.MEMORY), tmp_path)
