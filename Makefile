# ONNX Runtime has no build for a later Python than this.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint bench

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

# make bench DATA=folder, if the benchmarks' files are at hand
bench: RACES = $(BIN)/python benchmarks/speed/races.py $(if $(DATA),--data $(DATA))
bench: build/peers
	$(RACES) sentence-transformers/all-MiniLM-L6-v2 --sentences 128 --rounds 5
	$(RACES) google-bert/bert-base-cased --sentences 64 --rounds 3

build/peers: benchmarks/speed/peers.txt | $(INSTALLED)
	rm -rf $@
	$(BIN)/pip install --quiet --no-deps --target $@ --requirement $<

$(INSTALLED): pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,onnx,spacy]"
	touch $@

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

unexport TEXT FILE
