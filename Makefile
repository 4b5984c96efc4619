# `make codegen bench` is the main job. The README lists the other targets.

CURVES ?= bls12-381 bn254 kss16-339 kss18-676
PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

BIN := .venv/bin
READY := .venv/.ready
PACKAGE := .[sage,dev,cluster,notebook]

# A CURVE may be FAMILY:SEED or a file, so its folder has a name that make and the shell can carry.
folder = generated_c/$(shell basename -- '$(1)' | sed -E 's/\.(toml|json)$$//; s/[^A-Za-z0-9+_.-]/_/g')
FOLDERS = $(foreach curve,$(CURVES),$(call folder,$(curve)))

# Timings must not overlap with anything else.
.NOTPARALLEL:
.PHONY: help setup codegen libraries selftest bench bench-python test doctest pytest test-long docs lint clean

help:
	@echo "Targets: setup codegen bench bench-peers bench-papers verify notebook test test-long docs lint clean"
	@echo "CURVES=\"...\" picks the curves, and BACKEND=portable|adx|ifma|ifma-emulated one back end."

setup: $(READY)

# uv is much quicker, but only pip reads a mirror from pip.conf.
$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pairforge needs Python 3.11 or later")'
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv || \
		{ echo "install Python's venv module, such as Debian's python3-venv" >&2; exit 2; }
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --system-certs --compile-bytecode --python $(BIN)/python --editable '$(PACKAGE)' || \
		$(BIN)/python -m pip install --quiet --editable '$(PACKAGE)'
	touch $@

codegen: $(READY)
	@set -e; $(foreach curve,$(CURVES),$(BIN)/pairforge codegen '$(curve)' -o $(call folder,$(curve));)

libraries:
	@command -v $(firstword $(CC)) >/dev/null || \
		{ echo "$(firstword $(CC)) was not found: install a C compiler, such as Debian's build-essential" >&2; exit 2; }
	@set -e; for folder in $(FOLDERS); do \
		test -f $$folder/Makefile || { echo "$$folder is missing: run make codegen with the same CURVES" >&2; exit 2; }; \
		$(MAKE) --no-print-directory -s -j$(JOBS) -C $$folder; done

selftest: libraries
	@set -e; for folder in $(FOLDERS); do $$folder/selftest; done

bench: selftest
	@set -e; for folder in $(FOLDERS); do echo; $$folder/bench; done

bench-python: $(READY)
	$(BIN)/python tools/python_speed.py $(foreach curve,$(CURVES),'$(curve)')

test: doctest pytest selftest

doctest: $(READY)
	$(BIN)/python tools/doctests.py $(JOBS)

pytest: $(READY)
	$(BIN)/pytest -n $(JOBS) --dist loadgroup

test-long: $(READY)
	$(BIN)/pytest -n $(JOBS) --dist loadgroup -m long

docs: $(READY)
	$(BIN)/sphinx-build -q -W --keep-going -b html docs docs/_build/html

# mypy cannot follow the mapping of folders to packages, so it gets a tree of links.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/mypy && mkdir -p build/mypy/pairforge
	ln -s "$(CURDIR)"/sage/* "$(CURDIR)"/codegen build/mypy/pairforge/
	cd build/mypy && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache pairforge

clean:
	@for folder in generated_c/*/; do $(MAKE) --no-print-directory -s -C $$folder clean; done
	rm -rf build docs/_build

include $(wildcard tools/*.mk)
