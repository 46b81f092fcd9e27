# Every target does its own set-up, in .venv.
PYTHON ?= python3
TORCH ?= cpu
UV_VERSION := 0.13.15
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
export UV_SYSTEM_CERTS := true
# uv compiles no bytecode by default. Where Python may not write it either, every start would compile anew.
export UV_COMPILE_BYTECODE := true

.PHONY: demo test lint trials bench servers lock platforms

demo: .venv/runtime
	$(BIN)/claimstream demo

test: lint
	$(BIN)/pytest -n 2 --dist loadgroup $(TESTS)

# mypy has to see the checkout under the package's name.
lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/types && ln -sfn "$(CURDIR)" .venv/types/claimstream
	cd .venv/types && $(BIN)/mypy --config-file claimstream/pyproject.toml \
		$(patsubst %/__init__.py,-p claimstream.%,$(filter-out tests/% benchmarks/%,$(wildcard */__init__.py)))
	$(BIN)/lint-imports --no-cache

trials: .venv/dev
	$(BIN)/pytest -m trial -s $(TESTS)

bench: .venv/dev
	$(BIN)/python -m benchmarks.speed $(or $(DATA),../shared/data) --work $(or $(WORK),.venv/bench) \
		$(if $(SHORT),--short) $(if $(ONLY),--only $(ONLY))

servers: .venv/dev
	$(BIN)/python -m tests.support.servers

# After a change to the dependencies in pyproject.toml. PyTorch is locked apart, as it has several builds.
lock: .venv/uv
	grep -om1 'torch>[^"]*' pyproject.toml > .venv/torch.in
	$(LOCK) pyproject.toml --all-extras --excludes .venv/torch.in -o requirements/dev.txt
	$(LOCK) pyproject.toml -c requirements/dev.txt -o requirements/runtime.txt
	$(LOCK) .venv/torch.in -c requirements/dev.txt -o requirements/torch.txt
	$(MAKE) platforms

# Whether the lock files can be installed on every supported system and Python. It installs nothing.
platforms: .venv/uv
	$(BIN)/python deploy/platforms.py --locks $(BIN)/uv

.venv/uv:
	$(if $(ANY_SYSTEM),,@$(PYTHON) deploy/platforms.py)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==$(UV_VERSION)
	touch $@

.venv/runtime: .venv/uv requirements/runtime.txt pyproject.toml
	$(INSTALL) --require-hashes -r requirements/runtime.txt
	$(INSTALL) --no-deps -e .
	$(BIN)/python -m compileall -q $(dir $(wildcard */__init__.py))
	touch $@

# Only the extras need PyTorch. PyPI's build brings 3 GB of CUDA, so it is for TORCH=pypi, or if the CPU
# build cannot be reached.
.venv/dev: .venv/runtime requirements/dev.txt requirements/torch.txt
	$(INSTALL) --require-hashes --no-deps -r requirements/dev.txt
	grep -o '^[a-z][^ ]*==[^\\]*' requirements/torch.txt > .venv/torch-versions.txt
	{ test "$(TORCH)" = cpu && $(INSTALL) --torch-backend cpu -c .venv/torch-versions.txt torch; } \
		|| $(INSTALL) --require-hashes -r requirements/torch.txt
	touch $@
