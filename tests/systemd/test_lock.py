import re
import tomllib
from itertools import chain, product

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.rigs.devices.pi import SYSTEMD

LOCK = (SYSTEMD.parent / "requirements.lock").read_text()
PINS = [line for line in LOCK.splitlines() if not line.startswith("#")]
APTS_NUMPY = {"3.11": "1.24.2", "3.13": "2.2.4"}


def applying(lines, system):
    each = map(Requirement, lines)
    return [one for one in each if not one.marker or one.marker.evaluate(system)]


def locked(system):
    return {pin.name: next(iter(pin.specifier)).version for pin in applying(PINS, system)}


def test_the_lock_has_exact_versions_and_names_no_host():
    assert [pin for pin in PINS if not re.fullmatch(r"[\w-]+==[\w.]+( ; [^/@]*)?", pin)] == []
    assert "/" not in LOCK


@pytest.mark.parametrize(("python", "machine"), list(product(APTS_NUMPY, ["x86_64", "aarch64"])))
def test_the_lock_covers_pyproject_or_else_make_lock_is_due(python, machine):
    system = {"python_version": python, "python_full_version": f"{python}.2"}
    system |= {"platform_machine": machine, "sys_platform": "linux"}
    pyproject = tomllib.loads((SYSTEMD.parent / "pyproject.toml").read_text())
    wanted = chain(
        pyproject["build-system"]["requires"],
        pyproject["project"]["dependencies"],
        *pyproject["project"]["optional-dependencies"].values(),
        *pyproject["dependency-groups"].values(),
    )
    versions = locked(system)
    for requirement in applying(wanted, system):
        assert versions[canonicalize_name(requirement.name)] in requirement.specifier, requirement
    assert versions["numpy"] == APTS_NUMPY[python]
