PYTHON ?= python3
BIN := .venv/bin
PEERS := .peers/python/bin

.PHONY: run test test-slow lint bench bench-loss bench-accuracy bench-awkward bench-unlabelled bench-large bench-timeline bench-diagnosis bench-speech bench-app animation

run: .venv/run.ready
	$(BIN)/gak app

test: .venv/test.ready
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

test-slow: .venv/test.ready
	$(BIN)/pytest -n 2 --dist worksteal -m slow

lint: .venv/lint.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Extra sets, each with an optional number of series to sample: make bench SETS="a.npz:200 b.npz"
bench: .peers/ready
	$(PEERS)/python -m benchmarks.engine $(SETS)
	$(PEERS)/python -m benchmarks.scaling
	$(PEERS)/python -m benchmarks.experiment
	$(PEERS)/python -m benchmarks.files

bench-loss: .peers/ready
	$(PEERS)/python -m pip install --quiet torch pysdtw
	$(PEERS)/python -m benchmarks.loss

# Sets by name or file, and by default the bundled ones: make bench-accuracy SETS="Adiac Beef"
bench-accuracy: .peers/ready
	$(PEERS)/python -m benchmarks.accuracy $(SETS)

bench-unlabelled: .peers/ready
	$(PEERS)/python -m benchmarks.unlabelled $(SETS)

bench-awkward: .venv/run.ready
	$(BIN)/python -m benchmarks.awkward

bench-large: .venv/run.ready
	$(BIN)/python -m benchmarks.large

# Your own labelled recordings: make bench-timeline SETS="walks.zip '{group}_*'"
bench-timeline: .peers/ready
	$(PEERS)/python -m benchmarks.segments $(SETS)
	$(PEERS)/python -m benchmarks.finding $(SETS)
	$(PEERS)/python -m benchmarks.hours

bench-diagnosis: .venv/run.ready
	$(BIN)/python -m benchmarks.diagnosis $(SETS)

# Your own spoken words: make bench-speech SETS="digits.zip '{label}_{group}_*'"
bench-speech: .venv/run.ready
	$(BIN)/python -m benchmarks.speech $(SETS)

bench-app: .venv/test.ready
	$(BIN)/python -m benchmarks.sliders
	$(BIN)/python -m benchmarks.classroom

animation: .venv/test.ready
	$(BIN)/python -m docs.animate

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.ready: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/%.ready: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

# The peers get an environment of their own. One that does not install is reported as missing.
.peers/ready: pyproject.toml requirements.txt
	$(PYTHON) -m venv .peers/python
	$(PEERS)/python -m pip install --quiet --editable .
	-$(PEERS)/python -m pip install --quiet tslearn
	-$(PEERS)/python -m pip install --quiet dtaidistance
	-$(PEERS)/python -m pip install --quiet aeon
	-$(PEERS)/python -m pip install --quiet stumpy
	-micromamba create --yes --quiet --prefix "$(CURDIR)/.peers/r" -c conda-forge r-dtwclust "r-rcppparallel<5.1.10"
	touch $@
