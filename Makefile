PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint starters

# make demo TEXT="Your own sentence." or make demo FILE=article.txt
demo: $(INSTALLED)
	@$(BIN)/python examples/extract.py

test: $(INSTALLED)
	$(BIN)/pytest

# mypy finds a package by its folder's name, so it is shown the repository through a link.
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/mypy && ln -sfn ../.. build/mypy/triplekit
	cd build/mypy && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p triplekit

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
