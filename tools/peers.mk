# `make bench-peers`: blst and mcl from their makers' crates. cargo only downloads them: no Rust is compiled.

PEERS := build/peers
BLST := $(PEERS)/vendor/blst/blst
MCL := $(PEERS)/vendor/mcl_rust/mcl

.PHONY: bench-peers

$(PEERS)/.fetched:
	@for tool in cargo cmake $(CXX); do command -v $$tool >/dev/null || { echo "bench-peers needs $$tool" >&2; exit 2; }; done
	mkdir -p $(PEERS)/src && touch $(PEERS)/src/lib.rs
	printf '%s\n' '[workspace]' '[package]' 'name = "peers"' 'version = "0.0.0"' 'edition = "2021"' \
		'[dependencies]' 'blst = "=0.3.17"' 'mcl_rust = "=1.2.0"' > $(PEERS)/Cargo.toml
	cd $(PEERS) && cargo vendor --quiet > /dev/null
	touch $@

# As blst's own build does: its ADX assembly where the CPU has it.
$(PEERS)/libblst.a: $(PEERS)/.fetched
	cd $(PEERS) && $(CC) -O2 -fno-builtin $$(grep -qsw adx /proc/cpuinfo && echo -D__ADX__ -mno-avx) \
		-c vendor/blst/blst/src/server.c vendor/blst/blst/build/assembly.S && $(AR) rcs libblst.a server.o assembly.o

# mcl fixes the width of its numbers when it is built. A curve gets the narrowest build that holds it.
$(PEERS)/mcl-%/lib/libmcl.a: $(PEERS)/.fetched
	cmake -S $(MCL) -B $(PEERS)/mcl-$* -DCMAKE_BUILD_TYPE=Release \
		-DMCL_FP_BIT=$(word 1,$(subst -, ,$*)) -DMCL_FR_BIT=$(word 2,$(subst -, ,$*)) > $(PEERS)/mcl-$*.log
	cmake --build $(PEERS)/mcl-$* --target mcl_st >> $(PEERS)/mcl-$*.log 2>&1 || { tail $(PEERS)/mcl-$*.log; false; }

bench-peers: selftest $(PEERS)/libblst.a
	@set -e; for folder in $(FOLDERS); do \
		grep -q HAS_PAIRING $$folder/harness-config.h || continue; \
		bytes=$$(sed -n 's/^#define .*_FP_BYTES //p' $$folder/*.h); fp=384; fr=256; \
		if [ $$bytes -gt 48 ] && [ $$bytes -le 64 ]; then fp=512; fr=512; fi; \
		$(MAKE) --no-print-directory -s $(PEERS)/mcl-$$fp-$$fr/lib/libmcl.a; \
		$(CC) -std=c11 -O2 -Wall -Wextra -DMCL_FP_BIT=$$fp -DMCL_FR_BIT=$$fr -I$$folder -isystem $(BLST)/bindings \
			-isystem $(MCL)/include -c codegen/harness/peers.c -o $(PEERS)/peers.o; \
		$(CXX) -o $(PEERS)/peers $(PEERS)/peers.o $$folder/lib*.a $(PEERS)/libblst.a $(PEERS)/mcl-$$fp-$$fr/lib/libmcl.a; \
		echo; $(PEERS)/peers; done
