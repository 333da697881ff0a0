import pytest

from tests.rigs.exhibits import Curator


@pytest.fixture
def curator(tmp_path):
    return Curator(tmp_path)
