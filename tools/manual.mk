# The papers' claims and the notebooks. CLAIMS="cai grewal.table" picks claims by the start of their ids.

.PHONY: verify

verify: $(READY)
	$(BIN)/pairforge verify $(CLAIMS)
