# Needs Python 3.11 or later; every target sets up what it uses. Another interpreter: make PYTHON=python3.13 test
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-slow lint schema setup report-tools

demo: $(VENV)/.installed
	$(BIN)/audit mutate examples/shipping

test: setup
	@$(BIN)/python -m pytest -n auto -ra -m "not slow" $(ARGS)

test-slow: setup
	@$(BIN)/python -m pytest -n auto -ra -m slow $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

schema: $(VENV)/.installed
	$(BIN)/python -m auditor.reporting.schema > $(VENV)/result.schema.json
	mv $(VENV)/result.schema.json reports/result.schema.json

setup: $(VENV)/.installed-dev

# The published schemas and Stryker's viewer, against which the tests check the reports. Needs npm.
report-tools:
	npm install --prefix .tools --no-save --ignore-scripts --no-audit --no-fund --loglevel=error \
		mutation-testing-report-schema@3.9.0 mutation-testing-elements@3.9.0 @microsoft/jest-sarif@1.0.0-beta.0

# pip marks a finished environment: where `venv` fails for want of ensurepip, it leaves the interpreter behind.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "audit needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $(VENV)/.installed $@
