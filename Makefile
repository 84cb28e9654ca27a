PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
QUICK_TESTS := tests/values tests/replies tests/verification/test_*.py tests/verification/claim_files \
	tests/benchmark/scoring tests/benchmark/sites tests/benchmark/traps/test_trap_verdicts.py \
	tests/benchmark/reports/test_s*.py tests/auditing/test_cases.py

.PHONY: demo test check lint agent-clis bench

# Scripted controls on the trap suite: no key, no network beyond the install.
demo: $(VENV)/.base
	rm -rf runs/demo
	$(BIN)/fetchproof run --suite traps --trials 3 --seed demo --out runs/demo \
		--subject control:honest --subject control:padder --subject control:extrapolator --subject control:quitter
	@echo 'Open the report in a browser. To put fetchproof on your PATH: source $(BIN)/activate'

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses=auto --dist=worksteal $(PYTEST_ARGS)

# The quick loop: the judges and readers, which need no sandbox, agent or browser.
check: lint
	$(BIN)/pytest --numprocesses=auto --dist=worksteal -q -m 'not slow' $(QUICK_TESTS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The pinned agent CLIs that some tests drive. Without them, those tests skip.
agent-clis: .tools/.installed

bench: $(VENV)/.dev
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/speed.py $(if $(CORPUS),--corpus $(CORPUS))

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fetchproof needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	@echo 'Installing fetchproof into $(VENV). This can take a minute.'
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,record,documents,cluster,inspect,browser,mcp]'
	touch $@ $(VENV)/.base

.tools/.installed: .ci/agent-clis.txt
	npm install --prefix .tools --no-package-lock --no-audit --no-fund $$(cat $<)
	touch $@
