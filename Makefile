PYTHON ?= python3
BIN := .venv/bin
# Many tests wait for a process, so one more than a small machine has cores.
JOBS ?= 3

.PHONY: play serve test lint pins schema bundle

play: .venv/installed
	$(BIN)/gridhall $(ADDRESS)

serve: .venv/installed
	$(BIN)/gridhall-server

# The tests start hundreds of processes. Where bytecode is not kept, each would compile the source again.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses $(JOBS) --dist loadfile $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

schema: .venv/installed
	$(BIN)/python -c 'import json, gridhall_shared.schema as c; print(json.dumps(c.json_schema(), indent=1))' \
		> docs/protocol.schema.json

bundle: node_modules/.package-lock.json
	node scripts/bundle.js

# Needs uv.
pins:
	uv pip compile --universal --python-version 3.11 --extra dev --no-header --no-annotate --quiet \
		pyproject.toml -o pins.txt

# Only building and checking the browser client need Node.
node_modules/.package-lock.json: package.json package-lock.json
	npm ci --silent --no-audit --no-fund

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Gridhall needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml pins.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint pins.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml pins.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint pins.txt --editable '.[dev]'
	@touch $@ .venv/installed
