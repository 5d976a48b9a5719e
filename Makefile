PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
TORCH := $(shell grep '^torch==' constraints.txt)

.PHONY: install demo test faults lint browser

install: $(READY)

demo: $(READY)
	$(BIN)/faultlens demo

test: $(READY) lint browser
	$(BIN)/pytest -m "not faults"

faults: $(READY)
	$(BIN)/pytest -m faults

# The page's tests take the first of these browsers, or else one that Playwright downloads.
browser: $(READY)
	@for name in $$CHROMIUM chromium chromium-browser google-chrome; do \
	  command -v $$name >/dev/null && exit 0; \
	done; \
	echo "Installing Chromium for the page's tests"; \
	{ [ "$$(id -u)" = 0 ] && apt-get update -qq \
	  && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
	     chromium fonts-dejavu-core >/dev/null; } \
	|| $(BIN)/playwright install --only-shell chromium

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# On Linux, plain torch brings gigabytes of CUDA. With no GPU, look for the CPU build first:
# wherever pip is set up to look, then at PyTorch's own index.
$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --upgrade pip
	@if [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
	  echo "Installing torch for CPUs"; \
	  $(PIP) install -c constraints.txt '$(TORCH)+cpu' 2>/dev/null \
	  || { $(PIP) install uv \
	       && $(BIN)/uv pip install -q -p $(VENV) --torch-backend cpu '$(TORCH)'; } \
	  || echo "No CPU build was found, so the default one is used."; \
	fi
	$(PIP) install -c constraints.txt -e '.[dev]'
	touch $@
