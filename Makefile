PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-browser test-firefox test-engines lint bench try-wheel catalogues
# Without this, make would delete the marks below as intermediate files.
.PRECIOUS: .venv/has-%

demo: .venv/has-pricebands
	$(BIN)/pricebands jenks examples/orders.csv --column price --gvf 0.8

test: .venv/has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4

# Needs Chromium, pdftotext and the font DejaVu Sans.
test-browser: .venv/has-test .venv/has-browser
	$(BIN)/pytest -q tests/browser

test-firefox: .venv/has-test .venv/has-browser
	TEST_BROWSER=firefox $(BIN)/pytest -q tests/browser

# Needs Java 17 or later, and the server programs of PostgreSQL and MariaDB.
test-engines: .venv/has-test .venv/has-engines
	$(BIN)/pytest -q tests/engines

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Brings each language's catalogue up to date with the code's sentences, and compiles it.
catalogues: .venv/has-pricebands
	$(BIN)/python -m tests.catalogues

bench: .venv/has-bench
	$(BIN)/python -m compileall -q pricebands
	$(BIN)/python benchmarks/run.py $(PARTS)

# Builds a wheel, installs it with $(PYTHON) outside the checkout, and runs every command there.
try-wheel:
	set -e; away=$$(mktemp -d); trap 'rm -rf "$$away"' EXIT; \
	$(PYTHON) -m venv "$$away/venv"; \
	"$$away/venv/bin/pip" wheel -q --no-deps -w "$$away" .; \
	cp examples/*.csv benchmarks/try_wheel.py "$$away"; cd "$$away"; \
	venv/bin/pip install -q ./*.whl; \
	venv/bin/python try_wheel.py

.venv/has-pricebands: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q pricebands
	touch $@

.venv/has-%: .venv/has-pricebands
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
