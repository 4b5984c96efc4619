# `make test-install`: a wheel and a git URL, installed and used outside the checkout, on the Sage of .venv/.
# `make test-upstream`: pairforge installed into upstream SageMath from conda-forge, and its doctests run there.
# With UPSTREAM=PREFIX it installs into a Sage that is already there.

UPSTREAM ?= build/upstream-sage
UPSTREAM_VERSION ?= 10.9
MAMBA ?= micromamba

.PHONY: test-install test-upstream

test-install: $(READY)
	$(BIN)/python tools/installs.py wheel git

$(UPSTREAM)/bin/sage:
	@command -v $(MAMBA) >/dev/null || { echo "test-upstream needs micromamba, or UPSTREAM=PREFIX of a Sage" >&2; exit 2; }
	$(MAMBA) create --yes --quiet --prefix "$(abspath $(UPSTREAM))" --override-channels --channel conda-forge \
		sage=$(UPSTREAM_VERSION) pip

test-upstream: $(UPSTREAM)/bin/sage
	"$(abspath $(UPSTREAM))/bin/python" tools/installs.py own-sage
	PATH="$$PATH:$(abspath $(UPSTREAM))/bin" "$(abspath $(UPSTREAM))/bin/python" tools/doctests.py $(JOBS)
