PYTHON ?= python3
BIN := .venv/bin
PROTOS := $(shell find proto -name '*.proto')
PROTOC = $(BIN)/python -m grpc_tools.protoc -I proto --python_out=$(1) --pyi_out=$(1) $(PROTOS)

.PHONY: install demo test lint proto lock reference bench wheel

install: .venv/installed

.venv/installed: requirements.lock requirements-dev.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --require-hashes -r requirements-dev.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: install
	$(BIN)/anima demo

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	"$$($(BIN)/python -m anima_host.conda buf)" lint proto
	@fresh=$$(mktemp -d) && $(call PROTOC,$$fresh) && (cd $$fresh && find . -type f) | while read -r file; do \
		cmp -s $$fresh/$$file libs/$$file || { echo "libs/$$file is stale: run make proto"; exit 1; }; \
	done && rm -r $$fresh

proto: install
	$(call PROTOC,libs)

reference: install
	$(BIN)/python docs/reference/generate.py

bench: install
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/importing.py
	for count in 1000 10000 100000; do $(BIN)/python benchmarks/page.py --memories $$count || exit; done
	$(BIN)/python benchmarks/scale.py --memories 1000000
	$(BIN)/python benchmarks/scale.py --animas 200 --memories 1000

wheel: install
	$(BIN)/hatchling build --target wheel

LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
lock:
	$(LOCK) pyproject.toml --output-file requirements.lock
	$(LOCK) pyproject.toml --group dev --constraint requirements.lock --output-file requirements-dev.lock
