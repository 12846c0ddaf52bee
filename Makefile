PYTHON ?= python3
ENGINE ?= $(if $(shell docker info 2>/dev/null | grep 'Server Version'),docker,podman)
BIN := .venv/bin
RUNNABLE := .venv/.runnable
READY := .venv/.ready
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps
LOWEST := .venv/lowest
USUAL := not long and not toolchains and not containers
# Tests spend half of their time waiting, so three processes share two cores.
SIDE_BY_SIDE := -n 3 --dist loadfile --no-loadscope-reorder

.PHONY: help demo test quick lint format bench faults clients image compose chart build-image lowest lock translations

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' Makefile

demo: $(RUNNABLE) ## Run everything, with sample subscribers and orders (ARGS=--exit stops after one round)
	$(BIN)/hooklane demo $(ARGS)

test: $(READY) ## Run the tests on embedded PostgreSQL, Redis and Kafka
	$(BIN)/python -m pytest $(SIDE_BY_SIDE) -m "$(USUAL)" $(ARGS)

quick: $(READY) ## Run the tests that need no server
	$(BIN)/python -m pytest -n 3 --dist worksteal -m "$(USUAL) and not servers" $(ARGS)

lint: $(READY) ## Run ruff, mypy and the import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY) ## Reformat the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: $(READY) ## Measure speed and memory beside the plain Celery design
	$(BIN)/python -m tests.bench $(ARGS)

faults: $(READY) ## Break every part under load, and count what was lost
	$(BIN)/python -m tests.faults $(ARGS)
ifndef ARGS
	$(BIN)/python -m tests.faults --sentinel
	$(BIN)/python -m pytest -m long
endif

clients: $(READY) ## Try generated clients and the portal's receivers; needs npm, Maven and Go
	$(BIN)/python -m pytest -m toolchains

image: $(READY) build-image ## Build the image and deliver an event with it; needs docker or podman
	ENGINE=$(ENGINE) $(BIN)/python -m pytest tests/deploy/test_image.py $(ARGS)

compose: $(READY) build-image ## Start compose.yaml and deliver a Kafka record; needs docker compose
	$(BIN)/python -m pytest tests/deploy/test_compose.py $(ARGS)

chart: ENGINE = podman
chart: $(READY) build-image ## Install the Helm chart on a real API server and run its pods; needs podman, as root
	$(BIN)/python -m pytest tests/deploy/test_chart.py $(ARGS)

build-image:
	$(ENGINE) build $(BUILD_ARGS) --tag docker.io/library/hooklane:test .

lowest: $(READY) ## Run the tests with the lowest version of each library that setup.cfg allows
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile -q --python $(BIN)/python --resolution lowest-direct --no-annotate setup.cfg -o $(LOWEST)/pins.txt
	$(BIN)/uv pip install -q --python $(LOWEST) -c $(LOWEST)/pins.txt -e '.[dev]'
	$(LOWEST)/bin/python -m pytest -m "$(USUAL)" $(or $(ARGS),$(SIDE_BY_SIDE))

translations: $(READY) ## Bring the catalogues of translations up to date with the source
	$(BIN)/python -m tests.translations

lock: $(READY) ## Pin the dependencies of setup.cfg, and check that none needs a compiler
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate setup.cfg --extra aws -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate setup.cfg --extra dev -c requirements.txt -o requirements-dev.txt
	for python in 3.11 3.12 3.13 3.14; do for machine in x86_64 aarch64; do \
		$(BIN)/uv pip install -q --dry-run --no-deps --only-binary :all: --python $(BIN)/python --target .venv/wheels \
			--python-version $$python --python-platform $$machine-manylinux_2_28 -r requirements-dev.txt || exit 1; \
	done; done

$(RUNNABLE): requirements.txt setup.cfg
	@echo 'Installing Hooklane and its libraries into .venv, which takes a minute or two.'
	$(PYTHON) -m venv .venv
	$(INSTALL) -r requirements.txt -e .
	touch $@

$(READY): requirements-dev.txt $(RUNNABLE)
	$(INSTALL) -r requirements-dev.txt
	touch $@
