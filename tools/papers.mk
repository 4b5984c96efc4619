# `make bench-papers`: PAPERS="cai grewal" picks papers. The papers timed scalar code, so BACKEND is portable unless set.

.PHONY: bench-papers

bench-papers: $(READY)
	$(BIN)/python -m pairforge.codegen.papers $(PAPERS) $(if $(BACKEND),--backend $(BACKEND))
