PYTHON ?= python3
BIN := .venv/bin
# A change to any of these needs a new install; Python sources take effect as they are.
BUILD := pyproject.toml setup.py CMakeLists.txt package.xml \
	$(wildcard requirements*.txt msg/* action/* launch/* config/* scripts/*)

.PHONY: demo install test lint

demo: install
	$(BIN)/gait-pd demo --out out/demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip

.venv/installed: $(BUILD) | $(BIN)/pip
	@echo "Installing gait_pd and building its messages: a few minutes, once."
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: $(BUILD) | $(BIN)/pip
	@echo "Installing gait_pd with torch and the test tools: a few minutes, once."
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
