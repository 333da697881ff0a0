import json

import pytest

from tests.rigs.command import wayside


@pytest.fixture
def check(tmp_path):
    def run(text, *options):
        (tmp_path / "a.rea").write_text(text)
        return wayside("check", tmp_path / "a.rea", *options)

    return run


def test_a_record_comes_with_its_line_and_a_hint(check):
    done = check("Fine.\nGo -> away\n")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "a.rea:2:4 error link/undefined-anchor "
        "There is no anchor called `away`, so this leads nowhere.",
        "  | Go -> away",
        "  |    ^",
        "    Check the spelling, or add [#name] where it should lead.",
        "",
        "error: 1",
    ]


@pytest.mark.parametrize(
    ("text", "statuses"), [("{end if}", (0, 1)), ("{todo x}{capture}", (0, 0))]
)
def test_strict_fails_on_warnings_and_never_on_notes(check, text, statuses):
    assert (check(text).returncode, check(text, "--strict").returncode) == statuses


def test_json_and_what_only_running_shows(check):
    (record,) = json.loads(check("\n{function f() begin}{f()}{end function}{f()}", "--json").stdout)
    assert (
        record.items()
        >= {
            "code": "flow/call-depth-exceeded",
            "severity": "error",
            "file": "a.rea",
            "line": 2,
            "column": 21,
        }.items()
    )
    assert json.loads(check("Fine.", "--json").stdout) == []
