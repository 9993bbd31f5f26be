PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint

# make demo TEXT="Your own sentence." or make demo FILE=article.txt, or a folder
demo: export DEMO_TEXT := $(value TEXT)
demo: export DEMO_FILE := $(or $(value FILE),$(if $(value TEXT),,examples/documents))
demo: $(INSTALLED)
	@printf %s "$$DEMO_TEXT" | $(BIN)/triplekit extract "$${DEMO_FILE:--}" --output build/demo.jsonl --overwrite
	@$(BIN)/python examples/show.py build/demo.jsonl
	@$(BIN)/triplekit export build/demo.jsonl --output build/demo.html --overwrite
	@echo "Open build/demo.html to see the graph."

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
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,spacy]"
	touch $@

unexport TEXT FILE
