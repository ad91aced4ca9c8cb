# Every target sets up .venv for itself, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.ready
PEERS := .venv-peers

.PHONY: install lint test test-all docs demo bench

install: $(READY)

# Most of torch is never imported, so compiling all of it to bytecode would be time lost.
$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[train,dev]"
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff check --preview --select PLW1514 . # a text file opened without an encoding
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-all: test docs
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[cluster]"
	$(BIN)/pytest -m slow

docs: $(READY)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[docs]"
	$(BIN)/mkdocs build --strict

demo: $(READY)
	$(BIN)/python examples/demo.py

# A peer that cannot be installed is reported as such, and the others are still measured.
$(PEERS)/.ready: benchmarks/speed/constraints.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet --constraint $< pettingzoo pygame-ce
	for peer in open-spiel pgx envpool; do $(PEERS)/bin/python -m pip install --quiet --constraint $< $$peer || true; done
	touch $@

bench: $(READY) $(PEERS)/.ready
	$(BIN)/python -m benchmarks.speed $(BENCH)
