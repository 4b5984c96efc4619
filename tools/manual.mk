# The papers' claims and the notebooks. CLAIMS="cai grewal.table" picks claims by the start of their ids.

.PHONY: verify notebook test-notebooks

verify: $(READY)
	$(BIN)/pairforge verify $(CLAIMS)

notebook: $(READY)
	$(BIN)/jupyter lab docs/notebooks

# Runs every cell, and leaves the files without outputs.
test-notebooks: $(READY)
	$(BIN)/jupyter execute --timeout=300 docs/notebooks/*.ipynb
