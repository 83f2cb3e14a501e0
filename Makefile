# Each target sets up what it needs, given only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
VALIDATOR := tests/validator/node_modules/.package-lock.json

.PHONY: demo setup test lint bench
.NOTPARALLEL:

demo: .venv/installed-run
	@mkdir -p out
	$(BIN)/posewright animate example:squat -o out/squat.glb -o out/squat.gif
	$(BIN)/python -m posewright.bodies.adventurer out/adventurer-bare.glb
	$(BIN)/posewright rig out/adventurer-bare.glb -o out/adventurer.glb -o out/adventurer-rig.png --report out/adventurer-rig.html
	$(BIN)/posewright animate example:reverse-lunge --character out/adventurer.glb -o out/lunge.glb -o out/lunge.gif
	@echo "Watch squat.gif and lunge.gif in $(CURDIR)/out, or open the .glb files there in a glTF viewer."

setup: .venv/installed-dev $(VALIDATOR)

test: .venv/installed-test $(VALIDATOR)
	$(BIN)/python -m pytest -n auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-test
	$(BIN)/python -m benchmarks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Posewright needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# The stem names an extra in pyproject.toml; "run" is none.
.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(if $(filter run,$*),,[$*])'
	@touch $@

# npm comes with the test extra. Without the validator its tests are skipped, except in CI, where they fail.
$(VALIDATOR): tests/validator/package-lock.json | .venv/installed-test
	PATH="$(CURDIR)/$(BIN):$$PATH" npm ci --prefix tests/validator --no-audit --no-fund \
		|| echo "The glTF validator could not be installed."
