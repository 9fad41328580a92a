PYTHON ?= python3
# What the Lambda functions run on: arm64 or x86_64.
ARCHITECTURE ?= arm64
# The template's other parameters, as in PARAMETERS="Timezone=Europe/Berlin".
PARAMETERS ?=

BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --python $(BIN)/python
COMPILE := $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make requirements"
PYTEST := $(BIN)/pytest -n 2 --dist worksteal
PINNED := layers/core/requirements.txt
RUNTIME := .aws-sam/runtime
# The SAM CLI runs apart, as it would hold boto3 and pydantic back.
SAM := PATH="$(CURDIR)/$(RUNTIME)/bin:$(CURDIR)/$(BIN):$$PATH" ARCHITECTURE=$(ARCHITECTURE) \
	SAM_CLI_TELEMETRY=0 $(UV) tool run --quiet --python $(BIN)/python --from aws-sam-cli==1.170.0 sam

.PHONY: help chat test test-slow lint validate build deploy bench simulate requirements

help:  ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-14s%s\n", $$1, $$2}' Makefile

chat: .venv/installed  ## Talk to Tickler in this terminal
	@$(BIN)/tickler chat

test: .venv/installed-dev  ## Run the tests, but for the slow ones
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev  ## Run the rest: processes, browsers, and more on AWS
	$(PYTEST) -m slow

lint: .venv/installed-dev  ## Check style, types and the layers' imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

validate: $(UV)  ## Check template.yaml
	$(SAM) validate --lint --region us-east-1

build: $(RUNTIME)/installed  ## Build the functions and the layer, and check them
	$(SAM) build --parameter-overrides Architecture=$(ARCHITECTURE)
	$(RUNTIME)/bin/python -S .ci/check_build.py .aws-sam/build $(ARCHITECTURE)

deploy: build  ## Build, then deploy to AWS
	$(SAM) deploy --parameter-overrides Architecture=$(ARCHITECTURE) $(PARAMETERS)

bench: .venv/installed-dev  ## Run the benchmarks
	$(BIN)/python -m tests.benchmarks

simulate: .venv/installed-dev  ## Run the long simulation
	$(BIN)/python -m tests.simulation

requirements: $(UV)  ## Pin what pyproject.toml asks for; UPGRADE=1 moves the pins on
	$(COMPILE) $(if $(UPGRADE),--upgrade) --extra mcp --output-file $(PINNED)
	$(COMPILE) $(if $(UPGRADE),--upgrade) --extra dev --constraint $(PINNED) \
		--output-file requirements-dev.txt

$(UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit(sys.argv[1])' \
		"Tickler needs Python 3.11 or later. Name one, as in: make chat PYTHON=python3.13"
	@echo "Setting up .venv, which happens once."
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements-dev.txt uv

.venv/installed: $(PINNED) pyproject.toml | $(UV)
	@$(INSTALL) -r $(PINNED) -e .
	@touch $@

.venv/installed-dev: requirements-dev.txt pyproject.toml | $(UV)
	@$(INSTALL) --compile-bytecode -r requirements-dev.txt -e .
	@touch $@

# Lambda's Python, to compile the layer, and its runtime client, to run the build in tests.
# pyenv hides a version that is not selected; with none installed, uv downloads one.
$(RUNTIME)/installed: requirements-dev.txt | $(UV)
	PYENV_VERSION=$$(pyenv latest 3.13 2>/dev/null) $(UV) venv --quiet --clear --python 3.13 $(RUNTIME)
	grep '^awslambdaric==' requirements-dev.txt | $(UV) pip install --quiet \
		--python $(RUNTIME)/bin/python --target $(RUNTIME)/client -c requirements-dev.txt -r -
	@touch $@
