PYTHON ?= python3
BIN := .venv/bin
DATA ?=

.PHONY: demo test test-clients test-editors test-firefox vscode stress bench docs

demo: .venv/installed
	$(BIN)/mdmem search why is the index not committed --limit 3
	$(BIN)/mdmem deep whoosh --limit 3

test: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mdmem check --strict
	$(BIN)/mdmem check --strict README.md docs
	$(BIN)/pytest -q -n auto -rfEs

test-clients: .venv/installed-dev tests/clients/node_modules
	MDMEM_CLIENTS=1 $(BIN)/pytest -q tests/clients

test-editors: .venv/installed-dev vscode
	MDMEM_EDITORS=1 $(BIN)/pytest -q tests/editors

test-firefox: .venv/installed-dev
	MDMEM_BROWSER=firefox $(BIN)/pytest -q tests/web/test_journeys.py

vscode: editors/vscode/node_modules
	mkdir -p dist
	cd editors/vscode && npm run --silent package

stress: .venv/installed-dev
	MDMEM_STRESS=1 $(BIN)/pytest -q -n auto tests/faults tests/agents tests/index/test_equivalence.py tests/test_properties.py

bench: .venv/installed-bench
	$(if $(DATA),,$(error name the folder of retrieval sets: make bench DATA=path))
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

docs: .venv/installed-dev
	$(BIN)/python -m tests.reference > docs/commands.md

tests/clients/node_modules: tests/clients/package.json
	cd tests/clients && npm install --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

editors/vscode/node_modules: editors/vscode/package-lock.json
	cd editors/vscode && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[semantic,$*]'
	touch $@
