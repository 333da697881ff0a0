"""Getting models, from a server on loopback that is laid out as the makers' are."""

import hashlib
import json
import os
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from typer.testing import CliRunner

from hardware.models import MODELS_VARIABLE, speech_model
from kiosk.cli import app
from kiosk.models import sources
from kiosk.models.install import install_file, installed
from kiosk.models.sources import ModelError

GERMAN, FRENCH = "vosk-model-small-de-0.15", "vosk-model-small-fr-0.22"
VOICE = "cy_GB-test-medium"


def archive(path, name, more=()):
    with zipfile.ZipFile(path, "w") as file:
        for member in (f"{name}/am/final.mdl", f"{name}/conf/model.conf", *more):
            file.writestr(member, "weights " * 100)
    return path


def md5(path):
    return hashlib.md5(path.read_bytes()).hexdigest()


def run(*words):
    return CliRunner().invoke(app, ["models", *map(str, words)])


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv(MODELS_VARIABLE, str(tmp_path / "data/models"))
    return tmp_path / "data/models"


@pytest.fixture
def maker(tmp_path, monkeypatch):
    root = tmp_path / "maker"
    (voices := root / "cy").mkdir(parents=True)
    listed = [
        {"name": zipped.stem, "md5": md5(zipped), "size": zipped.stat().st_size}
        | {"obsolete": "false", "type": "small", "lang_text": "Some language"}
        for zipped in (archive(root / f"{name}.zip", name) for name in (GERMAN, FRENCH))
    ]
    (root / "model-list.json").write_text(json.dumps(listed))
    files = {}
    for name in (f"{VOICE}.onnx", f"{VOICE}.onnx.json"):
        (voices / name).write_text(name)
        files[f"cy/{name}"] = {"size_bytes": len(name), "md5_digest": md5(voices / name)}
    entry = {"language": {"name_english": "Welsh"}, "files": files}
    (voices.parent / "voices.json").write_text(json.dumps({VOICE: entry}))
    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(sources, "PIPER", address)
        monkeypatch.setattr(sources, "VOSK", address)
        monkeypatch.setattr(sources.vision, "URL", f"{address}/model.safetensors")
        monkeypatch.setitem(sources.DEFAULTS, "speech", GERMAN)
        monkeypatch.setitem(sources.DEFAULTS, "voice", VOICE)
        yield root
        server.shutdown()


def test_the_defaults_are_fetched_though_one_is_out_of_reach(maker, models):
    result = run("get")
    assert (result.exit_code, "model.safetensors cannot be fetched" in result.stderr) == (2, True)
    assert installed() == {models / VOICE: "voice", models / GERMAN: "speech"}
    assert (models / GERMAN / "am/final.mdl").is_file()
    assert (models / VOICE / f"{VOICE}.onnx.json").read_text() == f"{VOICE}.onnx.json"
    assert "wayside models get vision" in run("list").stdout
    assert "Welsh" in run("list", "voice").stdout


def test_the_speech_model_that_a_site_chose_stays_in_use(maker, models):
    (by_hand := models.parent / "speech-model").mkdir(parents=True)
    os.utime(by_hand, (0, 0))
    run("get")
    assert speech_model() == by_hand
    assert run("get", FRENCH).exit_code == 0
    run("get")
    assert speech_model() == models / FRENCH


@pytest.mark.parametrize("spoil", [lambda raw: raw[:-9], lambda raw: raw.replace(b"wei", b"hei")])
def test_a_bad_download_leaves_what_was_installed(maker, models, spoil):
    assert run("get", "speech").exit_code == 0
    before = sorted(models.rglob("*"))
    (file := maker / f"{GERMAN}.zip").write_bytes(spoil(file.read_bytes()))
    assert "not the file that its maker published" in run("get", GERMAN).stderr
    assert sorted(models.rglob("*")) == before


def test_a_slip_and_a_login_page_are_named(maker):
    assert f"Did you mean {GERMAN}?" in run("get", "vosk-model-small-de-0.1").stderr
    assert "Did you mean vision?" in run("get", "visoin").stderr
    (maker / "model-list.json").write_text("<html>Log in</html>")
    assert "is not a list of models" in run("get", "speech").stderr


def test_a_file_that_a_browser_renamed_is_installed_and_nothing_beside_it(tmp_path, models):
    more = ["../../../loose", "__MACOSX/._final.mdl"]
    assert run("install", archive(tmp_path / "vosk (1).ZIP", GERMAN, more)).exit_code == 0
    assert [path.name for path in models.iterdir()] == [GERMAN]
    assert not list(tmp_path.rglob("loose"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("half.zip", "damaged or cut short"),
        ("model.safetensors", "not the file that its maker published"),
        (f"{VOICE}.onnx", "A voice has two files"),
        ("notes.onnx", "is not a model"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, models, name, cause):
    (tmp_path / name).write_text("PK\3\4")
    with pytest.raises(ModelError, match=cause):
        install_file(tmp_path / name)
    assert list(models.iterdir()) == []
