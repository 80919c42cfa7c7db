PYTHON ?= python3
BIN := .venv/bin
# Each worker and each child process would otherwise compile all the code again.
PYTEST := env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -q -n 3 --dist worksteal
THE_REST := exhaustive or slow or repeat

.PHONY: run test test-rest check bench soak eval docs pictures translations

run: .venv/has-all
	@$(BIN)/simsar run

test: .venv/has-dev
	$(PYTEST) -m "not ($(THE_REST))"

test-rest: .venv/has-dev
	$(PYTEST) -m "$(THE_REST)"

check: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

soak: .venv/has-dev
	$(BIN)/python -m tests.benchmarks.soak $(ARGS)
	$(BIN)/python -m tests.simulated

eval: .venv/has-dev
	$(BIN)/python -m tests.evals $(ARGS)

docs: .venv/has-dev
	$(BIN)/python -m tests.tool_reference

pictures: .venv/has-dev
	$(BIN)/python -m tests.brochure_pictures

translations: .venv/has-dev
	$(BIN)/python -m tests.catalogue

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Simsar needs Python 3.11 or later: name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# One extra of pyproject.toml, at the pinned versions.
.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$*]"
	@touch $@
