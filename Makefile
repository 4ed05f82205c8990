PYTHON ?= python3
BIN := .venv/bin
# `make apis` lists the standard library of each of these, oldest first.
PYTHONS ?= $(addprefix python3.,6 7 8 9 10 11 12 13 14)

.PHONY: demo test test-all test-quick test-online test-containers test-locking test-containerd test-apptainer clean bytecode lint format reference apis bench profiles image publish gpu-smoke

demo: .venv/ready
	$(BIN)/python scripts/demo.py

# Runs two suites at a time, the longest first, since the tests with an engine mostly wait for it.
test: bytecode
	$(MAKE) --jobs=2 --keep-going test-containers test-containerd test-apptainer test-locking test-quick

test-all: lint bytecode
	$(BIN)/pytest --ignore tests/containerd
	$(BIN)/pytest tests/containerd

# Needs neither an engine nor a network.
test-quick: lint bytecode
	$(BIN)/pytest -q -p no:cacheprovider --numprocesses=auto tests/offline

test-online: test-containers test-locking

test-containers: bytecode
	$(BIN)/pytest -m "not slow" tests/containers

# Needs the package registries, and no engine.
test-locking: bytecode
	$(BIN)/pytest -p no:cacheprovider -m "not slow" tests/locking tests/remedies tests/wheels

# Runs in a process of its own, since it starts another engine.
test-containerd: bytecode
	$(BIN)/pytest -p no:cacheprovider tests/containerd

# Adds a user without privileges, and removes them again.
test-apptainer: bytecode
	$(BIN)/pytest -p no:cacheprovider -m "not slow" tests/apptainer

# Deletes the base images and programs that the tests keep between runs.
clean: .venv/ready
	PYTHONPATH=scripts $(BIN)/python -c 'import shutil; from rig.kept import FOLDER; shutil.rmtree(FOLDER, ignore_errors=True)'

# Compiles the source as an installation would, since the tests start envbuild hundreds of times.
bytecode: .venv/ready
	$(BIN)/python -m compileall -q builder

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: .venv/ready
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

reference: .venv/ready
	$(BIN)/python scripts/reference.py

# Regenerates the tables in builder/envbuild/apis/tables from the package index. It reads thousands of wheels.
# `make apis LIBRARIES="numpy scipy"` regenerates only the names and messages of those libraries.
apis: .venv/ready
ifndef LIBRARIES
	$(BIN)/python scripts/python_history.py $(PYTHONS)
	$(BIN)/python scripts/header_history.py
endif
	$(BIN)/python scripts/name_history.py $(LIBRARIES)
	$(BIN)/python scripts/message_history.py $(LIBRARIES)
	$(BIN)/python scripts/parameter_history.py $(LIBRARIES)

bench: bytecode
	$(BIN)/python benchmarks/startup.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/fatbins.py
	$(BIN)/python benchmarks/logs.py
	$(BIN)/python benchmarks/adopting.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/locking.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/running.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/rehearsing.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/repairing.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/packing.py
	PYTHONPATH=scripts $(BIN)/python benchmarks/building.py

# The steps of .github/workflows/images.yml. PROFILE names a shipped profile; FLAGS and ENVBUILD_* pass through.
profiles: .venv/ready
	@$(BIN)/envbuild list --json | $(BIN)/python -c 'import json, sys; print(json.dumps([profile["name"] for profile in json.load(sys.stdin)]))'

image: .venv/ready
	$(BIN)/envbuild lock "$$PROFILE" $(FLAGS)
	$(BIN)/envbuild build "$$PROFILE" $(FLAGS)

publish: image
	$(BIN)/envbuild push "$$PROFILE" $(FLAGS)

gpu-smoke: image
	$(BIN)/envbuild smoke "$$PROFILE" --device gpu $(FLAGS)

.venv/ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Python 3.10 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
