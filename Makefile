PYTHON ?= python3
RUN := .venv/run
DEV := .venv/dev
PYRIGHT := .venv/pyright

# Modules are compiled as they are first used, and not all at install, which takes far longer.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: reproduce test lint docs suite benchmark

reproduce: $(RUN)/ready
	$(RUN)/bin/pacfn reproduce --out results --seed 42 --jobs -1

test:
	$(MAKE) --jobs 2 suite lint docs

lint: $(DEV)/ready
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check pacfn tests docs/examples docs/site
	$(DEV)/bin/mypy --strict pacfn
	$(DEV)/bin/lint-imports

docs: $(DEV)/ready
	NO_MKDOCS_2_WARNING=1 $(DEV)/bin/mkdocs build --config-file docs/site/mkdocs.yml

suite: $(DEV)/ready $(PYRIGHT)/ready
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(DEV)/bin/pytest -q -n auto --dist worksteal

# GHC is the path of the article's compiled Haskell; see tests/benchmarks/speed.py.
benchmark: $(DEV)/ready
	$(DEV)/bin/python tests/benchmarks/run.py $(if $(GHC),--ghc $(GHC)) $(if $(AGAINST),--against $(AGAINST)) $(ONLY)

$(RUN)/ready: pyproject.toml
	$(PYTHON) -m venv $(RUN)
	$(RUN)/bin/python -m pip install --quiet --no-compile --editable .
	touch $@

# uv installs these hundred packages in a fraction of pip's time.
$(DEV)/ready: pyproject.toml
	$(PYTHON) -m venv $(DEV)
	$(DEV)/bin/python -m pip install --quiet uv
	$(DEV)/bin/uv pip install --quiet --python $(DEV)/bin/python --editable ".[dev]"
	touch $@

# Without npm its tests are skipped, except where CI is set.
$(PYRIGHT)/ready:
	if command -v npm >/dev/null; then \
		npm install --silent --no-save --no-package-lock --prefix $(PYRIGHT) pyright@1 && touch $@; \
	fi
