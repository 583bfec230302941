PYTHON ?= python3
BIN := .venv/bin
DATA ?=

.PHONY: demo test test-git test-windows test-wheels test-clients test-editors test-firefox vscode stress bench docs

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

GIT_TESTS := tests/git tests/alerts/test_history.py tests/index/test_sync.py tests/review/test_log.py \
	tests/review/test_review.py tests/search/test_git_record.py tests/stores/test_fetching.py tests/why

test-git: .venv/installed-dev
	@git version | awk -F '[ .]' '{ exit $$3 * 100 + $$4 < 247 }' && git lfs version >/dev/null || \
		{ echo "Put git 2.47 or later, and Git LFS, on the PATH. conda-forge has both."; exit 1; }
	MDMEM_ODD_GIT=1 $(BIN)/pytest -q -n auto -rfEs $(GIT_TESTS)

# The MCP library needs a system library that Wine 8 lacks.
test-windows:
	tests/systems/wine.sh $(shell cat tests/systems/portable.txt) --ignore tests/sessions/test_using.py

test-wheels:
	tests/systems/wheels.sh

test-clients: .venv/installed-dev tests/clients/node_modules
	MDMEM_CLIENTS=1 $(BIN)/pytest -q tests/clients

test-editors: .venv/installed-dev vscode
	MDMEM_EDITORS=1 $(BIN)/pytest -q tests/editors

test-firefox: export PYTHONPATH := .venv/playwright-for-firefox
test-firefox: .venv/installed-dev .venv/playwright-for-firefox
	MDMEM_FIREFOX=light $(BIN)/pytest -q tests/web/test_journeys.py
	MDMEM_FIREFOX=dark $(BIN)/pytest -q tests/web/test_journeys.py -k accessible

vscode: editors/vscode/node_modules
	mkdir -p dist
	cd editors/vscode && npm run --silent package

STRESS_TESTS := tests/faults tests/agents tests/leaks tests/alerts/test_lasting.py tests/index/test_equivalence.py \
	tests/test_properties.py tests/writing/test_item_edits.py tests/writing/test_loss_properties.py

stress: .venv/installed-dev
	MDMEM_STRESS=1 $(BIN)/pytest -q -n auto $(STRESS_TESTS)

bench: .venv/installed-bench
	$(if $(DATA),,$(error name the folder of retrieval sets: make bench DATA=path))
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

docs: .venv/installed-dev
	$(BIN)/python -m tests.reference > docs/commands.md

# Playwright 1.66 sends a command that Firefox's long-term release lacks.
.venv/playwright-for-firefox: | $(BIN)/python
	$(BIN)/pip install -q --target $@ 'playwright==1.61.*'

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
