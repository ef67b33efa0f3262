PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint lint-js bench

run: .venv/.has-run  ## open the page
	$(BIN)/gridsight serve $(ARGS)

test: .venv/.has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint-js: node_modules/.has-lint  ## needs Node, which nothing else does
	npm run --silent lint

bench: .venv/.has-test  ## the figures of docs/benchmarks.md
	$(BIN)/python -m bench $(ARGS)

node_modules/.has-lint: package.json
	npm install --silent --no-audit --no-fund --no-package-lock
	@touch $@

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Gridsight needs Python 3.11 or later: try make PYTHON=python3.12')"
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml .venv/pyvenv.cfg
	@echo "Installing into .venv (the first time, this takes a minute)"
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter run,$*),,[$*])"
	@touch $@
