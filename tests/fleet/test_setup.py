import json
import logging

import pytest
from typer.testing import CliRunner

from kiosk.cli import app
from kiosk.health import doctor as checkup
from kiosk.site.settings import SettingsError, load_settings, parse_settings
from kiosk.site.settings.changes import in_force
from tests.rigs.nats import HOST, Server


def wayside(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def set_up(folder, *more):
    return wayside("fleet", "setup", "--folder", folder, "--listen", HOST, *more)


def contents(folder):
    return {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_files_are_private_and_a_second_run_changes_nothing(tmp_path):
    done = set_up(folder := tmp_path / "server", "--port", 5001)
    said = done.output + wayside("fleet", "add", "hall", "yard", "--folder", folder).output
    first = contents(folder)
    for path in folder, *folder.rglob("*"):
        assert path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600)
    record = json.loads(first["setup.json"])
    logins = record["logins"] | record["kiosks"]
    for secret, files in [
        (record["secret"], {"hall.toml", "yard.toml"}),
        (logins["hall"]["password"], {"hall.toml"}),
        (logins["prop"]["password"], {"props.txt"}),
        (logins["staff"]["password"], {"staff.toml"}),
        (record["authority"]["key"].split("\n")[2], set()),
    ]:
        assert {name for name, text in first.items() if secret in text} == {*files, "setup.json"}
        assert secret not in said
        assert all(file in said for file in files)
    assert load_settings(folder / "kiosks/hall.toml").fleet.server == f"nats://{HOST}:5001"

    wayside("fleet", "add", "hall", "--folder", folder)
    assert "as they were" in set_up(folder).output
    assert contents(folder) == first
    assert "New passwords: prop." in set_up(folder, "--renew", "prop").output
    changed = {name for name, text in contents(folder).items() if text != first[name]}
    assert changed == {"setup.json", "server.conf", "props.txt"}
    assert "New passwords: kiosk-hall, kiosk-yard." in set_up(folder, "--renew", "kiosk").output


def test_a_pasted_authority_may_be_indented_but_must_be_whole(tmp_path):
    pasted = Server(tmp_path, secured=True).pasted("hall")
    assert parse_settings(pasted.replace("\n", " \n\n    ")).fleet == parse_settings(pasted).fleet
    lines = pasted.splitlines()
    with pytest.raises(SettingsError, match="the whole certificate"):
        parse_settings("\n".join([*lines[:-4], *lines[-3:]]))


def test_a_mistake_gets_one_line_and_changes_nothing(tmp_path):
    set_up(tmp_path)

    def refusal(*more, verb="setup"):
        before, done = contents(tmp_path), wayside("fleet", verb, *more, "--folder", tmp_path)
        assert (done.exit_code, done.output.count("\n"), contents(tmp_path)) == (2, 1, before)
        return done.output

    assert "not an IP address" in refusal("--listen", 'x"\nno_auth_user: staff')
    assert "not a host's name" in refusal("--address", "nats://hall")
    assert "cannot both use" in refusal("--port", 5001, "--mqtt-port", 5001)
    assert "no user root" in refusal("--renew", "root")
    for name in "../hall", "hall\n", "*", 'a"b':
        assert "cannot be called" in refusal("yard", name, verb="add")
    assert "No kiosk 'hall'" in refusal("hall", verb="revoke")
    (tmp_path / "setup.json").write_text("{")
    assert "damaged" in refusal()
    (tmp_path / "setup.json").unlink()
    assert "Use an empty folder" in refusal()


def test_doctor_tries_the_server_and_never_tells_a_password(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(checkup, "SETTLE_SECONDS", 0)
    caplog.set_level(logging.DEBUG)
    with Server(tmp_path / "server", secured=True) as server:
        password, pasted = server.passwords["hall"], server.pasted("hall")

        def doctor(table):
            (file := tmp_path / "s.toml").write_text(f"[camera]\nenabled = false\n{table}")
            done = wayside("doctor", "--settings", file, "--data", tmp_path)
            assert password not in done.output + caplog.text
            return done.exit_code, done.output

        assert doctor(pasted) == (0, "server  working\n")
        code, said = doctor(pasted.replace(password, f"{password}x"))
        assert (code, "refused the user or the password" in said) == (1, True)
        assert "with the login of “hall”" in doctor(pasted.replace('"hall"', '"yard"'))[1]
    code, said = doctor(pasted)
    assert (code, "does not answer" in said) == (1, True)


@pytest.mark.parametrize(
    "text",
    [
        "[fleet]\npassword = 7654321",
        "[fleet]\npassword = x7654321",
        "[fleet]\npasword = “7654321”",
        "[fleet]\nsecret = [7654321]",
        '[fleet]\nserver = "nats://kiosk:7654321@hall"',
        '[[fleet]]\npassword = "7654321"',
        '[[camera]]\npassword = "7654321"',
        '[visit]\npassword = "7654321',
    ],
)
def test_a_mistake_in_the_settings_never_quotes_a_password(text):
    with pytest.raises(SettingsError) as caught:
        parse_settings(text)
    assert "7654321" not in str(caught.value)


def test_what_goes_into_a_backup_has_nothing_of_the_fleet():
    settings = parse_settings('[fleet]\nname = "hall"\npassword = "7654321"\nsecret = "7654321"')
    assert not [key for key in in_force(settings) if key.startswith("fleet")]
    assert "7654321" not in repr(settings)
