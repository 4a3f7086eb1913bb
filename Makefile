PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-oldest lint docs benchmarks lock

demo: .venv/installed
	GAMEGRADER_HOME=.demo GAMEGRADER_DATABASE_URL= GAMEGRADER_REDIS_URL= $(BIN)/gamegrader demo --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-oldest:
	uv venv --quiet --clear --python $(PYTHON) .venv-oldest
	uv pip compile pyproject.toml --python .venv-oldest --resolution lowest-direct --quiet --output-file .venv-oldest/oldest.txt
	uv pip install --quiet --python .venv-oldest --constraint .venv-oldest/oldest.txt --editable '.[dev]'
	.venv-oldest/bin/pytest $(PARALLEL) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python docs/generate.py

benchmarks: .venv/installed
	for script in $(filter-out %/invented_class.py %/bare_route.py,$(wildcard benchmarks/*.py)); do $(BIN)/python $$script || exit 1; done

lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON.")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@ .venv/installed
