import json
import zipfile

import pytest

from kiosk.package import PackageError, open_package


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def folder(tmp_path):
    def write(files, name="old-mill"):
        root = tmp_path / name
        root.mkdir()
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(as_bytes(content))
        return root

    return write


@pytest.fixture
def archive(tmp_path):
    def write(files, name="old-mill.reast", method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / name, "w", method) as zipped:
            for path, content in files.items():
                zipped.writestr(path, as_bytes(content))
        return tmp_path / name

    return write


@pytest.fixture(params=["folder", "archive"])
def packed(request):
    """Runs a test once on a folder and once on an archive."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def refused():
    def check(path, code, *words):
        with pytest.raises(PackageError) as caught:
            open_package(path)
        line = str(caught.value)
        assert caught.value.code == f"pkg/{code}", line
        assert line.isprintable()
        assert all(word in line for word in words), line

    return check
