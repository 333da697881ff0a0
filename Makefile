PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ON_A_PI := $(wildcard /etc/rpi-issue)
INSTALL := $(BIN)/pip install --quiet --constraint $(VENV)/constraints.txt
# An isolated build would take the newest tools, and not the locked ones.
INSTALL_HERE := $(INSTALL) --no-build-isolation --use-pep517 --editable

RUN_PACKAGES := libegl1 libgl1 libgl1-mesa-dri libgles2 libmtdev1 libzbar0
RUN_PACKAGES += espeak-ng fonts-noto-cjk fonts-noto-core fonts-sil-charis libfribidi0 libportaudio2
TEST_PACKAGES := gcc libcap-dev libusb-1.0-0 shellcheck systemd swig xdotool xvfb
TEST_PACKAGES += chromium gpsd libasound2-plugins nats-server pulseaudio pulseaudio-utils

BENCHES ?= turns steps explore start shelf screen camera vision speech walk groups exhibit studio
SOAKS ?= limits fuzz kills visits

.PHONY: run test lint words bench soak boot lock

run: $(VENV)/.run
	@.ci/system-packages $(RUN_PACKAGES)
	$(BIN)/wayside run --simulate $(STORY)

test: $(VENV)/.dev
	@.ci/system-packages $(RUN_PACKAGES) $(TEST_PACKAGES)
	$(BIN)/pytest -n auto --dist worksteal $(TESTS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	@.ci/system-packages $(RUN_PACKAGES) $(TEST_PACKAGES)
	@command -v npm >/dev/null || .ci/system-packages npm
	@set -e; for each in $(BENCHES); do echo; $(BIN)/python -m tests.bench.$$each; done

soak: $(VENV)/.dev
	@.ci/system-packages $(RUN_PACKAGES) $(TEST_PACKAGES)
	@set -e; for each in $(SOAKS); do echo; $(BIN)/python -m tests.soak.$$each; done

boot: $(VENV)/.dev
	$(BIN)/python -m tests.boot $(SUITE) $(if $(CUTS),--cuts $(CUTS)) $(if $(SEED),--seed $(SEED))

lock: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-annotate \
		--custom-compile-command 'make lock' --all-extras --group lock pyproject.toml \
		--output-file requirements.lock

words: $(VENV)/.dev
	$(BIN)/python -m kiosk.ui.update_translations

# On a Pi, the camera library comes from the system, so the environment must see it.
$(BIN)/pip:
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || .ci/system-packages python3-venv
	$(PYTHON) -m venv $(if $(ON_A_PI),--system-site-packages) $(VENV)

# A Pi keeps apt's libraries for the camera and the pins, which match its drivers.
$(VENV)/.tools: requirements.lock | $(BIN)/pip
	sed -E '$(if $(ON_A_PI),/^(picamera2|lgpio|rpi-lgpio)==/d)' $< >$(VENV)/constraints.txt
	$(INSTALL) editables hatchling setuptools
	@touch $@

$(VENV)/.run: pyproject.toml $(VENV)/.tools
	$(INSTALL_HERE) .
	@touch $@

# lgpio has no wheel for Python 3.13. PYPI=1 has it built, by swig, with its own C library inside.
$(VENV)/.dev: pyproject.toml $(VENV)/.tools
	@.ci/system-packages $(TEST_PACKAGES) python3-dev
	PYPI=1 $(INSTALL_HERE) '.[dev]'
	@touch $@ $(VENV)/.run
