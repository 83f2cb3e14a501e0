# Each target sets up what it needs, given only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
VALIDATOR := tests/validator/node_modules/.package-lock.json
NPM := PATH="$(CURDIR)/$(BIN):$$PATH" npm
# The last file that the build writes, so that one which failed half way is not taken for done
FRONT_END := src/posewright/static/studio/index.html
GALLERY := build/gallery
GALLERY_SOURCES ?= "example:*" "gait:*"
WEB_TOOLS := web/node_modules/.installed-dev

.PHONY: demo setup test test-lowest lint bench docs train web
.NOTPARALLEL:

demo: .venv/installed-run
	@mkdir -p out
	$(BIN)/posewright animate example:squat -o out/squat.glb -o out/squat.gif
	$(BIN)/python -m posewright.bodies.adventurer out/adventurer-bare.glb
	$(BIN)/posewright rig out/adventurer-bare.glb -o out/adventurer.glb -o out/adventurer-rig.png --report out/adventurer-rig.html
	$(BIN)/posewright animate example:reverse-lunge --character out/adventurer.glb -o out/lunge.glb -o out/lunge.gif
	@echo "Watch squat.gif and lunge.gif in $(CURDIR)/out, or open the .glb files there in a glTF viewer."

setup: .venv/installed-dev $(VALIDATOR) $(WEB_TOOLS)

test: .venv/installed-test $(VALIDATOR) $(FRONT_END)
	$(NPM) run --silent --prefix web test
	$(BIN)/python -m pytest -n auto --maxprocesses 4

# The tests again, with each dependency at the lowest version that pyproject.toml allows. TESTS picks some of them.
LOWEST := build/lowest
test-lowest: .venv/installed-dev $(VALIDATOR) $(FRONT_END)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct pyproject.toml \
		--extra cluster --extra lsp --extra mcp --extra robots --output-file $(LOWEST)/versions.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/versions.txt --editable '.[test]'
	$(LOWEST)/bin/python -m pytest $(or $(TESTS),-n auto --maxprocesses 4)

lint: .venv/installed-dev $(WEB_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run --silent --prefix web lint

bench: .venv/installed-bench $(FRONT_END)
	$(BIN)/python -m benchmarks

docs: .venv/installed-docs $(GALLERY)/player.js
	PATH="$(CURDIR)/$(BIN):$$PATH" mkdocs build
	@echo "To read it: $(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site"

# The site's gallery. The player is written last, so that a run which failed half way is not taken for done.
$(GALLERY)/player.js: $(shell find src/posewright -name '*.py' -o -name '*.posecode') | .venv/installed-docs
	rm -rf $(GALLERY)
	$(BIN)/posewright batch $(GALLERY_SOURCES) --no-mesh -o $(GALLERY)
	$(BIN)/posewright animate example:wave -o $(GALLERY)/mannequin.glb
	$(BIN)/posewright player -o $@

train: .venv/installed-train
	$(BIN)/python -m training.inbetween $(TAKES)

web: $(FRONT_END)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Posewright needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# The stem names an extra in pyproject.toml; "run" is none. Each install builds the front end, so none is repeated.
INCLUDED_docs := .venv/installed-run
INCLUDED_test := .venv/installed-run
INCLUDED_bench := .venv/installed-run .venv/installed-test
INCLUDED_dev := .venv/installed-run .venv/installed-test .venv/installed-docs
.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(if $(filter run,$*),,[$*])'
	@touch $@ $(INCLUDED_$*)

# npm comes with the test extra. Without the validator its tests are skipped, except in CI, where they fail.
$(VALIDATOR): tests/validator/package-lock.json | .venv/installed-test
	$(NPM) ci --prefix tests/validator --no-audit --no-fund \
		|| echo "The glTF validator could not be installed."

# Installing the package builds the front end. This builds it again after an edit.
$(FRONT_END): $(shell find web/src web/public -type f) web/index.html web/build.mjs $(WEB_TOOLS)
	$(NPM) run --silent --prefix web build

# `npm ci` empties node_modules, so an install of the package that leaves out the tools takes this mark away too.
$(WEB_TOOLS): web/package.json web/package-lock.json | .venv/installed-test
	$(NPM) ci --prefix web --ignore-scripts --no-audit --no-fund
	@touch $@
