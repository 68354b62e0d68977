PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint pins

demo: .venv/has-runtime
	$(BIN)/evalsite demo $(ARGS)

# The browser tests wait on live pages, so they get the machine to themselves.
test: .venv/has-dev
	@sh tests/install_programs.sh
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --ignore tests/browser
	$(BIN)/python -m tests.on_postgresql --numprocesses auto --maxprocesses 4 --dist loadfile
	$(BIN)/python -m pytest tests/browser

# The last two load the settings, which must not touch anyone's real studies.
lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && export EVALSITE_HOME="$$home" DATABASE_URL= && \
	$(BIN)/mypy && \
	$(BIN)/python manage.py makemigrations --check --dry-run

# Keeps the versions already pinned. ARGS=--upgrade moves them all.
pins: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make pins" --output-file constraints.txt pyproject.toml $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Evalsite needs Python 3.11 or later. Name one: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(INSTALL) uv

.venv/has-runtime: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/has-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/has-runtime
