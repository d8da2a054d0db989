# Needs Python 3.11 or later; every target sets up what it uses. Another interpreter: make PYTHON=python3.13 test
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint schema setup

demo: $(VENV)/.installed
	$(BIN)/audit mutate examples/shipping

test: setup
	@$(BIN)/python -m pytest -n auto $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/mypy

schema: $(VENV)/.installed
	$(BIN)/python -m auditor.reporting.schema > $(VENV)/result.schema.json
	mv $(VENV)/result.schema.json reports/result.schema.json

setup: $(VENV)/.installed-dev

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
