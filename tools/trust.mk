# Checks of the C and of the parsers that need more time or tools than `make test`. See docs/testing-c.rst.

FUZZ_SECONDS ?= 600
FUZZ_CURVE ?= $(firstword $(CURVES))
FUZZ_OPTIONS ?= -max_total_time=$(FUZZ_SECONDS)
TIMING_SECONDS ?= 3

FUZZ := build/fuzz
# An input that fails is kept in $(FUZZ), and one that takes 5 s or 2 GB fails.
FUZZ_LIMITS = -timeout=5 -rss_limit_mb=2048 -print_final_stats=1 -artifact_prefix=$(FUZZ)/

.PHONY: test-c test-timing test-blst fuzz fuzz-bytes fuzz-seeds

test-c: $(READY)
	@for tool in gcc clang valgrind; do command -v $$tool >/dev/null || { echo "test-c needs $$tool" >&2; exit 2; }; done
	$(BIN)/pytest -n $(JOBS) -m long -k TestBriefly tests/test_c_safety.py tests/test_constant_time.py
	rm -rf build/fuzz-briefly
	$(MAKE) --no-print-directory fuzz FUZZ=build/fuzz-briefly FUZZ_CURVE=small FUZZ_OPTIONS="-seed=1 -runs=20000 -verbosity=0"

test-timing: $(READY)
	@set -e; $(foreach curve,$(CURVES),$(BIN)/python tests/programs.py '$(curve)' timing build/timing; \
		build/timing/timing $(TIMING_SECONDS) $(filter-out auto,$(BACKEND));)

test-blst: $(READY) $(PEERS)/libblst.a
	$(BIN)/pytest -m long -k blst tests/test_encodings.py

fuzz: fuzz-bytes fuzz-seeds

fuzz-bytes: $(READY)
	mkdir -p $(FUZZ)/bytes
	$(BIN)/python tests/programs.py '$(FUZZ_CURVE)' fuzz_bytes $(FUZZ)/library
	$(FUZZ)/library/fuzz_bytes $(FUZZ_LIMITS) -max_len=2048 $(FUZZ_OPTIONS) $(FUZZ)/bytes

fuzz-seeds: $(READY)
	mkdir -p $(FUZZ)/seeds
	$(BIN)/uv pip install --quiet --python $(BIN)/python 'atheris>=3'
	$(BIN)/python tests/fuzz_seeds.py $(FUZZ_LIMITS) $(FUZZ_OPTIONS) $(FUZZ)/seeds
