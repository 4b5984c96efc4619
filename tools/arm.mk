# `make test-arm` runs self-tests on ARMv7 and AArch64, and `make count-arm` counts the instructions of the leaves.
# Both need Debian's gcc-arm-linux-gnueabihf, gcc-aarch64-linux-gnu, their libc6-dev-*-cross, and qemu-user.

ARM_CURVES ?= bn254-nogami bn446 bn638
ARM_CFLAGS ?= -O2

.PHONY: test-arm count-arm

test-arm: $(READY)
	@set -e; for curve in $(foreach curve,$(ARM_CURVES),'$(curve)'); do \
		rm -rf build/arm; $(BIN)/pairforge codegen "$$curve" -o build/arm; \
		for triple in arm-linux-gnueabihf aarch64-linux-gnu; do \
			$(MAKE) --no-print-directory -s -j$(JOBS) -C build/arm selftest BACKEND=auto \
				CC=$$triple-gcc AR=$$triple-ar CFLAGS='$(ARM_CFLAGS)' LDFLAGS=-static; \
			printf '%s: ' $$triple; qemu-$${triple%%-*} build/arm/selftest; done; done

count-arm: $(READY)
	$(BIN)/python tools/arm_leaves.py $(foreach curve,$(ARM_CURVES),'$(curve)')
